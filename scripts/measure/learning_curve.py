"""Measures how much a few documents help the bundled model on text of a kind it has not seen."""

import random
from collections.abc import Sequence
from statistics import mean
from typing import Any

import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_jointcoref.errors import CorefError

from ..command import PARSES, markdown_table, run
from ..data import sources
from ..data.downloads import find_data
from ..data.parsing import load_base, parse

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
    """Trains as `jointcoref train` does."""
    nlp = spacy.blank("en", vocab=held_out[0].vocab)
    resolver: Any = nlp.add_pipe("joint_coref")
    if train:
        resolver.fine_tune(map(_example, train))
    return 100 * nlp.evaluate(list(map(_example, held_out)))["coref_f"]


def _example(reference: Doc) -> Example:
    doc = reference.copy()
    doc.spans.clear()
    return Example(doc, reference)


if __name__ == "__main__":
    run(main, data="")
