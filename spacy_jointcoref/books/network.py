"""Who speaks to whom, and who appears with whom."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import pairwise, permutations
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from ..text.layout import read_layout
from .book import Book
from .characters import Character

_LONGEST_PARAGRAPH = 3000
"""In characters. A text whose paragraphs were lost would put everyone with everyone."""
_KEYS = {
    "node": {"label": "string", "gender": "string", "mentions": "int", "quotations": "int"},
    "edge": {"weight": "double", "speaks_to": "int", "appears_with": "int"},
}


class Tie(NamedTuple):
    source: Character
    target: Character
    speaks_to: int
    """The quotations that the source says to the target."""
    appears_with: int
    """The paragraphs in which both appear. It is the same in both directions."""


def find_ties(book: Book) -> list[Tie]:
    spoken = Counter((q.speaker, q.addressee) for q in book.lines if q.speaker and q.addressee)
    shared = Counter(pair for present in _appearances(book) for pair in permutations(present, 2))
    rank = {character: number for number, character in enumerate(book.cast)}
    pairs = sorted({*spoken, *shared}, key=lambda pair: (rank[pair[0]], rank[pair[1]]))
    return [Tie(*pair, spoken[pair], shared[pair]) for pair in pairs]


def _appearances(book: Book) -> list[set[Character]]:
    """Who is in each paragraph. To be talked about is not to be there."""
    breaks = pairwise([0, *read_layout(book.text).breaks, len(book.text)])
    starts = [start for first, end in breaks for start in range(first, end, _LONGEST_PARAGRAPH)]
    is_quoted = np.zeros(len(book.text), dtype=bool)
    present: dict[int, set[Character]] = defaultdict(set)
    for line in book.lines:
        is_quoted[line.start : line.end] = True
        parties = filter(None, (line.speaker, line.addressee))
        present[bisect_right(starts, line.start)].update(parties)
    for character in book.cast:
        for start, _ in character.mentions:
            if not is_quoted[start]:
                present[bisect_right(starts, start)].add(character)
    return list(present.values())


def to_graphml(cast: list[Character], ties: list[Tie]) -> str:
    """One edge holds both counts: NetworkX reads no mixed graph, and Gephi joins parallel edges."""
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for owner, keys in _KEYS.items():
        for key, kind in keys.items():
            SubElement(root, "key", {"id": key, "for": owner, "attr.name": key, "attr.type": kind})
    graph = SubElement(root, "graph", edgedefault="directed")

    def add(owner: str, attributes: dict[str, str], *values: Any) -> None:
        element = SubElement(graph, owner, attributes)
        for key, value in zip(_KEYS[owner], values, strict=True):
            SubElement(element, "data", key=key).text = str(value)

    for one in cast:
        add("node", {"id": one.name}, one.name, one.gender, len(one.mentions), one.quotations)
    for tie in ties:
        ends = {"source": tie.source.name, "target": tie.target.name}
        add("edge", ends, tie.speaks_to + tie.appears_with, tie.speaks_to, tie.appears_with)
    indent(root)
    # XML cannot hold these characters, even as escapes.
    body = re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "\ufffd", tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'
