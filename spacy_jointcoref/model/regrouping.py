"""The last scorer: it weighs each doubtful link by all the pairs between two groups.

A tree gives a mention one link, so one slip splits a character in two or joins two. Here the sure
links form groups, and the first mention of each chooses again, on behalf of its whole group.

The point at which a link pays in CoNLL F1 differs by form, so this scorer also adds a model's
`eagerness`: a margin for each form of anaphor. Neither changes a link's confidence.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model

from ..arrays import Floats, Ints, choice_probabilities, gather, places_in
from ..decoders.best_first import best_antecedents, tree_solution
from ..english.mentions.kinds import PRONOUN
from .features.of_mentions import FORMS, form
from .features.space import Graph
from .model import Scorer
from .scores import Contributions, Gradient, Scores

EVIDENCE = (
    "group_prior",
    "group_own_gain",
    "group_mean_gain",
    "group_pair_count",
    "group_probability",
    "group_antecedent_size",
    "group_anaphor_size",
    "group_pronoun_share",
)
_SURE_PROBABILITY = 0.65
_HOPELESS_GAIN = -4.0
# Groups that are this clearly one are joined first, and lend their pairs to the other choices.
_CLEAR_GAIN = 1.0


@dataclass
class Evidence:
    pairs: Ints
    """The pairs that are scored again, in rising order."""
    values: Floats
    """One row a pair, and one column for each name in `EVIDENCE`."""
    groups: Ints
    """The first mention of each mention's group."""
    probabilities: Floats
    """Of every pair in the graph, before it is scored again."""

    def weighed(self, weights: Floats) -> Floats:
        # A matrix product would round differently in batches of different sizes.
        return (self.values * weights).sum(axis=1)


def build_regrouping() -> Scorer:
    return Model("regrouping", _forward, init=_init)


def set_eagerness(model: Scorer, margins: Mapping[str, float]) -> None:
    model.set_param("eagerness", model.ops.asarray1f([margins.get(name, 0) for name in FORMS]))


def _init(model: Scorer, X: Any = None, Y: Any = None) -> None:
    model.set_param("regrouping", model.ops.alloc1f(len(EVIDENCE)))


def _forward(
    model: Scorer, scores: Scores, is_train: bool
) -> tuple[Scores, Callable[[Gradient], None]]:
    """It has a loss of its own, in `training.groups`, so in training it adds nothing."""
    if not is_train:
        graph, weights = scores.graph, np.asarray(model.get_param("regrouping"))
        margins = np.zeros_like(scores.pairs)
        if model.has_param("eagerness"):
            margins += np.asarray(model.get_param("eagerness"))[form(graph.mentions)][graph.i]
            scores.add("eagerness", pairs=margins)
        evidence = final_evidence(graph, scores.gains, weights)
        scores.pairs[evidence.pairs] += evidence.weighed(weights)
        scores.corrections = margins.copy()
        scores.corrections[evidence.pairs] += evidence.weighed(weights)
        scores.terms.append(_GroupTerms(evidence, weights))
    return scores, lambda gradient: None


class _GroupTerms(NamedTuple):
    evidence: Evidence
    weights: Floats

    def of_pairs(self, pairs: Ints) -> list[Contributions]:
        rows = places_in(self.evidence.pairs, pairs)
        found: list[Contributions] = [{} for _ in pairs]
        for n in np.flatnonzero(rows >= 0):
            shares = (self.evidence.values[rows[n]] * self.weights).tolist()
            found[n] = {name: share for name, share in zip(EVIDENCE, shares, strict=True) if share}
        return found

    def of_roots(self, mentions: Ints) -> list[Contributions]:
        return [{} for _ in mentions]


def first_evidence(graph: Graph, gains: Floats) -> Evidence:
    """The evidence between the groups that the sure links form. Training learns from this."""
    j, i, roots = graph.j, graph.i, np.zeros(len(graph.mentions), dtype=gains.dtype)
    probabilities = choice_probabilities(i, gains, roots)[0]
    antecedents = best_antecedents(i, j, gains, roots)
    clusters = tree_solution(antecedents).labels
    sureness = np.bincount(i, probabilities * (clusters[j] == clusters[i]), len(roots))
    groups = tree_solution(np.where(sureness >= _SURE_PROBABILITY, antecedents, -1)).labels
    return _between(groups, graph, gains, probabilities)


def final_evidence(graph: Graph, gains: Floats, weights: Floats) -> Evidence:
    """A mention that is clearly joined keeps its first evidence, and the others get more."""
    evidence = first_evidence(graph, gains)
    j, i, groups = graph.j[evidence.pairs], graph.i[evidence.pairs], evidence.groups
    rescored = gains[evidence.pairs] + evidence.weighed(weights)
    joined = best_antecedents(i, j, rescored, np.full(len(groups), _CLEAR_GAIN))
    groups = tree_solution(gather(groups, joined, -1)).labels[groups]
    evidence.values[joined[i] < 0] = _between(groups, graph, gains, evidence.probabilities).values
    return evidence


def _between(groups: Ints, graph: Graph, gains: Floats, probabilities: Floats) -> Evidence:
    n, earlier, later = len(groups), groups[graph.j], groups[graph.i]
    pairs = np.flatnonzero((later == graph.i) & (gains > _HOPELESS_GAIN))
    keys = np.minimum(earlier, later) * n + np.maximum(earlier, later)
    wanted, own = np.unique(keys[pairs], return_inverse=True)
    found = places_in(wanted, keys)
    crossing = np.flatnonzero(found >= 0)
    count, gain, probability = (
        np.bincount(found[crossing], values, len(wanted))[own]
        for values in (None, gains[crossing], probabilities[crossing])
    )
    sizes, pronouns = np.bincount(groups), np.bincount(groups, graph.mentions.kind == PRONOUN)
    earlier, later = earlier[pairs], later[pairs]
    columns = (
        np.ones(len(pairs)),
        gains[pairs],
        gain / count - gains[pairs],
        np.log(count),
        2 * np.log1p(probability),
        np.log(sizes[earlier]),
        np.log(sizes[later]),
        pronouns[later] / sizes[later],
    )
    return Evidence(pairs, np.column_stack(columns).astype(np.float32), groups, probabilities)
