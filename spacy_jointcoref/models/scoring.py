"""The Thinc model: a linear score, plus the mean of a few small networks, in three passes.

The first pass scores every pair. The second scores the likelier ones again, with features of the
clusters that the first pass gives. The third, in `regrouping`, reweighs the doubtful links.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from thinc.api import Model

from ..arrays import Bools, Floats, Ints
from ..decoders.best_first import best_antecedents
from ..features.space import GROUPS, FeatureSet, FeatureSpace, Graph
from ..features.templates import ALL
from .network import Network, layer_shapes
from .regrouping import EVIDENCE, Evidence, final_evidence

# A pair further than this below its anaphor's best choice keeps its first score.
SHORTLIST_MARGIN = 5.0
# Rows are scored in pieces, so that a book needs no more working memory than a page.
_ROWS_SCORED_AT_ONCE = 1 << 11
_ROWS_ENCODED_AT_ONCE = 1 << 13
_EMBEDDING_SCALE = 0.03
GIVEN = "given"
"""A further network, whose score is added where the user supplies the mentions."""

Scorer = Model[Graph, "Scores"]


@dataclass
class Scores:
    """Also the shape of a loss's gradient."""

    pairs: Floats
    roots: Floats
    first_pass: Floats
    """The pairs' scores before entities are seen."""
    members: Sequence["Scores"] = ()
    """In training, the scores with each network alone. Each gets its own loss and gradient."""
    shortlist: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    entity_inputs: csr_array | None = None
    evidence: Evidence | None = None
    second_pass: Floats | None = None
    """The pairs' scores before that evidence, from which their probabilities come."""


def build_scorer(features: FeatureSet, width: int, networks: int = 1) -> Scorer:
    """With a width of 0 the model is linear."""
    space = FeatureSpace(features)
    attrs = {"space": space, "width": width, "networks": networks if width else 0}
    return Model(
        "joint_coref_scorer",
        _forward,
        init=_init,
        params=dict.fromkeys(_shapes(space, width, attrs["networks"])),  # type: ignore[arg-type]
        attrs=attrs | {"dropout_rate": 0.0},
    )


def shapes(model: Scorer, space: FeatureSpace) -> dict[str, tuple[int, ...]]:
    return _shapes(space, model.attrs["width"], model.attrs["networks"])


def _shapes(space: FeatureSpace, width: int, networks: int) -> dict[str, tuple[int, ...]]:
    rows = {name: len(group) for name, group in space.groups.items()}
    names = [*range(networks), GIVEN] if networks else []
    layers = layer_shapes(rows, width).items()
    return (
        {f"linear_{group}": (rows[group],) for group in GROUPS}
        | {f"{layer}/{name}": shape for name in names for layer, shape in layers}
        | ({"regrouping": (len(EVIDENCE),)} if space.features.entity else {})
    )


def _init(model: Scorer, X: Any = None, Y: Any = None) -> None:
    for name, shape in shapes(model, model.attrs["space"]).items():
        if "/" not in name:
            scale = 0.0
        else:
            scale = _EMBEDDING_SCALE if name.startswith("embed") else shape[0] ** -0.5
        model.set_param(name, model.ops.asarray_f(scale * np.random.standard_normal(shape)))  # type: ignore[arg-type]


def run_networks(
    model: Scorer,
    mentions: csr_array,
    given: Bools,
    dropout: float = 0.0,
    *,
    for_gradient: bool = True,
) -> dict[str, Network]:
    """The networks by name, on these mentions. `GIVEN` runs only if the user supplied any."""
    weights: dict[str, dict[str, Floats]] = defaultdict(dict)
    for name in model.param_names:
        layer, _, network = name.partition("/")
        if network and (network != GIVEN or given.any()):
            weights[network][layer] = np.asarray(model.get_param(name))
    n = mentions.shape[0]
    return {
        name: Network(layers, _pieces(mentions, for_gradient), n, dropout)
        for name, layers in weights.items()
    }


def _forward(
    model: Scorer, graph: Graph, is_train: bool
) -> tuple[Scores, Callable[[Scores], None]]:
    j, i, given = graph.j, graph.i, graph.mentions.given

    def linear(group: str, x: csr_array) -> Floats:
        return x @ model.get_param(f"linear_{group}")

    def add(table: Floats, name: str, columns: Any, anaphors: Any, values: Floats) -> None:
        if name == GIVEN:
            table[:, columns] += values * given[anaphors]
        else:
            table[int(name), columns] += values

    of_mentions, dropout = graph.rows("mention", ALL), model.attrs["dropout_rate"] * is_train
    networks = run_networks(model, of_mentions, given, dropout, for_gradient=is_train)
    # One row a network, or a single row for a linear model.
    roots = np.tile(linear("mention", of_mentions), (max(model.attrs["networks"], 1), 1))
    first = np.empty((len(roots), len(i)), dtype=roots.dtype)
    for name, network in networks.items():
        add(roots, name, ALL, ALL, network.roots)
    for block in _slices(len(i), is_train, _ROWS_ENCODED_AT_ONCE):
        of_pairs, conjunctions = graph.rows("pair", block), graph.rows("conjunction", block)
        first[:, block] = linear("pair", of_pairs) + linear("conjunction", conjunctions)
        for piece, x in _pieces(of_pairs, is_train) if networks else ():
            earlier, later = j[block][piece], i[block][piece]
            for name, network in networks.items():
                add(first[:, block], name, piece, later, network.score(x, earlier, later))
    scores = Scores(first.mean(axis=0), roots.mean(axis=0), first.mean(axis=0))

    second = first
    if model.attrs["space"].features.entity:
        of_entities = _entity_inputs(model, graph, scores)
        second = first.copy()
        second[:, scores.shortlist] += linear("entity", of_entities)
        for piece, x in _pieces(of_entities, is_train):
            pairs = among = scores.shortlist[piece]
            if not is_train:  # the first pass kept nothing
                again, among = graph.rows("pair", pairs), np.arange(len(pairs))
                for network in networks.values():
                    network.read_pairs(again, j[pairs], i[pairs])
            for name, network in networks.items():
                add(second, name, pairs, i[pairs], network.rescore(x, among))
        scores.pairs = second.mean(axis=0)
    if is_train:
        scores.members = [Scores(*member) for member in zip(second, roots, first, strict=True)]
    elif model.has_param("regrouping"):
        _regroup(np.asarray(model.get_param("regrouping")), graph, scores)
    return scores, partial(_backward, model, graph, networks, scores)


def _backward(
    model: Scorer,
    graph: Graph,
    networks: dict[str, Network],
    scores: Scores,
    d_scores: Scores,
) -> None:
    given, i, of_entities = graph.mentions.given, graph.i, scores.entity_inputs
    inputs = graph.inputs | ({} if of_entities is None else {"entity": of_entities})
    # Given mentions teach only their own network, so that they cost the others no accuracy.
    is_shared = ~given if networks else np.ones(len(given), dtype=bool)

    def gradients(members: Sequence[Scores], chosen: Bools) -> tuple[Floats, Floats, Floats]:
        pairs = sum(d.pairs for d in members) * chosen[i]
        first = sum(d.first_pass for d in members) * chosen[i]
        return sum(d.roots for d in members) * chosen, pairs + first, pairs[scores.shortlist]

    if is_shared.any():
        d_roots, d_pairs, d_rescores = gradients(d_scores.members, is_shared)
        by_group = {
            "mention": d_roots,
            "pair": d_pairs,
            "conjunction": d_pairs,
            "entity": d_rescores,
        }
        for group, x in inputs.items():
            model.inc_grad(f"linear_{group}", x.T @ by_group[group])
    for name, network in networks.items():
        members = d_scores.members if name == GIVEN else [d_scores.members[int(name)]]
        chosen = given if name == GIVEN else is_shared
        if chosen.any():
            dense, sums = network.backward(*gradients(members, chosen))
            dense |= {f"embed_{group}": x.T @ sums[group] for group, x in network.inputs.items()}
            for layer, gradient in dense.items():
                model.inc_grad(f"{layer}/{name}", gradient)  # type: ignore[arg-type]


def _entity_inputs(model: Scorer, graph: Graph, scores: Scores) -> csr_array:
    """Also notes them, and their shortlist, in the scores."""
    best = scores.roots.copy()
    np.maximum.at(best, graph.i, scores.first_pass)
    scores.shortlist = np.flatnonzero(scores.first_pass > best[graph.i] - SHORTLIST_MARGIN)
    antecedents = best_antecedents(graph.i, graph.j, scores.first_pass, scores.roots)
    scores.entity_inputs = model.attrs["space"].entity_inputs(graph, antecedents, scores.shortlist)
    return scores.entity_inputs


def _regroup(weights: Floats, graph: Graph, scores: Scores) -> None:
    scores.evidence = final_evidence(graph, scores.pairs - scores.roots[graph.i], weights)
    scores.second_pass = scores.pairs.copy()
    scores.pairs[scores.evidence.pairs] += scores.evidence.weighed(weights)


def _slices(n_rows: int, whole: bool, size: int) -> list[slice]:
    if whole or n_rows <= size:
        return [ALL]
    return [slice(first, first + size) for first in range(0, n_rows, size)]


def _pieces(x: csr_array, whole: bool) -> Iterator[tuple[slice, csr_array]]:
    for piece in _slices(x.shape[0], whole, _ROWS_SCORED_AT_ONCE):
        yield piece, x if piece is ALL else x[piece]
