"""The default learner: a latent tree's softmax-margin loss, mixed with a loss on every pair."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..arrays import Bools, Floats, Ints, choice_probabilities
from ..features.space import Graph
from ..model import IS_MENTION, Scorer, Scores
from .gold import COMPLETE, PRONOUNS, SCOPES, Gold
from .lesson import Lesson


@dataclass(frozen=True)
class LatentTree:
    false_link_cost: float = 0.1
    false_new_cost: float = 2.0
    wrong_link_cost: float = 1.0
    pair_weight: float = 0.3
    first_pass_weight: float = 0.5
    mention_weight: float = 0.3
    gap_weight: float = 1.0
    lit_weight: float = 1.0
    positive: float = 5.0
    type_weight: float = 0.0

    def update(self, model: Scorer, lesson: Lesson) -> float:
        graph, gold = lesson.graph, lesson.gold
        scores, backprop = model.begin_update(graph)
        i = graph.i
        right, wrong = lesson.verdicts
        weight = (
            np.array([1, self.lit_weight, self.gap_weight], dtype=np.float32)[gold.scope]
            * gold.supervised
        )
        loss, d_pairs, d_roots = self._tree_loss(i, scores.pairs, scores.roots, right, wrong, gold)
        d_first = np.zeros_like(d_pairs)
        if len(scores.shortlist):
            _, d_first, d_first_roots = self._tree_loss(
                i, scores.first_pass, scores.roots, right, wrong, gold
            )
            d_first *= self.first_pass_weight
            d_roots += self.first_pass_weight * d_first_roots
        d_gains = self._pair_gradient(graph, scores, right, wrong) * (gold.scope != 2)[i]
        d_pairs += d_gains
        d_roots -= np.bincount(i, d_gains, len(d_roots))
        d_mentions = np.zeros_like(scores.mentions)
        complete = gold.scope == SCOPES.index(COMPLETE)
        d_mentions[:, IS_MENTION] = (
            self.mention_weight * complete * (expit(scores.mentions[:, IS_MENTION]) - gold.exact)
        )
        if self.type_weight and hasattr(gold, "types"):
            from scipy.special import softmax

            p = softmax(scores.mentions[:, 3:], axis=1)
            p[np.arange(len(p)), gold.types] -= 1
            d_mentions[:, 3:] = self.type_weight * p * (gold.types >= 0)[:, None]
        backprop(Scores(d_pairs * weight[i], d_roots * weight, d_first * weight[i], d_mentions))
        return loss

    def _tree_loss(
        self, i: Ints, scores: Floats, roots: Floats, right: Bools, wrong: Bools, gold: Gold
    ) -> tuple[float, Floats, Floats]:
        has_right = np.bincount(i, right, len(roots)) > 0
        # A pronoun that is known only not to mean some names may mean anything else.
        is_open = (gold.scope == SCOPES.index(PRONOUNS)) & ~has_right
        allowed = right | (~wrong & is_open[i])
        cost = np.where(has_right[i], self.wrong_link_cost, self.false_link_cost) * wrong
        never = np.float32(-np.inf)
        pairs, new, total = choice_probabilities(
            i,
            np.where(allowed | wrong, scores + cost.astype(np.float32), never),
            roots + np.float32(self.false_new_cost) * has_right,
        )
        gold_pairs, gold_new, gold_total = choice_probabilities(
            i, np.where(allowed, scores, never), np.where(has_right, never, roots)
        )
        return (
            float((total - gold_total)[gold.supervised].sum()),
            pairs - gold_pairs,
            new - gold_new,
        )

    def _pair_gradient(self, graph: Graph, scores: Scores, right: Bools, wrong: Bools) -> Floats:
        """A tree never learns to score a cluster's other pairs, which the ILP adds up."""
        j, i = graph.j, graph.i
        counts = np.bincount(i, right, len(scores.roots))
        weights = np.where(
            right, self.positive / np.sqrt(np.maximum(np.maximum(counts[j], counts[i]), 1)), wrong
        )
        return (
            self.pair_weight * weights * (expit(scores.pairs - scores.roots[i]) - right)
        ).astype(np.float32)
