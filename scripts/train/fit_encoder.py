"""Trains the accurate model's encoder on corpus/train. The same command goes on after a kill."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc

from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.files.archive import pack, unpack
from spacy_jointcoref.model.bundled import bundled_model
from spacy_jointcoref.model.encoder.extras import library
from spacy_jointcoref.model.encoder.pretrained import download, read_pretrained
from spacy_jointcoref.model.encoder.settings import EncoderSettings, Runtime
from spacy_jointcoref.model.encoder_scorer import MIX
from spacy_jointcoref.model.features.of_mentions import FORMS
from spacy_jointcoref.model.model import CorefModel
from spacy_jointcoref.model.recipe import Part
from spacy_jointcoref.model.regrouping import set_eagerness
from spacy_jointcoref.model.storage import SavedModel, load_model, save_model
from spacy_jointcoref.pipeline.parts import ENCODER, REGROUPING, make_model
from spacy_jointcoref.text.clusters import read_info

from ..command import CORPUS, TRAINING, run
from ..data.parsing import load

FOLDER = TRAINING / "encoder"
WEIGHTS = FOLDER / "weights.bin"
# The short texts of the last two are read together.
_CORPORA = ("ontogum", "litbank", "craft", "tne", "gap")
# Each round's share of the learning rates, and how often it reads each corpus. The second starts
# from the first's averaged weights.
_ROUNDS = ((1.0, (7.0, 1.6, 0.5, 1.0, 2.0)), (0.6, (3.0, 1.4, 0.5, 0.6, 0.7)))
_TOKENS_A_STEP = 800


def main(encoder: str) -> None:
    library("torch", "train")
    from spacy_jointcoref.training.encoder.trainer import EncoderTrainer

    settings, vocab = EncoderSettings(), spacy.blank("en").vocab
    pretrained = read_pretrained(encoder_folder(encoder), settings.layers)
    corpora = {name: load(CORPUS / f"train/{name}.spacy", vocab) for name in _CORPORA}
    model = make_model()
    model.lexicon = bundled_model().lexicon

    def batch(trainer: EncoderTrainer, docs: tuple[Doc, ...]) -> Any:
        mentions = model.read(docs)
        return trainer.batch(mentions, model.suggest(mentions), docs)

    weights: dict[str, Any] = {}
    for number, (rate, passes) in enumerate(_ROUNDS, 1):
        print(f"Round {number} of {len(_ROUNDS)}")
        trainer = EncoderTrainer(pretrained, settings, FOLDER / f"round-{number}", weights)
        steps = schedule(corpora, dict(zip(_CORPORA, passes, strict=True)))
        weights = trainer.train([partial(batch, trainer, docs) for docs in steps], rate)
    sources = sorted({read_info(doc)["source"] for docs in corpora.values() for doc in docs})
    WEIGHTS.write_bytes(pack({"settings": asdict(settings), "trained_on": sources}, weights))


def with_encoder(
    light: CorefModel, folder: str, weight: float = 0.0, scale: Any = 1.0, bias: Any = 0.0
) -> CorefModel:
    """The accurate model. By default the light model's scores do not count."""
    if not WEIGHTS.exists():
        raise CorefError("There is no trained encoder. Run `spacy project run fit-encoder`.")
    header, learned = unpack(WEIGHTS.read_bytes(), str(WEIGHTS))
    own, (networks, *others) = light.recipe, light.recipe.scorers
    encoder = Part.of({"name": ENCODER, "settings": header["settings"]})
    scorers = (encoder, Part.of(networks.setting | {"weight": weight}), *others)
    recipe = replace(own, suggesters=(*own.suggesters, encoder), scorers=scorers)
    saved = save_model(light)
    for name, value in zip(MIX, (scale, bias), strict=True):
        learned[f"mix/{name}"] = np.broadcast_to(value, len(FORMS))
    # In the precision that is bundled, so that every use shares one merged encoder.
    arrays = {f"weights/{ENCODER}/{name}": x.astype(np.float16) for name, x in learned.items()}
    sources = sorted({*light.trained_on, *header["trained_on"]})
    changed = {"recipe": recipe.to_dict(), "trained_on": sources}
    model = load_model(SavedModel(str(WEIGHTS), saved.header | changed, saved.arrays | arrays))
    model.scorers[ENCODER].attrs["encoder"].runtime = Runtime(Path(folder) if folder else None)
    set_eagerness(model.scorers[REGROUPING], {})
    return model


def encoder_folder(setting: str) -> Path:
    return (
        Path(setting) if setting else download(EncoderSettings.repository, EncoderSettings.revision)
    )


def schedule(corpora: dict[str, list[Doc]], passes: dict[str, float]) -> list[tuple[Doc, ...]]:
    """Each corpus is spread evenly over the steps."""
    rng, timed = random.Random(0), []
    for names in (["ontogum"], ["litbank"], ["craft"], ["tne", "gap"]):
        docs = _spread([list(_repeated(corpora[name], passes[name], rng)) for name in names], rng)
        timed.append(list(_grouped(docs)))
    return _spread(timed, rng)


def _repeated(docs: list[Doc], passes: float, rng: random.Random) -> Iterator[Doc]:
    for done in range(int(passes) + 1):
        yield from rng.sample(docs, round(len(docs) * min(passes - done, 1)))


def _spread(lists: Sequence[list[Any]], rng: random.Random) -> list[Any]:
    timed = [((n + rng.random()) / len(own), x) for own in lists for n, x in enumerate(own)]
    return [x for _, x in sorted(timed, key=lambda pair: pair[0])]


def _grouped(docs: list[Doc]) -> Iterator[tuple[Doc, ...]]:
    group: list[Doc] = []
    for doc in docs:
        if group and sum(map(len, group)) + len(doc) > _TOKENS_A_STEP:
            yield tuple(group)
            group = []
        group.append(doc)
    yield tuple(group)


if __name__ == "__main__":
    run(main, encoder="")
