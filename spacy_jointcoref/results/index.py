"""A Doc's clusters in a form that answers each look-up in constant time.

An index holds positions and never a Span, or it would keep its Doc alive in the weak cache.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from ..arrays import Bools, Ints
from ..errors import CorefError
from ..text.clusters import (
    INFO_KEY,
    SPEAKERS_KEY,
    StoredMention,
    check_tokens,
    cluster_id,
    read_clusters,
    read_info,
    read_members,
    read_stored_mentions,
)
from ..text.layout import read_layout
from ..text.line_ends import with_line_feeds
from ..text.placeholders import find_placeholders
from .guesses import guess_mention

_MENTIONS_CHECKED_A_LOOK_UP = 25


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
    outer: "Mention | None" = None
    """The smallest mention that holds this one."""


@dataclass(slots=True, eq=False)
class Cluster:
    """A cluster, or a singleton, which has no number."""

    id: int | None
    mentions: list[Mention] = field(default_factory=list)
    members: list["Cluster"] = field(default_factory=list)
    known_name: str = ""
    known_type: str = "unknown"
    """These two come from the user's table of names."""
    is_listed: bool = False
    """Whether it has several mentions, or members, or is a member."""
    memo: dict[str, Any] = field(default_factory=dict)
    """What has been worked out about it, such as its name."""


@dataclass(frozen=True, slots=True)
class Turn:
    start: int
    end: int
    label: str
    named_at: int
    """The position of the token that names the speaker, or -1."""


class Index:
    def __init__(self, doc: Doc) -> None:
        info = read_info(doc)
        groups = read_clusters(doc)
        if INFO_KEY not in doc.spans and not groups:
            raise CorefError(
                'This Doc has no coreference. Add the resolver with nlp.add_pipe("joint_coref") '
                "and process the text with that pipeline. Span.as_doc() drops the clusters: use "
                "the Span itself."
            )
        check_tokens(doc)
        self.text = doc.text
        self.length = len(doc)
        self.is_parsed = doc.has_annotation("DEP")
        self.min_confidence: float = info.get("min_confidence", 0.0)
        self.min_description_confidence: float = info.get(
            "min_description_confidence", self.min_confidence
        )
        self.clusters = [
            self._cluster(cluster_id(group, place), self._stored_mentions(group))
            for place, group in enumerate(groups, 1)
            if len(group)
        ]
        by_id = {cluster.id: cluster for cluster in self.clusters}
        for plural, members in read_members(doc).items():
            by_id[plural].members = [by_id[member] for member in members]
            for number in (plural, *members):
                by_id[number].is_listed = True
        if INFO_KEY in doc.spans:
            self.clusters += [
                self._cluster(None, [one]) for one in self._stored_mentions(doc.spans[INFO_KEY])
            ]
        mentions = [mention for cluster in self.clusters for mention in cluster.mentions]
        self.mentions = sorted(mentions, key=lambda mention: (mention.start, -mention.end))
        self.starts = [mention.start for mention in self.mentions]
        _link_outer(self.mentions)
        self._personal_names: list[list[int]] = info.get("personal_names", [])
        if known_names := info.get("known_names"):
            by_head = {mention.head: mention for mention in self.mentions}
            for head, name, entity_type in known_names:
                if mention := by_head.get(head):
                    mention.cluster.known_name, mention.cluster.known_type = name, entity_type
        given = [
            (span.start, span.end, span.label_, -1) for span in doc.spans.get(SPEAKERS_KEY, ())
        ]
        self.turns = [Turn(*turn) for turn in info.get("turns", given)]
        offsets = doc.to_array(["IDX", "LENGTH"]).astype(np.int64)
        self.token_starts: Ints = offsets[:, 0].copy()
        self._token_ends: Ints = offsets.sum(axis=1)
        self._info = doc.spans.get(INFO_KEY)
        self._group_count = len(doc.spans)
        self._fingerprint = _fingerprint(doc)
        self._unchecked = 0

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
    def placeholders(self) -> dict[int, range]:
        """For each token of a placeholder, the positions of all its tokens."""
        found = (range(*self.tokens_within(*one[:2])) for one in find_placeholders(self.text))
        return {position: tokens for tokens in found for position in tokens}

    def personal_name_at(self, position: int) -> tuple[int, int] | None:
        """The tokens of the person's name that the resolver read there."""
        place = bisect_right(self._personal_names, position, key=lambda name: name[0])
        start, end = self._personal_names[place - 1] if place else (0, 0)
        return (start, end) if position < end else None

    @cached_property
    def is_cased(self) -> bool:
        """Whether the writer uses capitals, so that a word without one is no name."""
        return re.search(r"[a-z] [A-Z][a-z]", self.text) is not None

    @cached_property
    def headline_end(self) -> int:
        """The character at which a first paragraph of one line with no full stop ends, or 0."""
        found = re.match(r".{1,150}\w *\n *\n", with_line_feeds(self.text[:200]).replace("\r", " "))
        return found.end() if found else 0

    @cached_property
    def apostrophe(self) -> str:
        return "’" if self.text.count("’") > self.text.count("'") else "'"

    def characters(self, start: int, end: int) -> tuple[int, int]:
        return int(self.token_starts[start]), int(self._token_ends[end - 1])

    def tokens_within(self, start: int, end: int) -> tuple[int, int]:
        """The range of the tokens that lie wholly in a range of characters."""
        first = int(np.searchsorted(self.token_starts, start))
        return first, max(first, int(np.searchsorted(self._token_ends, end, side="right")))

    def is_current(self, doc: Doc, thorough: bool) -> bool:
        """A new run shows at once. Edits by hand take a pass, which look-ups pay for in shares."""
        if doc.spans.get(INFO_KEY) is not self._info:
            return False
        if (len(doc), len(doc.spans)) != (self.length, self._group_count):
            return False
        self._unchecked += _MENTIONS_CHECKED_A_LOOK_UP
        if not thorough and self._unchecked < len(self.mentions) + self._group_count:
            return True
        self._unchecked = 0
        return _fingerprint(doc) == self._fingerprint

    def _stored_mentions(self, group: SpanGroup) -> list[StoredMention]:
        described = read_stored_mentions(group)
        if described is None or any(not r.span.start <= r.head < r.span.end for r in described):
            spans: Iterable[Span] = group  # type: ignore[assignment]
            return [guess_mention(span, self.is_parsed) for span in spans if len(span)]
        return described

    @staticmethod
    def _cluster(number: int | None, described: list[StoredMention]) -> Cluster:
        cluster = Cluster(number, is_listed=len(described) > 1)
        for r in sorted(described, key=lambda one: (one.span.start, -one.span.end)):
            known = (r.head, r.kind, r.type, r.gender, r.number, r.confidence)
            cluster.mentions.append(Mention(cluster, r.span.start, r.span.end, *known))
        return cluster


_INDEXES: "WeakKeyDictionary[Doc, Index]" = WeakKeyDictionary()


def index_of(doc: Doc, thorough: bool = False) -> Index:
    index = _INDEXES.get(doc)
    if index is None or not index.is_current(doc, thorough):
        index = _INDEXES[doc] = Index(doc)
    return index


def _fingerprint(doc: Doc) -> list[list[tuple[int, int]]]:
    groups: list[Any] = read_clusters(doc)
    return [[(span.start, span.end) for span in group] for group in groups]


def _link_outer(mentions: list[Mention]) -> None:
    holders: list[Mention] = []
    for mention in mentions:
        while holders and holders[-1].end < mention.end:
            holders.pop()
        mention.outer = holders[-1] if holders else None
        holders.append(mention)


def _paint(ranges: list[Mention] | list[Turn], length: int) -> Ints:
    """For each token, the number of the shortest range that holds it, or -1."""
    innermost = np.full(length, -1)
    for number in sorted(range(len(ranges)), key=lambda n: ranges[n].start - ranges[n].end):
        innermost[ranges[number].start : ranges[number].end] = number
    return innermost
