"""The training pairs of both papers' pairwise models, after Bengtson and Roth (2008)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from ..arrays import Bools, Ints, is_run_start
from ..training.batch import Batch

PAIR_PARAMS = ("linear_pair", "linear_conjunction")


@dataclass(frozen=True)
class Instances:
    """Each mention with its closest antecedent, and with every candidate that is no antecedent."""

    j: Ints
    i: Ints
    positive: Bools
    inputs: csr_array
    """The features, with a column for each weight in `PAIR_PARAMS`."""


def pair_instances(batch: Batch, every_antecedent: bool = False) -> Instances:
    graph = batch.graph
    right, wrong = batch.verdicts
    backwards = np.flatnonzero(right)[::-1]
    chosen = wrong | (right & every_antecedent)
    chosen[backwards[is_run_start(graph.i[backwards])]] = True
    inputs = hstack([graph.inputs[group][chosen] for group in ("pair", "conjunction")], "csr")
    return Instances(graph.j[chosen], graph.i[chosen], right[chosen], inputs)
