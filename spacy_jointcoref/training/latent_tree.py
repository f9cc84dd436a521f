"""The default learner: a latent tree's softmax-margin loss, mixed with a loss on every pair."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..arrays import Floats, choice_probabilities
from ..model.model import CorefModel
from ..model.scores import Gradient, Member
from .batch import Batch
from .groups import learn_regrouping

_NEVER = np.float32(-np.inf)
_FIRST_PASS_WEIGHT = 0.5
_RIGHT_PAIR_WEIGHT = 5.0
# Takes back some of the eagerness to link that weighing the right pairs gives.
_CAUTION = 0.3


@dataclass(frozen=True)
class LatentTree:
    """Learns anaphoricity and coreference jointly: a mention's root competes with its pairs."""

    false_link_cost: float
    false_new_cost: float
    wrong_link_cost: float
    pair_weight: float

    def update(self, model: CorefModel, batch: Batch) -> float:
        scores, backprop = model.begin_update(batch.graph)
        losses, gradients = zip(
            *(self._loss(batch, member) for member in scores.members), strict=True
        )
        backprop(Gradient.of(gradients))  # type: ignore[arg-type]
        for scorer in model.layers:
            if scorer.has_param("regrouping"):
                learn_regrouping(scorer, batch, scores)
        return float(np.mean(losses))

    def _loss(self, batch: Batch, scores: Member) -> tuple[float, Member]:
        i, gold = batch.graph.i, batch.gold
        loss, d_pairs, d_roots = self._tree_loss(batch, scores.pairs, scores.roots)
        _, d_first, d_first_roots = self._tree_loss(batch, scores.first_pass, scores.roots)
        d_gains = self._pair_gradient(batch, scores.pairs - scores.roots[i])
        d_roots += _FIRST_PASS_WEIGHT * d_first_roots - np.bincount(i, d_gains, len(d_roots))
        known = gold.supervised
        d_first *= _FIRST_PASS_WEIGHT
        d_roots = d_roots.astype(np.float32)
        return loss, Member((d_pairs + d_gains) * known[i], d_roots * known, d_first * known[i])

    def _tree_loss(
        self, batch: Batch, scores: Floats, roots: Floats
    ) -> tuple[float, Floats, Floats]:
        i, gold, (right, wrong) = batch.graph.i, batch.gold, batch.verdicts
        has_right = np.bincount(i, right, len(roots)) > 0
        # A pronoun that is known only not to mean some names may mean anything else.
        is_open = gold.sparse & ~has_right
        allowed = right | (~wrong & is_open[i])
        cost = np.where(has_right[i], self.wrong_link_cost, self.false_link_cost) * wrong
        pairs, new, total = choice_probabilities(
            i,
            np.where(allowed | wrong, scores + cost.astype(np.float32), _NEVER),
            roots + np.float32(self.false_new_cost) * has_right,
        )
        gold_pairs, gold_new, gold_total = choice_probabilities(
            i, np.where(allowed, scores, _NEVER), np.where(has_right, _NEVER, roots)
        )
        loss = float((total - gold_total)[gold.supervised].sum())
        return loss, pairs - gold_pairs, new - gold_new

    def _pair_gradient(self, batch: Batch, gains: Floats) -> Floats:
        """A tree never learns to score a cluster's other pairs, which the ILP adds up."""
        j, i, (right, wrong) = batch.graph.j, batch.graph.i, batch.verdicts
        counts = np.maximum(np.bincount(i, right, len(batch.gold.labels)), 1)
        # Right pairs are rare, but a large cluster has many, and must not drown the small ones.
        weights = np.where(
            right, _RIGHT_PAIR_WEIGHT / np.sqrt(np.maximum(counts[j], counts[i])), wrong
        )
        weights *= ~batch.gold.sparse[i]
        return (self.pair_weight * weights * (expit(gains + _CAUTION) - right)).astype(np.float32)
