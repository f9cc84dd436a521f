"""Reads a Doc's stored clusters, once for as long as they stay the same."""

from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, SpanGroup

from ..english.mentions.guesses import guess_mention
from ..english.names.entity_names import name_entities
from ..english.names.repairs import join_listed_names
from ..english.names.short_names import ShortNames
from ..errors import CorefError
from ..text.clusters import (
    INFO_KEY,
    SPEAKERS_KEY,
    Naming,
    StoredMention,
    check_tokens,
    cluster_id,
    read_clusters,
    read_info,
    read_members,
    read_naming,
    read_stored_mentions,
)
from ..text.entities import Cluster, Entities, Mention, Turn
from ..text.tokens import Tokens

_MENTIONS_CHECKED_A_LOOK_UP = 25


class Index(Entities):
    def __init__(self, doc: Doc) -> None:
        info = read_info(doc)
        if INFO_KEY not in doc.spans and not read_clusters(doc):
            raise CorefError(
                'This Doc has no coreference. Add the resolver with nlp.add_pipe("joint_coref") '
                "and process the text with that pipeline. Span.as_doc() drops the clusters: use "
                "the Span itself."
            )
        check_tokens(doc)
        self.is_parsed = doc.has_annotation("DEP")
        given = [
            (span.start, span.end, span.label_, -1) for span in doc.spans.get(SPEAKERS_KEY, ())
        ]
        turns = [Turn(*turn) for turn in info.get("turns", given)]
        super().__init__(doc, self._read_clusters(doc), turns, info)
        by_id = {cluster.id: cluster for cluster in self.clusters}
        for plural, members in read_members(doc).items():
            by_id[plural].members = [by_id[member] for member in members]
            for number in (plural, *members):
                by_id[number].is_listed = True
        by_head = {mention.head: mention for mention in self.mentions}
        for head, name, entity_type in info.get("known_names", ()):
            if mention := by_head.get(head):
                mention.cluster.known_name, mention.cluster.known_type = name, entity_type
        self._info = doc.spans.get(INFO_KEY)
        self._group_count = len(doc.spans)
        self._fingerprint = _fingerprint(doc)
        self._unchecked = 0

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

    def _read_clusters(self, doc: Doc) -> list[Cluster]:
        found: list[tuple[int | None, list[StoredMention], Naming | None]] = []
        for place, group in enumerate(read_clusters(doc), 1):
            mentions, naming = self._read_group(group)
            found += [(cluster_id(group, place), mentions, naming)] if len(group) else []
        if INFO_KEY in doc.spans:
            mentions, naming = self._read_group(doc.spans[INFO_KEY])
            for place, mention in enumerate(mentions):
                found.append((None, [mention], naming and Naming.alone(naming.names[place])))
        numbers, entities, namings = zip(*found, strict=True) if found else ((), (), ())
        # A corpus, an edited cluster and a Doc of format 1 have no stored names.
        if None in namings:
            join_listed_names(tokens := Tokens([doc]))
            anew = name_entities(ShortNames(tokens), 0, entities)
            namings = tuple(old or new for old, new in zip(namings, anew, strict=True))
        return list(map(_cluster, numbers, entities, namings))

    def _read_group(self, group: SpanGroup) -> tuple[list[StoredMention], Naming | None]:
        if (stored := read_stored_mentions(group)) is not None:
            return stored, read_naming(group, stored)
        spans: Any = group
        guesses = (guess_mention(span, self.is_parsed) for span in spans if len(span))
        return sorted(guesses, key=lambda mention: (mention.start, -mention.end)), None


def _cluster(number: int | None, stored: list[StoredMention], naming: Naming) -> Cluster:
    cluster = Cluster(number, short_name=naming.short_name, is_listed=len(stored) > 1)
    cluster.type = naming.type
    for mention, name in zip(stored, naming.names, strict=True):
        cluster.mentions.append(Mention(cluster, *mention, name))
    cluster.named_by = cluster.mentions[naming.named_by] if naming.named_by >= 0 else None
    cluster.mentions.sort(key=lambda mention: (mention.start, -mention.end))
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
