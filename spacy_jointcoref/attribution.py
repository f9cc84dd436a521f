"""Splits a score among its features.

With its ReLUs fixed, the model is linear and has no bias. So each active weight row, times the
score's gradient at that row, is that feature's exact share.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from .arrays import Floats, Ints
from .features.space import Graph
from .model import Pass, Scorer, Scores

Contributions = dict[str, float]


def pair_contributions(
    model: Scorer, graph: Graph, scores: Scores, pairs: Ints
) -> list[Contributions]:
    # Each pair gets its own copies of its two mentions, so that gradients do not mix.
    n, own = len(pairs), np.arange(len(pairs))
    inputs = {name: graph.inputs[name][pairs] for name in ("pair", "conjunction")}
    inputs["mention"] = graph.inputs["mention"][np.concatenate((graph.j[pairs], graph.i[pairs]))]
    run = Pass(model, inputs, own, n + own)
    rows = dict.fromkeys(inputs, own) | {"mention": np.tile(own, 2)}
    if scores.entity_inputs is not None:
        rows["entity"] = np.flatnonzero(np.isin(pairs, scores.shortlist))
        places = np.searchsorted(scores.shortlist, pairs[rows["entity"]])
        run.rescore(rows["entity"], scores.entity_inputs[places])
    gradient = run.zero_gradient()
    gradient.pairs += 1
    return _collect(model, run, gradient, rows, ["j"] * n + ["i"] * n, n)


def root_contributions(model: Scorer, graph: Graph, mentions: Ints) -> list[Contributions]:
    no_pairs = np.empty(0, dtype=np.int64)
    inputs = {name: graph.inputs[name][no_pairs] for name in ("pair", "conjunction")}
    run = Pass(model, inputs | {"mention": graph.inputs["mention"][mentions]}, no_pairs, no_pairs)
    gradient = run.zero_gradient()
    gradient.roots += 1
    n = len(mentions)
    return _collect(model, run, gradient, {"mention": np.arange(n)}, ["i"] * n, n)


def _collect(
    model: Scorer, run: Pass, gradient: Scores, owners: dict[str, Ints], sides: list[str], n: int
) -> list[Contributions]:
    sums, name_of = run.backward(gradient)[1], cache(model.attrs["space"].name)
    found: list[Contributions] = [{} for _ in range(n)]
    for group, owner in owners.items():
        for row, weight_row, share in _shares(run, group, run.x[group], sums):
            name = name_of(group, weight_row, sides[row] if group == "mention" else "")
            shares = found[owner[row]]
            shares[name] = shares.get(name, 0.0) + share
    return [
        dict(sorted(((k, v) for k, v in each.items() if v), key=lambda item: -abs(item[1])))
        for each in found
    ]


def _shares(
    run: Pass, group: str, x: csr_array, sums: dict[str, Floats]
) -> Iterator[tuple[int, int, float]]:
    rows = np.repeat(np.arange(x.shape[0]), np.diff(x.indptr))
    shares = run.w[f"linear_{group}"][x.indices] * sums[f"linear_{group}"][rows]
    if (layer := f"embed_{group}") in sums:
        for first in range(0, len(rows), 1 << 16):
            part = slice(first, first + (1 << 16))
            shares[part] += np.einsum(
                "ij,ij->i", run.w[layer][x.indices[part]], sums[layer][rows[part]]
            )
    return zip(rows.tolist(), x.indices.tolist(), shares.tolist(), strict=True)
