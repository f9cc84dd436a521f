"""A Doc's clusters in a form that answers each look-up in constant time.

It holds positions and never a Span, or it would keep its Doc alive in a weak cache.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..arrays import Bools, Ints
from .clusters import ShortName
from .layout import read_layout


@dataclass(slots=True, eq=False)
class Mention:
    cluster: "Cluster"
    start: int
    end: int
    head: int
    kind: str
    type: str
    gender: str
    number: str
    confidence: float
    name: ShortName | None
    outer: "Mention | None" = None
    """The smallest mention that holds this one."""


@dataclass(slots=True, eq=False)
class Cluster:
    """A cluster, or a singleton, which has no number."""

    id: int | None
    mentions: list[Mention] = field(default_factory=list)
    members: list["Cluster"] = field(default_factory=list)
    named_by: Mention | None = None
    """The mention whose short name is the entity's name."""
    short_name: str = ""
    type: str = ""
    """As the resolver stored it, if it did."""
    known_name: str = ""
    known_type: str = "unknown"
    """These two come from the user's table of names."""
    is_listed: bool = False
    """Whether it has several mentions, or members, or is a member."""
    memo: dict[str, Any] = field(default_factory=dict)
    """What has been worked out about it."""


@dataclass(frozen=True, slots=True)
class Turn:
    start: int
    end: int
    label: str
    named_at: int
    """The position of the token that names the speaker, or -1."""


class Entities:
    def __init__(
        self, doc: Doc, clusters: list[Cluster], turns: list[Turn], info: dict[str, Any]
    ) -> None:
        self.text, self.length, self.clusters, self.turns = doc.text, len(doc), clusters, turns
        self.min_confidence: float = info.get("min_confidence", 0.0)
        self.min_description_confidence: float = info.get(
            "min_description_confidence", self.min_confidence
        )
        mentions = [mention for cluster in clusters for mention in cluster.mentions]
        self.mentions = sorted(mentions, key=lambda mention: (mention.start, -mention.end))
        self.starts = [mention.start for mention in self.mentions]
        holders: list[Mention] = []
        for mention in self.mentions:
            while holders and holders[-1].end < mention.end:
                holders.pop()
            mention.outer = holders[-1] if holders else None
            holders.append(mention)
        offsets = doc.to_array(["IDX", "LENGTH"]).astype(np.int64)
        self.token_starts: Ints = offsets[:, 0].copy()
        self._token_ends: Ints = offsets.sum(axis=1)

    def mention_at(self, position: int) -> Mention | None:
        """The innermost mention that holds a token."""
        number = self._innermost_mention[position]
        return self.mentions[number] if number >= 0 else None

    def turn_at(self, position: int) -> Turn | None:
        number = self.innermost_turn[position]
        return self.turns[number] if number >= 0 else None

    @cached_property
    def innermost_turn(self) -> Ints:
        return _paint(self.turns, self.length)

    @cached_property
    def _innermost_mention(self) -> Ints:
        return _paint(self.mentions, self.length)

    @cached_property
    def opaque(self) -> Bools:
        """For each character, whether it is code, an address or a tag."""
        opaque = np.zeros(len(self.text), dtype=bool)
        for start, end in read_layout(self.text).opaque:
            opaque[start:end] = True
        return opaque

    @cached_property
    def apostrophe(self) -> str:
        return "’" if self.text.count("’") > self.text.count("'") else "'"

    def characters(self, start: int, end: int) -> tuple[int, int]:
        return int(self.token_starts[start]), int(self._token_ends[end - 1])

    def tokens_within(self, start: int, end: int) -> tuple[int, int]:
        """The range of the tokens that lie wholly in a range of characters."""
        first = int(np.searchsorted(self.token_starts, start))
        return first, max(first, int(np.searchsorted(self._token_ends, end, side="right")))


def _paint(ranges: list[Mention] | list[Turn], length: int) -> Ints:
    """For each token, the number of the shortest range that holds it, or -1."""
    innermost = np.full(length, -1)
    for number in sorted(range(len(ranges)), key=lambda n: ranges[n].start - ranges[n].end):
        innermost[ranges[number].start : ranges[number].end] = number
    return innermost
