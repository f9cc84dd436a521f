"""Updates only the rows of an embedding table that a batch has used.

A batch uses a few hundred of a table's many thousand rows, and Thinc's optimizer would visit all.
The rows follow its settings, but have no momentum, and one second moment each.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from thinc.api import Model, Optimizer

from ..arrays import Floats

_PENDING = "row_gradients"
_STEPS_AN_AVERAGE = 8


def add_row_gradient(model: Model[Any, Any], name: str, x: csr_array, gradient: Floats) -> None:
    """For the table in `x @ table`, given the gradient of that product."""
    model.attrs.setdefault(_PENDING, {}).setdefault(name, []).append((x, gradient))


def row_gradient(model: Model[Any, Any], name: str) -> tuple[Any, Any]:
    """The rows used since the last update, and their gradients."""
    batches = model.attrs[_PENDING][name]
    is_used = np.zeros(batches[0][0].shape[1], dtype=bool)
    for x, _ in batches:
        is_used[x.indices] = True
    rows, place = np.flatnonzero(is_used), np.cumsum(is_used, dtype=np.int32) - 1
    return rows, sum(
        csr_array((x.data, place[x.indices], x.indptr), (x.shape[0], len(rows))).T @ gradient
        for x, gradient in batches
    )


def update_rows(model: Model[Any, Any], optimizer: Optimizer) -> None:
    for name in model.attrs.get(_PENDING, ()):
        table, key = np.asarray(model.get_param(name)), (model.id, name)
        rows, gradient = row_gradient(model, name)
        optimizer.nr_update[key] += 1
        step = optimizer.nr_update[key]
        rate, decay, epsilon = optimizer.learn_rate, optimizer.b2, optimizer.eps
        moments: Any = optimizer.mom2.setdefault(key, np.zeros(len(table), np.float32))  # type: ignore[arg-type]
        moments *= decay
        moments[rows] += (1 - decay) * np.square(gradient).mean(axis=1)
        sizes = rate * (1 - decay**step) ** 0.5 / (np.sqrt(moments[rows]) + epsilon)
        table[rows] -= gradient * sizes[:, None]
        if optimizer.averages is not None and (step < 100 or step % _STEPS_AN_AVERAGE == 0):
            # Thinc's own rate, for all the steps since the last time.
            kept = min((1 + step) / (10 + step), 0.9999) ** (1 if step < 100 else _STEPS_AN_AVERAGE)
            average: Any = optimizer.averages.get(key, table)
            optimizer.averages[key] = kept * average + (1 - kept) * table
    model.attrs.pop(_PENDING, None)
