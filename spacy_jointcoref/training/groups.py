"""Teaches the model's last pass when two groups of mentions are one entity."""

import numpy as np
from scipy.special import expit

from ..arrays import Ints, is_run_start
from ..model.model import Scorer
from ..model.regrouping import first_evidence
from ..model.scores import Scores
from .batch import Batch

# A join pays in CoNLL F1 well before it is likelier than not.
_RIGHT_JOIN_WEIGHT = 1.9


def learn_regrouping(model: Scorer, batch: Batch, scores: Scores) -> None:
    """A logistic loss on the best pair between each two groups. It moves no other weight."""
    graph, gold = batch.graph, batch.gold
    gains = scores.gains
    evidence = first_evidence(graph, gains)
    earlier, later = evidence.groups[graph.j[evidence.pairs]], graph.i[evidence.pairs]
    keys, gains = earlier * len(gold.labels) + later, gains[evidence.pairs]
    order = np.lexsort((-gains, keys))
    best = order[is_run_start(keys[order])]
    is_known = gold.supervised & ~gold.sparse & ~graph.mentions.chosen
    best = best[np.bincount(evidence.groups, is_known)[later[best]] > 0]
    if not len(best):
        return
    entity = _commonest(evidence.groups, gold.labels)
    right = (entity[earlier[best]] == entity[later[best]]) & (entity[later[best]] != 0)
    weights = np.asarray(model.get_param("regrouping"))
    joins = expit(gains[best] + evidence.weighed(weights)[best])
    slopes = (joins - right) * np.where(right, _RIGHT_JOIN_WEIGHT, 1)
    model.inc_grad("regrouping", model.ops.asarray_f(slopes @ evidence.values[best]))


def _commonest(groups: Ints, labels: Ints) -> Ints:
    """Each group's commonest gold cluster. In a tie, any cluster beats none."""
    width = labels.max(initial=0) + 1
    keys, counts = np.unique(groups * width + labels, return_counts=True)
    keys = keys[np.argsort(counts, kind="stable")]
    commonest = np.zeros(len(groups), dtype=np.int64)
    commonest[keys // width] = keys % width
    return commonest
