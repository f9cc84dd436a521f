"""The scorer of the features: a linear score, plus the mean of a few small networks.

The first pass scores every pair. The second scores the likelier ones again, with features of the
clusters that the first pass gives.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from thinc.api import Model

from ..arrays import Bools, Floats, Ints
from ..decoders.best_first import best_antecedents
from .contributions import GIVEN, FeatureTerms, network_weights
from .features.space import GROUPS, FeatureSpace
from .features.templates import ALL
from .features.vectors import VECTORS_SIZE, mention_vectors
from .model import Scorer
from .network import Network, layer_shapes
from .scores import Gradient, Member, Scores
from .sparse_updates import add_row_gradient

# A pair further than this below its anaphor's best choice keeps its first score.
SHORTLIST_MARGIN = 5.0
# Rows are scored in pieces, so that a book needs no more working memory than a page.
_ROWS_SCORED_AT_ONCE = 1 << 11
_ROWS_ENCODED_AT_ONCE = 1 << 13
_EMBEDDING_SCALE = 0.03


def build_networks(width: int, networks: int, word_vectors: bool, weight: float) -> Scorer:
    """With a width of 0 the scorer is linear."""
    attrs = {
        "width": width,
        "networks": networks if width else 0,
        "word_vectors": word_vectors and width > 0,
        "weight": weight,
        "dropout_rate": 0.0,
    }
    return Model("networks", _forward, init=_init, attrs=attrs | {"shapes": _shapes})


def _shapes(model: Scorer, space: FeatureSpace) -> dict[str, tuple[int, ...]]:
    rows = {name: len(group) for name, group in space.groups.items()}
    rows["vector"] = VECTORS_SIZE * model.attrs["word_vectors"]
    names = [*range(model.attrs["networks"]), GIVEN] if model.attrs["networks"] else []
    layers = layer_shapes(rows, model.attrs["width"]).items()
    return {f"linear_{group}": (rows[group],) for group in GROUPS} | {
        f"{layer}/{name}": shape for name in names for layer, shape in layers
    }


def _init(model: Scorer, X: Any = None, Y: Any = None) -> None:
    for name, shape in _shapes(model, X).items():
        if "/" not in name:
            scale = 0.0
        else:
            scale = _EMBEDDING_SCALE if name.startswith("embed") else shape[0] ** -0.5
        model.set_param(name, model.ops.asarray_f(scale * np.random.standard_normal(shape)))  # type: ignore[arg-type]


def _forward(
    model: Scorer, scores: Scores, is_train: bool
) -> tuple[Scores, Callable[[Gradient], None]]:
    graph, weight = scores.graph, np.float32(model.attrs["weight"])
    j, i, chosen = graph.j, graph.i, graph.mentions.chosen

    def linear(group: str, x: csr_array) -> Floats:
        return x @ model.get_param(f"linear_{group}")

    def add(table: Floats, name: str, columns: Any, anaphors: Any, values: Floats) -> None:
        if name == GIVEN:
            table[:, columns] += values * chosen[anaphors]
        else:
            table[int(name), columns] += values

    of_mentions, dropout = graph.rows("mention", ALL), model.attrs["dropout_rate"] * is_train
    vectors = mention_vectors(graph.mentions) if model.attrs["word_vectors"] else None
    networks = {
        name: Network(layers, _pieces(of_mentions, is_train), len(chosen), vectors, dropout)
        for name, layers in network_weights(model, chosen).items()
    }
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
    scores.roots += weight * roots.mean(axis=0)

    second, shortlist, of_entities = first, i[:0], None
    if graph.space.features.entity:
        shortlist, of_entities = _entity_inputs(scores, scores.pairs + weight * first.mean(axis=0))
        second = first.copy()
        second[:, shortlist] += linear("entity", of_entities)
        for piece, x in _pieces(of_entities, is_train):
            pairs = among = shortlist[piece]
            if not is_train and len(i) > _ROWS_SCORED_AT_ONCE:  # the first pass kept one piece
                again, among = graph.rows("pair", pairs), np.arange(len(pairs))
                for network in networks.values():
                    network.read_pairs(again, j[pairs], i[pairs])
            for name, network in networks.items():
                add(second, name, pairs, i[pairs], network.rescore(x, among))
    scores.pairs += weight * second.mean(axis=0)
    terms = FeatureTerms(model, graph, shortlist, of_entities)
    scores.terms.append(terms)
    if is_train:
        pairs, own = weight * (second - second.mean(axis=0)), weight * (roots - roots.mean(axis=0))
        firsts = weight * (first - second.mean(axis=0))
        scores.deviations = list(map(Member, pairs, own, firsts))
    return scores, partial(_backward, model, networks, terms)


def _backward(
    model: Scorer, networks: dict[str, Network], terms: FeatureTerms, gradient: Gradient
) -> None:
    graph, of_entities = terms.graph, terms.entity_inputs
    inputs = graph.inputs | ({} if of_entities is None else {"entity": of_entities})
    # Chosen mentions teach only their own network, so that they cost the others no accuracy.
    chosen, i = graph.mentions.chosen, graph.i
    is_shared = ~chosen if networks else np.ones(len(chosen), dtype=bool)

    def gradients(members: Sequence[Member], taught: Bools) -> tuple[Floats, Floats, Floats]:
        weights = taught * np.float32(model.attrs["weight"])
        pairs = sum(d.pairs for d in members) * weights[i]
        first = sum(d.first_pass for d in members) * weights[i]
        return sum(d.roots for d in members) * weights, pairs + first, pairs[terms.shortlist]

    if is_shared.any():
        d_roots, d_pairs, d_rescores = gradients(gradient.members, is_shared)
        by_group = {
            "mention": d_roots,
            "pair": d_pairs,
            "conjunction": d_pairs,
            "entity": d_rescores,
        }
        for group, x in inputs.items():
            model.inc_grad(f"linear_{group}", x.T @ by_group[group])
    for name, network in networks.items():
        members = gradient.members if name == GIVEN else [gradient.members[int(name)]]
        taught = chosen if name == GIVEN else is_shared
        if taught.any():
            dense, sums = network.backward(*gradients(members, taught))
            for group, x in network.inputs.items():
                if group == "mention":
                    add_row_gradient(model, f"embed_mention/{name}", x, sums[group])
                else:
                    dense[f"embed_{group}"] = x.T @ sums[group]
            for layer, of_layer in dense.items():
                model.inc_grad(f"{layer}/{name}", of_layer)  # type: ignore[arg-type]


def _entity_inputs(scores: Scores, first_pass: Floats) -> tuple[Ints, csr_array]:
    """The likelier pairs, and the features of their entities."""
    graph, best = scores.graph, scores.roots.copy()
    np.maximum.at(best, graph.i, first_pass)
    shortlist = np.flatnonzero(first_pass > best[graph.i] - SHORTLIST_MARGIN)
    antecedents = best_antecedents(graph.i, graph.j, first_pass, scores.roots)
    return shortlist, graph.space.entity_inputs(graph, antecedents, shortlist)


def _slices(n_rows: int, whole: bool, size: int) -> list[slice]:
    if whole or n_rows <= size:
        return [ALL]
    return [slice(first, first + size) for first in range(0, n_rows, size)]


def _pieces(x: csr_array, whole: bool) -> Iterator[tuple[slice, csr_array]]:
    for piece in _slices(x.shape[0], whole, _ROWS_SCORED_AT_ONCE):
        yield piece, x if piece is ALL else x[piece]
