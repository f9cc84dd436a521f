"""Splits a score of one Doc among its features.

With its ReLUs fixed, the model is linear and has no bias. So each active weight row, times the
score's gradient at that row, is that feature's exact share.
"""

from functools import cache

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, places_in
from ..features.space import Graph
from .regrouping import EVIDENCE, Evidence
from .scoring import GIVEN, Scorer, Scores, run_networks

Contributions = dict[str, float]
_AT_ONCE = 512


def pair_contributions(
    model: Scorer, graph: Graph, scores: Scores, pairs: Ints
) -> list[Contributions]:
    if len(pairs) > _AT_ONCE:
        pieces = np.array_split(pairs, len(pairs) // _AT_ONCE + 1)
        return [
            each for piece in pieces for each in pair_contributions(model, graph, scores, piece)
        ]
    # Each pair gets its own copies of its two mentions, so that gradients do not mix.
    n, own = len(pairs), np.arange(len(pairs))
    inputs = {name: graph.rows(name, pairs) for name in ("pair", "conjunction")}
    shortlisted = np.flatnonzero(np.isin(pairs, scores.shortlist))
    if scores.entity_inputs is not None:
        inputs["entity"] = scores.entity_inputs[
            np.searchsorted(scores.shortlist, pairs[shortlisted])
        ]
    shares = {group: _linear_shares(model, group, x) for group, x in inputs.items()}
    inputs["mention"] = graph.rows("mention", np.concatenate((graph.j[pairs], graph.i[pairs])))
    shares["mention"] = np.zeros(inputs["mention"].nnz)
    for name, network in run_networks(model, inputs["mention"], graph.mentions.given).items():
        network.score(inputs["pair"], own, n + own)
        if "entity" in inputs:
            network.rescore(inputs["entity"], shortlisted)
        sums = network.backward(np.zeros(2 * n), np.ones(n), np.ones(len(shortlisted)))[1]
        for group, gradient in sums.items():
            shares[group] += _shares(
                inputs[group], network.w[f"embed_{group}"], gradient
            ) * _weight(model, name)
    owners = {"pair": own, "conjunction": own, "entity": shortlisted, "mention": np.tile(own, 2)}
    found = _by_name(model, inputs, shares, owners, ["j"] * n + ["i"] * n, n)
    if scores.evidence is not None:
        _add_regrouping(found, pairs, scores.evidence, np.asarray(model.get_param("regrouping")))
    return list(map(_largest_first, found))


def root_contributions(model: Scorer, graph: Graph, mentions: Ints) -> list[Contributions]:
    if len(mentions) > _AT_ONCE:
        pieces = np.array_split(mentions, len(mentions) // _AT_ONCE + 1)
        return [each for piece in pieces for each in root_contributions(model, graph, piece)]
    n, none, x = len(mentions), mentions[:0], graph.rows("mention", mentions)
    shares = _linear_shares(model, "mention", x)
    for name, network in run_networks(model, x, graph.mentions.given).items():
        network.score(graph.rows("pair", none), none, none)
        gradient = network.backward(np.ones(n), np.zeros(0), np.zeros(0))[1]["mention"]
        shares += _shares(x, network.w["embed_mention"], gradient) * _weight(model, name)
    found = _by_name(
        model, {"mention": x}, {"mention": shares}, {"mention": np.arange(n)}, ["i"] * n, n
    )
    return list(map(_largest_first, found))


def _add_regrouping(
    found: list[Contributions], pairs: Ints, evidence: Evidence, weights: Floats
) -> None:
    rows = places_in(evidence.pairs, pairs)
    for n in np.flatnonzero(rows >= 0):
        shares = (evidence.values[rows[n]] * weights).tolist()
        found[n] |= {name: share for name, share in zip(EVIDENCE, shares, strict=True) if share}


def _largest_first(contributions: Contributions) -> Contributions:
    return dict(sorted(contributions.items(), key=lambda item: -abs(item[1])))


def _weight(model: Scorer, network: str) -> float:
    return 1 if network == GIVEN else 1 / model.attrs["networks"]


def _rows(x: csr_array) -> Ints:
    """The row of each stored entry."""
    return np.repeat(np.arange(x.shape[0]), np.diff(x.indptr))


def _linear_shares(model: Scorer, group: str, x: csr_array) -> Floats:
    return np.asarray(model.get_param(f"linear_{group}"), dtype=float)[x.indices]


def _shares(x: csr_array, embeddings: Floats, gradient: Floats) -> Floats:
    return np.einsum("ij,ij->i", embeddings[x.indices], gradient[_rows(x)])


def _by_name(
    model: Scorer,
    inputs: dict[str, csr_array],
    shares: dict[str, Floats],
    owners: dict[str, Ints],
    sides: list[str],
    n: int,
) -> list[Contributions]:
    name_of = cache(model.attrs["space"].name)
    found: list[Contributions] = [{} for _ in range(n)]
    for group, x in inputs.items():
        owner = owners[group].tolist()
        entries = zip(_rows(x).tolist(), x.indices.tolist(), shares[group].tolist(), strict=True)
        for row, weight_row, share in entries:
            if share:
                name = name_of(group, weight_row, sides[row] if group == "mention" else "")
                found[owner[row]][name] = found[owner[row]].get(name, 0.0) + share
    return found
