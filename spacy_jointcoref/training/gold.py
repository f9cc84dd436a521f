"""What a reference Doc says about the mentions that were found."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ..arrays import Bools, Ints, Links, gather, neighbours
from ..english.mentions.kinds import (
    ANIMATE,
    APPOSITION,
    DEFINITE,
    DEMONSTRATIVE,
    NAME,
    NOUN,
    POSSESSED,
    PREDICATE,
    PRONOUN,
    VERB,
)
from ..english.mentions.phrases import COORDINATION
from ..english.mentions.rules import heads_of
from ..english.mentions.table import Mentions
from ..english.words.labels import DEP
from ..english.words.lists import PLURAL
from ..errors import CorefError
from ..text.clusters import (
    CANNOT_LINK_PREFIX,
    DEFAULT_PREFIX,
    groups_under,
    read_clusters,
    read_info,
)
from ..text.tokens import Tokens

ENTITIES_KEY = "coref_typed_mentions"
"""In a reference: every mention, singletons too, labelled with its entity type."""
COMPLETE, MARKED, LISTED, PRONOUNS, LINKS = SCOPES = (
    "complete",
    "marked",
    "listed",
    "pronouns",
    "links",
)
"""How much a reference annotates, as `scope` in its `coref_info`.

complete: every link. marked: every link among the mentions it marks, singletons included.
listed: the same, but a mention that it does not mark may belong to any cluster.
pronouns: for a pronoun, a name that it refers to, and in cannot-links the names that it does not.
links: some right links as clusters, and each wrong one as a cannot-link group of two mentions.
"""

Groups = Sequence[Sequence[Iterable[Span]]]
"""For each Doc, its groups of spans."""


@dataclass
class Gold:
    labels: Ints
    """Each mention's gold cluster, from 1, or 0 for none."""
    supervised: Bools
    """Whether the reference tells the mention's antecedents."""
    sparse: Bools
    """Whether the mention's Doc judges only single links: the scopes `PRONOUNS` and `LINKS`."""
    excluded: Ints
    """Equal for a pronoun and the names that it does not refer to, or 0."""
    unknown: Bools
    """Whether the reference says nothing of links to the mention."""
    complete: Bools
    """Whether the mention's Doc has the scope `COMPLETE`."""
    wrong_links: Links
    """Those of the scope `LINKS`."""

    def needed(self, mentions: Mentions) -> Bools:
        """The anaphors worth scoring: the supervised, and the people whose clusters they see."""
        people = (mentions.agreement.animacy == ANIMATE) | (mentions.kind == NAME)
        return self.supervised | (people & self.sparse)

    def judge(self, mentions: Mentions, j: Ints, i: Ints) -> tuple[Bools, Bools]:
        """Which pairs are right, and which are wrong. Of the rest, nothing is known."""
        right = (self.labels[i] != 0) & (self.labels[j] == self.labels[i]) & self.supervised[i]
        wrong = ~right & self.supervised[i] & ~self.unknown[j]
        refused = self._refuses(j, i) & ~right
        partial = np.flatnonzero(self.sparse[i] & wrong)
        j, i, agreement = j[partial], i[partial], mentions.agreement
        # An unlabelled person may be the one meant, unless that one is named and this is another.
        may_be_meant = ((agreement.animacy == ANIMATE) & (agreement.number != PLURAL))[j]
        may_be_meant &= (self.labels[i] == 0) | (mentions.names.length[j] == 0)
        may_be_meant &= (mentions.kind[j] != PRONOUN) | (agreement.gender[j] == agreement.gender[i])
        may_be_meant &= (self.excluded[j] != self.excluded[i]) | (self.excluded[i] == 0)
        wrong[partial] = ~may_be_meant
        return right, wrong | refused

    def _refuses(self, j: Ints, i: Ints) -> Bools:
        """A wrong link holds for all the known mentions of its two ends."""
        n = len(self.labels)
        entity = np.where(self.labels != 0, n + self.labels, np.arange(n))
        a, b = (entity[side] for side in self.wrong_links)
        width = entity.max(initial=0) + 1
        refused = np.isin(entity[j] * width + entity[i], [a * width + b, b * width + a])
        return refused & self.supervised[i]


def read_gold(mentions: Mentions, references: Sequence[Doc], prefix: str = DEFAULT_PREFIX) -> Gold:
    scope = np.array([_scope(doc) for doc in references])[mentions.doc]
    clusters = [read_clusters(doc) or read_clusters(doc, prefix) for doc in references]
    labels = align(mentions, clusters).group  # type: ignore[arg-type]
    # Such a corpus marks "it" only when it is a place, and links indefinites as OntoNotes does not.
    definite = np.isin(mentions.wording.determiner, (DEFINITE, DEMONSTRATIVE, POSSESSED))
    carries_over = ~mentions.of_family("it") & (definite | (mentions.kind != NOUN))
    is_listed, syntax = scope == LISTED, mentions.syntax
    # OntoNotes makes a phrase and its apposition one mention, and links no predicate.
    labels[is_listed & np.isin(syntax.role, (APPOSITION, PREDICATE))] = 0
    supervised = (scope == COMPLETE) | (
        ((scope == MARKED) | is_listed) & (labels != 0) & carries_over
    )
    of_pronouns, of_links, excluded = scope == PRONOUNS, scope == LINKS, np.zeros_like(labels)
    sparse, unknown = of_pronouns | of_links, is_listed & (labels == 0)
    # Other corpora seldom mark a list or a verb, whatever takes it up.
    unknown |= (
        (mentions.coordinated | (mentions.kind == VERB)) & (labels == 0) & (scope != COMPLETE)
    )
    wrong_links = (labels[:0], labels[:0])
    if sparse.any():
        apart: Any = [groups_under(doc, CANNOT_LINK_PREFIX) for doc in references]
        is_pronoun, is_later = mentions.kind == PRONOUN, neighbours(labels)[0] >= 0
        labels = np.where(sparse, _spread_over_names(mentions, labels * sparse), labels)
        excluded = _spread_over_names(mentions, align(mentions, apart).group * of_pronouns)
        excluded *= (labels == 0) | is_pronoun
        supervised |= of_pronouns & is_pronoun & ((labels != 0) | (excluded != 0))
        j, i = _mention_pairs(mentions, apart)
        wrong_links = j[of_links[i]], i[of_links[i]]
        supervised |= of_links & is_later
        supervised[wrong_links[1]] = True
        unknown |= of_links
    return Gold(labels, supervised, sparse, excluded, unknown, scope == COMPLETE, wrong_links)


def _mention_pairs(mentions: Mentions, groups: Groups) -> Links:
    """The two mentions of each group of two spans. A span may be in several groups."""
    start, end, group = _rows(mentions.tokens, groups)
    spans, place = np.unique(np.column_stack((start, end)), axis=0, return_inverse=True)
    mention = np.full(len(spans) + 1, -1)
    mention[_matching_spans(mentions, *spans.T)] = mentions.number_in_batch
    ends = mention[place.ravel() + 1][np.bincount(group)[group] == 2].reshape(-1, 2)
    j, i = np.sort(ends[(ends >= 0).all(axis=1)], axis=1).T
    return j, i


def _scope(reference: Doc) -> str:
    scope = read_info(reference).get("scope", COMPLETE)
    if scope not in SCOPES:
        raise CorefError(f"A reference has the scope {scope!r}. Use one of {', '.join(SCOPES)}.")
    return scope


class Alignment(NamedTuple):
    """For each mention, the span that it stands for; or three zeros."""

    start: Ints
    end: Ints
    group: Ints
    """Counted from 1 over the batch."""


def align(mentions: Mentions, groups: Groups) -> Alignment:
    """Matches spans to mentions by their characters, or else by their heads."""
    start, end, group = _rows(mentions.tokens, groups)
    span = _matching_spans(mentions, start, end) - 1
    return Alignment(*(gather(column, span) for column in (start, end, group)))


def _matching_spans(mentions: Mentions, start: Ints, end: Ints) -> Ints:
    """Each mention's span, from 1. A span that stands twice counts once."""
    tokens, label = mentions.tokens, np.arange(1, len(start) + 1)
    found = mentions.phrases.find(start, end)
    labels = np.zeros(len(mentions), dtype=np.int64)
    labels[found[found >= 0][::-1]] = label[found >= 0][::-1]

    # The parser's boundary may be off, or the corpus's convention another, with the entity right.
    start, end, label = start[found < 0], end[found < 0], label[found < 0]
    head = heads_of(tokens, start, end)
    plain = np.flatnonzero(mentions.phrases.source != COORDINATION)[::-1]
    named = plain[mentions.names.head[plain] >= 0]
    by_head = np.full(len(tokens), -1)
    by_head[mentions.names.head[named]] = named
    by_head[mentions.head[plain]] = plain
    taken = np.zeros(len(tokens), dtype=bool)
    taken[mentions.head[(labels != 0) & ~mentions.coordinated]] = True
    near, conjunct = by_head[head], tokens.child(tokens.dep == DEP["conj"])[head]
    free = (
        (near >= 0) & ~taken[gather(mentions.head, near)] & ~((head < conjunct) & (conjunct < end))
    )
    labels[near[free]] = label[free]
    return labels


def _rows(tokens: Tokens, groups: Groups) -> tuple[Ints, Ints, Ints]:
    """The start row, end row and group number of each span, through its characters."""
    parts, numbers = [], count(1)
    for doc, own_groups in enumerate(groups):
        spans = [
            (span.start_char, span.end_char, number)
            for group, number in zip(own_groups, numbers, strict=False)
            for span in group
        ]
        start, end, label = np.array(spans, dtype=np.int64).reshape(-1, 3).T
        first, last = tokens.doc_starts[doc : doc + 2]
        start = first + np.searchsorted(tokens.end_char[first:last], start, side="right")
        end = first + np.searchsorted(tokens.start_char[first:last], end)
        parts.append(np.stack((start, end, label))[:, start < end])
    start, end, label = np.concatenate(parts, axis=1)
    return start, end, label


def _spread_over_names(mentions: Mentions, labels: Ints) -> Ints:
    """Gives a name's label to its other forms: "Anna Hale", "Anna" and "Hale"."""
    words = [set(row) - {0} for row in mentions.names.words.tolist()]
    spread = labels.copy()
    for source in np.flatnonzero((labels != 0) & (mentions.names.length > 0)).tolist():
        doc, own = mentions.doc[source], words[source]
        for other in range(*mentions.doc_starts[doc : doc + 2]):
            if not spread[other] and words[other] and (own <= words[other] or words[other] <= own):
                spread[other] = labels[source]
    return spread
