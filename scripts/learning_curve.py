"""Measures how much a few documents help the bundled model on text of a kind it has not seen."""

import random
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import spacy
from spacy.tokens import Doc
from spacy.training.initialize import init_nlp

from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.training.reader import ParsedCorpus

from . import sources
from .command import CONFIGS, PARSES, markdown_table, run
from .downloads import find_data
from .parsing import load_base, parse, save

_FOLDS = 3
_CURVES = {
    "wikiHow": (("whow",), (0, 2, 5, 10)),
    "All five": (sources.NONCOMMERCIAL_GENRES, (0, 5, 10, 20)),
}


def main(data: str) -> None:
    folder = find_data(data)
    if folder is None:
        raise CorefError("The curve needs the corpora. Run `spacy project assets` first.")
    unseen = [
        i for i in sources.ontogum(folder, "train") if i.source == sources.NONCOMMERCIAL_SOURCE
    ]
    parsed = list(
        zip(unseen, parse(unseen, load_base("en_core_web_sm"), PARSES, "OntoGUM"), strict=True)
    )
    rows = []
    for title, (genres, sizes) in _CURVES.items():
        docs = [doc for item, doc in parsed if sources.genre_of(item.name) in genres]
        random.Random(0).shuffle(docs)
        for size in sizes:
            folds = [
                (
                    [doc for n, doc in enumerate(docs) if n % _FOLDS != fold][:size],
                    docs[fold::_FOLDS],
                )
                for fold in range(_FOLDS)
            ]
            rows.append((title, size, f"{mean(_score(*fold) for fold in folds):.1f}"))
            print(*rows[-1], flush=True)
    print(markdown_table(("Unseen genre", "Documents added", "CoNLL F1"), rows))


def _score(train: Sequence[Doc], held_out: Sequence[Doc]) -> float:
    """Trains as configs/finetune.cfg says, without `spacy train`'s evaluations."""
    with TemporaryDirectory() as folder:
        paths = {
            f"paths.{split}": str(Path(folder, f"{split}.spacy")) for split in ("train", "dev")
        }
        save(train, Path(paths["paths.train"]))
        save(held_out, Path(paths["paths.dev"]))
        nlp = init_nlp(spacy.util.load_config(CONFIGS / "finetune.cfg", overrides=paths))
        examples, dev = (list(ParsedCorpus(path, False, False)(nlp)) for path in paths.values())
    training = nlp.config.interpolate()["training"]
    parts = spacy.registry.resolve({key: training[key] for key in ("optimizer", "batcher")})
    for _ in range(training["max_epochs"]):
        for batch in parts["batcher"](examples):
            nlp.update(batch, drop=training["dropout"], sgd=parts["optimizer"])
    with nlp.use_params(parts["optimizer"].averages):
        return 100 * nlp.evaluate(dev)["coref_f"]


if __name__ == "__main__":
    run(main, data="")
