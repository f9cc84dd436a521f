"""Cuts a Doc's word pieces into windows that the transformer can read."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Ints, is_run_start
from ...text.tokens import Tokens
from .pieces import Speller


@dataclass(frozen=True)
class Window:
    pieces: Ints
    shapes: Ints
    rows: slice
    """The token rows that it holds."""
    own_start: int
    """The rows before this one are context, and belong to the window before."""
    first_piece: Ints
    last_piece: Ints
    """With `first_piece`, the place of each of its tokens among its pieces."""


def windows_of(
    tokens: Tokens, doc: int, tokenizer: Speller, size: int, context: int = 0
) -> Iterator[Window]:
    """Windows of at most `size` pieces, cut between sentences where a sentence fits."""
    offset, end_row = tokens.doc_starts[doc : doc + 2].tolist()
    if offset == end_row:
        return
    pieces, shapes, first, last = tokenizer.of_doc(tokens, doc)
    opening, closing = [tokenizer.opening], [tokenizer.closing]
    sentences = np.flatnonzero(is_run_start(tokens.sentence[offset:end_row]))
    own = 0
    while own < len(first):
        earliest = np.searchsorted(first, first[own] - context)
        start = min([own, *sentences[np.searchsorted(sentences, earliest) :][:1].tolist()])
        end = max(int(np.searchsorted(last, first[start] + size)), own + 1)
        if end < len(first):
            between = int(sentences[np.searchsorted(sentences, end, side="right") - 1])
            end = between if between > own else end
        inside, cased = (c[first[start] : last[end - 1] + 1][:size] for c in (pieces, shapes))
        places = (np.minimum(c[start:end] - first[start] + 1, len(inside)) for c in (first, last))
        rows = slice(offset + start, offset + end)
        marked = np.concatenate((opening, inside, closing))
        yield Window(marked, np.pad(cased, 1), rows, offset + own, *places)
        own = end
