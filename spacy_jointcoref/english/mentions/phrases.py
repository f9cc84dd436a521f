"""Stretches of tokens that may be mentions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Span

from ...arrays import Bools, Ints, places_in
from ...text.tokens import Tokens

SOURCES = ("phrase", "pronoun", "coordination", "modifier", "entity", "short", "label")
PHRASE, PRONOUN, COORDINATION, MODIFIER, ENTITY_SPAN, SHORT, LABEL = range(len(SOURCES))


Batch = TypeVar("Batch")
Found = TypeVar("Found")


def once_per_batch(find: Callable[[Batch], Found]) -> Callable[[Batch], Found]:
    """Keeps a result as long as the table of tokens or mentions lives, since several ask for it."""
    results: WeakKeyDictionary[Batch, Found] = WeakKeyDictionary()

    @wraps(find)
    def remembered(batch: Batch) -> Found:
        if batch not in results:
            results[batch] = find(batch)
        return results[batch]

    return remembered


@dataclass(frozen=True)
class Phrases:
    """Half-open ranges of token rows, with the row of the head and the rule that found each."""

    start: Ints
    end: Ints
    head: Ints
    source: Ints

    @classmethod
    def of(cls, start: Ints, end: Ints, head: Ints, source: int) -> "Phrases":
        return cls(start, end, head, np.full(len(head), source))

    @classmethod
    def join(cls, parts: Sequence["Phrases"]) -> "Phrases":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def __len__(self) -> int:
        return len(self.head)

    def __getitem__(self, chosen: Ints | Bools) -> "Phrases":
        return Phrases(self.start[chosen], self.end[chosen], self.head[chosen], self.source[chosen])

    def text_order(self) -> Ints:
        """Each distinct range's first index, an outer range before those that start with it."""
        width = self.end.max(initial=0) + 1
        return np.unique(self.start * width - self.end, return_index=True)[1]

    def find(self, start: Ints, end: Ints) -> Ints:
        """The index of each of these ranges among phrases in text order, or -1."""
        width = max(self.end.max(initial=0), end.max(initial=0)) + 1
        keys, wanted = self.start * width - self.end, start * width - end
        return places_in(keys, wanted)

    def positions(self, tokens: Tokens) -> tuple[Ints, Ints]:
        """The ranges as token positions in their Docs."""
        return tokens.position[self.start], tokens.position[self.end - 1] + 1

    def spans(self, tokens: Tokens, positions: tuple[Ints, Ints] | None = None) -> list[Span]:
        columns = (tokens.doc[self.start], *(positions or self.positions(tokens)))
        return [
            Span(tokens.docs[doc], start, end)
            for doc, start, end in zip(*(column.tolist() for column in columns), strict=True)
        ]
