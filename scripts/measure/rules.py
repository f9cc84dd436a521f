"""Counts how often each built-in rule fires on the training corpora, and how often it is right."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc

from spacy_jointcoref.arrays import Ints, nearest
from spacy_jointcoref.decoders.problem import Constraints
from spacy_jointcoref.english.mentions.reading import read_mentions
from spacy_jointcoref.english.mentions.table import Mentions
from spacy_jointcoref.english.rules.default import DEFAULT_RULES
from spacy_jointcoref.english.rules.registry import RULES
from spacy_jointcoref.pipeline.finder import default_finder
from spacy_jointcoref.text.batches import batches
from spacy_jointcoref.training.gold import read_gold

from ..command import CORPUS, markdown_table, run
from ..data.parsing import load

_CORPORA = "ontogum litbank tne craft written corrected"
_NEAREST = 3


def main(corpus: str) -> None:
    counts = {name: np.zeros(2, dtype=np.int64) for name in DEFAULT_RULES}
    finder = default_finder()
    for references in batches(_documents(Path(corpus))):
        mentions = read_mentions(references, finder)
        labels = read_gold(mentions, references).labels
        for name in DEFAULT_RULES:
            counts[name] += count_links(RULES[name](mentions), mentions, labels)
    rows = [
        (f"`{name}`", f"{judged:,}", f"{right / (judged or 1):.1%}")
        for name, (judged, right) in counts.items()
    ]
    print(markdown_table(("Rule", "Links", "Right"), rows))


def count_links(rule: Constraints, mentions: Mentions, labels: Ints) -> tuple[int, int]:
    """How many of a rule's links the corpus judges, and how many of those are right.

    It must mark both ends, because each corpus leaves out some kinds of phrase by convention.
    """
    joined, parted = (
        ends[(ends != 0).all(axis=1)]
        for ends in (labels[rule.must_links], labels[_cannot_links(rule, mentions)])
    )
    right = np.sum(joined[:, 0] == joined[:, 1]) + np.sum(parted[:, 0] != parted[:, 1])
    return len(joined) + len(parted), int(right)


def _cannot_links(rule: Constraints, mentions: Mentions) -> Ints:
    """Codes part every two mentions that differ. Only the nearest such pairs are counted."""
    links = [rule.cannot_links]
    for codes in rule.agreement:
        keys = (mentions.doc + 1) * (codes != 0)
        j, i = nearest([keys], [keys], _NEAREST)
        links.append(np.column_stack((j, i))[codes[j] != codes[i]])
    return np.concatenate(links)


def _documents(corpus: Path) -> Iterator[Doc]:
    vocab = spacy.blank("en").vocab
    for name in _CORPORA.split():
        yield from load(corpus / "train" / f"{name}.spacy", vocab)


if __name__ == "__main__":
    run(main, corpus=str(CORPUS))
