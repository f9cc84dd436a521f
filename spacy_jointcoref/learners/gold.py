"""What a reference Doc says about the mentions that were found."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from ..arrays import Bools, Ints, gather
from ..clusters import CANNOT_LINK_PREFIX, DEFAULT_PREFIX, groups_under, read_clusters, read_info
from ..features.kinds import ANIMATE, NAME, PRONOUN
from ..features.table import Mentions
from ..lexicon.words import PLURAL
from ..mentions.phrases import COORDINATION
from ..mentions.rules import heads_of
from ..text.labels import DEP

COMPLETE, MARKED, PRONOUNS = SCOPES = ("complete", "marked", "pronouns")
"""How much a reference annotates, as `scope` in its `coref_info`.

complete: every link. marked: every link among the mentions it marks, singletons included.
pronouns: for a pronoun, a name that it refers to, and in cannot-links the names that it does not.
"""
KNOBS = dict(head_align=1)


@dataclass
class Gold:
    labels: Ints
    """Each mention's gold cluster, from 1, or 0 for none."""
    supervised: Bools
    """Whether the reference tells the mention's antecedents."""
    exact: Bools
    """Whether the mention has the very boundaries of one in a cluster."""
    scope: Ints
    excluded: Ints
    """Equal for a pronoun and the names that it does not refer to, or 0."""

    def needed(self, mentions: Mentions) -> Bools:
        """The anaphors worth scoring: the supervised, and the people whose clusters they see."""
        people = (mentions.agreement.animacy == ANIMATE) | (mentions.kind == NAME)
        return self.supervised | (people & (self.scope == SCOPES.index(PRONOUNS)))

    def judge(self, mentions: Mentions, j: Ints, i: Ints) -> tuple[Bools, Bools]:
        """Which pairs are right, and which are wrong. Of the rest, nothing is known."""
        right = (self.labels[i] != 0) & (self.labels[j] == self.labels[i]) & self.supervised[i]
        wrong = ~right & self.supervised[i]
        partial = np.flatnonzero((self.scope == SCOPES.index(PRONOUNS))[i] & wrong)
        j, i = j[partial], i[partial]
        agreement = mentions.agreement
        may_be_named = (agreement.animacy == ANIMATE) & (agreement.number != PLURAL)
        clash = (mentions.kind[j] == PRONOUN) & (agreement.gender[j] != agreement.gender[i])
        is_named = (mentions.kind == NAME) | (mentions.names.length > 0)
        unsure = np.where(self.labels[i] != 0, may_be_named[j] & ~is_named[j], may_be_named[j])
        wrong[partial] = (
            ~unsure | clash | ((self.excluded[j] == self.excluded[i]) & (self.excluded[i] != 0))
        )
        return right, wrong


def read_gold(mentions: Mentions, references: Sequence[Doc], prefix: str = DEFAULT_PREFIX) -> Gold:
    n = len(mentions)
    scopes = [read_info(doc).get("scope", COMPLETE) for doc in references]
    scope = np.array([SCOPES.index(name) for name in scopes])[mentions.doc]
    labels, exact = _align(
        mentions, [read_clusters(doc) or read_clusters(doc, prefix) for doc in references]
    )
    excluded = np.zeros(n, dtype=np.int64)
    supervised = (scope == SCOPES.index(COMPLETE)) | (labels != 0)
    if PRONOUNS in scopes:
        partial = scope == SCOPES.index(PRONOUNS)
        apart = [groups_under(doc, CANNOT_LINK_PREFIX) for doc in references]
        excluded = _align(mentions, apart)[0] * partial
        labels = np.where(partial, _spread_over_names(mentions, labels), labels)
        excluded = _spread_over_names(mentions, excluded) * (
            partial & ((labels == 0) | (mentions.kind == PRONOUN))
        )
        supervised &= ~partial
        supervised |= partial & (mentions.kind == PRONOUN) & ((labels != 0) | (excluded != 0))
    return Gold(labels, supervised, exact & (labels != 0), scope, excluded)


def _align(mentions: Mentions, groups: Sequence[Sequence]) -> tuple[Ints, Bools]:
    """Matches gold spans to mentions by characters, or else by head. A span counts once."""
    tokens = mentions.tokens
    starts, ends, numbers, number = [], [], [], 0
    for doc, clusters in enumerate(groups):
        first, last = tokens.doc_starts[doc : doc + 2]
        offsets = []
        for cluster in clusters:
            number += 1
            offsets += [(span.start_char, span.end_char, number) for span in cluster]
        start, end, cluster_numbers = np.array(offsets, dtype=np.int64).reshape(-1, 3).T
        starts.append(first + np.searchsorted(tokens.end_char[first:last], start, side="right"))
        ends.append(first + np.searchsorted(tokens.start_char[first:last], end))
        numbers.append(cluster_numbers)
    start, end, label = map(np.concatenate, (starts, ends, numbers))
    start, end, label = start[start < end], end[start < end], label[start < end]

    width = len(tokens) + 1
    keys, wanted = mentions.start * width - mentions.end, start * width - end
    found = np.searchsorted(keys, wanted)
    matched = gather(keys, found, -width) == wanted
    labels = np.zeros(len(mentions), dtype=np.int64)
    labels[found[matched][::-1]] = label[matched][::-1]
    exact = labels != 0

    # The parser's boundary may be off, or the corpus's convention another, with the entity right.
    head = heads_of(tokens, start[~matched], end[~matched])
    plain = np.flatnonzero(mentions.phrases.source != COORDINATION)[::-1]
    by_head = np.full(len(tokens), -1)
    named = plain[mentions.names.head[plain] >= 0]
    by_head[mentions.names.head[named]] = named
    by_head[mentions.head[plain]] = plain
    near, label = by_head[head], label[~matched]
    taken = np.zeros(len(tokens), dtype=bool)
    taken[mentions.head[exact & ~mentions.coordinated]] = True
    conjunct = tokens.child(tokens.dep == DEP["conj"])[head]
    free = (
        (near >= 0)
        & ~taken[gather(mentions.head, near)]
        & ~((conjunct > head) & (conjunct < end[~matched]))
    )
    if not KNOBS["head_align"]:
        free &= np.array([read_info(d).get("scope", COMPLETE) != COMPLETE for d in tokens.docs])[
            tokens.doc[head]
        ]
    labels[near[free]] = label[free]
    return labels, exact


def _spread_over_names(mentions: Mentions, labels: Ints) -> Ints:
    """Gives a name's label to its other forms: "Anna Hale", "Anna" and "Hale"."""
    names, labels = mentions.names, labels.copy()
    for source in np.flatnonzero((labels != 0) & (names.length > 0)).tolist():
        first, last = mentions.doc_starts[mentions.doc[source] : mentions.doc[source] + 2]
        own = set(names.words[source].tolist()) - {0}
        for other in range(first, last):
            theirs = set(names.words[other].tolist()) - {0}
            if not labels[other] and theirs and (own <= theirs or theirs <= own):
                labels[other] = labels[source]
    return labels
