"""Cuts a text into pieces that each stand alone, for search and retrieval."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from numbers import Integral
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..arrays import Ints
from ..english.rewriting.rewriter import Options
from ..errors import CorefError
from ..text.layout import read_layout
from ..text.line_ends import with_line_feeds
from .index import Index, index_of
from .resolved import resolve_characters


@dataclass(frozen=True, slots=True)
class Chunk:
    """`resolved` is `doc.text[start:end]` with each of its entities named once."""

    start: int
    end: int
    resolved: str

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def resolve_chunks(
    doc: Doc,
    size: int,
    *,
    min_confidence: float | None = None,
    first_and_second_person: bool = False,
    descriptions: bool = False,
) -> list[Chunk]:
    """Cuts the text into pieces of at most `size` characters, and names each entity once in each.

    The pieces cover the text and do not overlap. `size` counts the original characters, before
    any name is pasted. The other options are those of `resolve_text`.
    """
    if not isinstance(doc, Doc):
        raise CorefError(f"resolve_chunks takes a Doc, not {type(doc).__name__}. Pass nlp(text).")
    if isinstance(size, bool) or not isinstance(size, Integral) or size < 1:
        raise CorefError(f"The chunk size is {size!r}. Give a number of characters, 1 or more.")
    options = Options(min_confidence, first_and_second_person, descriptions, once=True)
    index = index_of(doc, thorough=True)
    return [
        Chunk(start, end, resolve_characters(doc, index, start, end, options).text)
        for start, end in _pieces(len(index.text), int(size), _places_to_cut(doc, index))
    ]


def _pieces(length: int, size: int, places: list[Ints]) -> Iterator[tuple[int, int]]:
    """Each piece ends at the last place of the best kind that it reaches."""
    start = 0
    while start < length:
        end = min(start + size, length)
        for firsts, lasts in places if end < length else ():
            place = np.searchsorted(firsts, end, side="right") - 1
            if place >= 0 and firsts[place] > start:
                end = min(end, int(lasts[place]))
                break
        yield start, end
        start = end


def _places_to_cut(doc: Doc, index: Index) -> list[Ints]:
    """Between paragraphs, sentences, mentions, words and tokens, in that order.

    Each kind has two rows: where its runs of white space start, and where they end.
    """
    runs = list(re.finditer(r"\s+", with_line_feeds(index.text)))
    gaps = np.array([run.span() for run in runs], dtype=np.int64).reshape(-1, 2).T
    is_blank_line = np.array([run[0].count("\n") > 1 for run in runs], dtype=bool)
    begins = index.token_starts[doc.to_array("SENT_START").reshape(-1) == 1]  # type: ignore[arg-type]
    begins = np.append(begins, read_layout(index.text).breaks)
    # The gap before, because the parser leaves many an opening quote in the previous sentence.
    before = np.searchsorted(gaps[0], begins, side="right") - 1
    in_mention = np.zeros(len(index.text), dtype=bool)
    for mention in index.mentions:
        in_mention[slice(*index.characters(mention.start, mention.end))] = True
    return [
        gaps[:, is_blank_line],
        gaps[:, np.unique(before[before >= 0])],
        gaps[:, ~in_mention[gaps[0]]],
        gaps,
        np.array([index.token_starts, index.token_starts]),
    ]
