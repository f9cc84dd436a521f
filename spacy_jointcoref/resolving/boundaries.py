"""Settles where each mention starts and ends."""

import numpy as np

from ..arrays import Ints, is_run_start
from ..decoders.best_first import best_antecedents
from ..english.mentions.phrases import Phrases
from ..english.mentions.rules import balanced
from ..model.scores import Scores
from ..text.clusters import MENTIONS_KEY
from .knowledge import user_groups


def best_boundaries(scores: Scores, must_links: Ints) -> Ints:
    """For each mention, itself, or a better linked one that has its head and another boundary."""
    graph, mentions, gains = scores.graph, scores.graph.mentions, scores.gains
    best = best_antecedents(graph.i, graph.j, scores.pairs, np.full(len(mentions), -np.inf))
    chosen = best[graph.i] == graph.j
    support = np.full(len(mentions), -np.inf)
    for side in (graph.j, graph.i):
        np.maximum.at(support, side[chosen], gains[chosen])
    support[must_links] = np.inf
    rivals = np.flatnonzero(~mentions.coordinated & ~mentions.chosen)
    rivals = rivals[np.lexsort((-np.maximum(support[rivals], 0), mentions.head[rivals]))]
    is_best, preferred = is_run_start(mentions.head[rivals]), np.arange(len(mentions))
    preferred[rivals] = rivals[is_best][np.cumsum(is_best) - 1]
    preferred[must_links] = must_links
    return preferred


def corrected_boundaries(scores: Scores, labels: Ints) -> Phrases:
    """A scorer's boundaries for the linked mentions, unless those are the user's or would clash."""
    m = scores.graph.mentions
    if scores.boundaries is None:
        return m.phrases
    start, end = balanced(m.tokens, *scores.boundaries)
    is_listed = np.array(
        [MENTIONS_KEY in doc.spans or bool(user_groups(doc)) for doc in m.tokens.docs]
    )[m.doc]
    is_linked = np.bincount(labels, minlength=1)[labels] > 1
    moves = is_linked & ~is_listed & ((start != m.start) | (end != m.end))
    # A range may be taken from another boundary of the same head, but from no other mention.
    holder = m.phrases.find(start, end)
    moves &= (holder < 0) | ((m.head[holder] == m.head) & ~is_linked[holder])
    keys = np.where(moves, start * (len(m.tokens) + 1) + end, -1)
    _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    moves &= counts[inverse] == 1
    # The mention that gives up its range takes the other's, so that no two are the same.
    start, end = np.where(moves, start, m.start), np.where(moves, end, m.end)
    swaps = np.flatnonzero(moves & (holder >= 0))
    start[holder[swaps]], end[holder[swaps]] = m.start[swaps], m.end[swaps]
    return Phrases(start, end, m.head, m.phrases.source)
