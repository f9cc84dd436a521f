"""Lassalle and Denis's averaged perceptrons that update after each pair or each mention."""

from itertools import pairwise

import numpy as np
from scipy.sparse import block_diag, csr_array

from ..arrays import Bools, Ints, neighbours
from ..model.model import CorefModel, Scorer
from ..training.batch import Batch
from .anaphoricity import called_anaphoric, classifier_use
from .instances import PAIR_PARAMS, pair_instances
from .linear import Averaged, linear_scorer

MENTION_PARAMS = ("linear_mention",)
JOINT_PARAMS = (*MENTION_PARAMS, *PAIR_PARAMS)
# Instances are scored this many at a time, and only those after a mistake are scored again.
_LOOKAHEAD = 64


class LocalPerceptron:
    def update(self, model: CorefModel, batch: Batch) -> float:
        scorer = linear_scorer(model)
        if classifier_use(scorer) is None:
            return _choose_for_each_mention(scorer, batch)
        train_classifier(scorer, batch)
        return _classify_pairs(scorer, batch)


def train_classifier(model: Scorer, batch: Batch) -> None:
    """Teaches the anaphoricity classifier, which knows nothing of the pair model."""
    if "classifier" not in batch.notes:
        known = batch.gold.supervised
        new = neighbours(batch.gold.labels)[0] < 0
        batch.notes["classifier"] = _padded(batch.graph.inputs["mention"][known]), new[known]
    _classify(model, Averaged.of(model, MENTION_PARAMS), *batch.notes["classifier"])


def _classify_pairs(model: Scorer, batch: Batch) -> int:
    weights = Averaged.of(model, PAIR_PARAMS)
    if "pairs" not in batch.notes:
        pairs = pair_instances(batch)
        batch.notes["pairs"] = _padded(pairs.inputs), pairs.i, pairs.positive
    rows, anaphors, positive = batch.notes["pairs"]
    called_new = ~called_anaphoric(model, batch.graph)[anaphors]
    needs_verdict = rows >= batch.graph.inputs["pair"].shape[1]
    rows = np.where(needs_verdict & called_new[:, None], len(weights.raw), rows)
    return _classify(model, weights, rows, positive)


def _classify(model: Scorer, weights: Averaged, rows: Ints, positive: Bools) -> int:
    """One pass of the binary perceptron, in order. Returns the number of mistakes."""
    first = mistakes = 0
    while first < len(rows):
        block = slice(first, first + _LOOKAHEAD)
        wrong = (weights.scores(rows[block]) > 0) != positive[block]
        mistake = int(wrong.argmax())
        if wrong[mistake]:
            first += mistake
            weights.add_instance(rows[first], 1 if positive[first] else -1, first)
            first, mistakes = first + 1, mistakes + 1
        else:
            first += _LOOKAHEAD
    weights.advance(model, len(rows))
    return mistakes


def _choose_for_each_mention(model: Scorer, batch: Batch) -> int:
    """The root competes with the candidates, and the closest antecedent, or else the root, wins."""
    weights = Averaged.of(model, JOINT_PARAMS)
    if "choices" not in batch.notes:
        batch.notes["choices"] = _choices(batch)
    choices, mistakes = batch.notes["choices"], 0
    for step, (rows, right) in enumerate(choices):
        best = weights.scores(rows).argmax()
        if best != right:
            weights.add_instance(rows[right], 1, step)
            weights.add_instance(rows[best], -1, step)
            mistakes += 1
    weights.advance(model, len(choices))
    return mistakes


def _choices(batch: Batch) -> list[tuple[Ints, int]]:
    """Each mention's root, then its pairs from the nearest, as ties go; and the right one."""
    pairs, own = pair_instances(batch), batch.graph.mentions.number_in_batch
    anaphors = np.concatenate((own, pairs.i))
    order = np.lexsort((-np.concatenate((own, pairs.j)), anaphors))
    rows = _padded(block_diag((batch.graph.inputs["mention"], pairs.inputs), "csr"))[order]
    positive = np.concatenate((np.zeros(len(own), dtype=bool), pairs.positive))[order]
    starts = np.searchsorted(anaphors[order], np.arange(len(own) + 1)).tolist()
    return [(rows[a:b], int(positive[a:b].argmax())) for a, b in pairwise(starts)]


def _padded(inputs: csr_array) -> Ints:
    """Each row's weight numbers, padded with the number after the last."""
    lengths, blank = np.diff(inputs.indptr), inputs.shape[1]
    rows = np.full((len(lengths), lengths.max(initial=0)), blank, dtype=np.int32)
    rows[np.arange(rows.shape[1]) < lengths[:, None]] = inputs.indices
    return rows
