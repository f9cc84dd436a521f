"""Trains the accurate model's encoder on corpus/train. The same command goes on after a kill."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc

from spacy_jointcoref.files.archive import pack
from spacy_jointcoref.model.encoder.extras import library
from spacy_jointcoref.model.encoder.pretrained import obtain
from spacy_jointcoref.model.encoder.settings import EncoderSettings
from spacy_jointcoref.model.weight_names import ACCURATE
from spacy_jointcoref.text.clusters import read_info

from ..command import CORPUS, run
from ..data.parsing import load
from .encoders import encoder_file, mention_reader
from .schedules import schedule

# Each round's share of the learning rates, and how often it reads each corpus. A round starts from
# the averaged weights of the one before.
ROUNDS = (
    (1.0, {"ontogum": 7.0, "litbank": 1.6, "craft": 0.5, "tne": 1.0, "gap": 2.0}),
    (0.6, {"ontogum": 3.0, "litbank": 1.4, "craft": 0.5, "tne": 0.6, "gap": 0.7}),
    (0.8, {
        "written": 0.6, "corrected": 2.3, "ontogum": 3.2, "gap": 1.3, "tne": 0.25, "litbank": 0.4,
        "redocred": 0.25, "winogrande": 1.8, "canard": 0.7, "renamed": 0.6, "craft": 0.15,
        "excerpts": 0.15, "lower_case": 0.2,
    }),
    (0.6, {
        "written": 0.6, "corrected": 0.7, "ontogum": 2.3, "gap": 1.2, "tne": 0.9, "litbank": 0.35,
        "redocred": 0.15, "winogrande": 0.8, "canard": 0.8, "renamed": 0.15, "craft": 0.3,
        "excerpts": 0.1, "lower_case": 0.2,
    }),
)  # fmt: skip


def main(encoder: str) -> None:
    library("torch", "train")
    from spacy_jointcoref.training.encoder.trainer import EncoderTrainer

    settings, vocab, file = EncoderSettings(), spacy.blank("en").vocab, encoder_file(ACCURATE)
    pretrained = obtain(settings, Path(encoder) if encoder else None)
    names = {name for _, passes in ROUNDS for name in passes}
    corpora = {name: load(CORPUS / f"train/{name}.spacy", vocab) for name in names}
    model = mention_reader()

    def batch(trainer: EncoderTrainer, docs: tuple[Doc, ...]) -> Any:
        mentions = model.read(docs)
        return trainer.batch(mentions, model.suggest(mentions), docs)

    weights: dict[str, Any] = {}
    for number, (rate, passes) in enumerate(ROUNDS, 1):
        print(f"Round {number} of {len(ROUNDS)}")
        trainer = EncoderTrainer(pretrained, settings, file.parent / f"round-{number}", weights)
        steps = [partial(batch, trainer, docs) for docs in schedule(corpora, passes)]
        weights = trainer.train(steps, rate)
    sources = sorted({read_info(doc)["source"] for docs in corpora.values() for doc in docs})
    file.write_bytes(pack({"settings": asdict(settings), "trained_on": sources}, weights))


if __name__ == "__main__":
    run(main, encoder="")
