"""The Thinc model: a linear score, a small network beside it, and a second pass on entities.

No layer has a bias, so each score is exactly the sum of its features' contributions.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from thinc.api import Model

from .arrays import Floats, Ints
from .decoders.best_first import best_antecedents
from .features.space import GROUPS, FeatureSet, FeatureSpace, Graph

# A pair further than this below its anaphor's best choice keeps its first score.
SHORTLIST_MARGIN = 5.0
ROOT, AS_ANTECEDENT, IS_MENTION = range(3)
_N_OUTPUTS = 3 + 11
_LAYERS = (
    "embed_mention", "embed_pair", "embed_entity", "to_anaphor", "to_antecedent", "to_outputs",
    "hidden", "to_score", "to_entity", "to_rescore",
)  # fmt: skip

Scorer = Model[Graph, "Scores"]


@dataclass
class Scores:
    """Also the shape of a loss's gradient."""

    pairs: Floats
    roots: Floats
    first_pass: Floats
    """The pairs' scores before entities are seen."""
    mentions: Floats
    """Auxiliary outputs, from `IS_MENTION` on."""
    shortlist: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    entity_inputs: csr_array | None = None


def build_scorer(features: FeatureSet, width: int) -> Scorer:
    """With a width of 0 the model is linear."""
    names = [f"linear_{group}" for group in GROUPS] + (list(_LAYERS) if width else [])
    return Model(
        "joint_coref_scorer",
        _forward,
        init=_init,
        params=dict.fromkeys(names),
        attrs={"space": FeatureSpace(features), "width": width, "dropout_rate": 0.0},
    )


def shapes(model: Scorer, space: FeatureSpace) -> dict[str, tuple[int, ...]]:
    rows = {name: len(group) for name, group in space.groups.items()}
    width = model.attrs["width"]
    every = {f"linear_{group}": (rows[group],) for group in GROUPS} | {
        "embed_mention": (rows["mention"], 2 * width),
        "embed_pair": (rows["pair"], width),
        "embed_entity": (rows["entity"], width),
        "to_anaphor": (2 * width, width),
        "to_antecedent": (2 * width, width),
        "to_outputs": (2 * width, _N_OUTPUTS),
        "hidden": (width, width),
        "to_score": (width,),
        "to_entity": (width, width),
        "to_rescore": (width,),
    }
    return {name: every[name] for name in model.param_names}


def _init(model: Scorer, X: Any = None, Y: Any = None) -> None:
    for name, shape in shapes(model, model.attrs["space"]).items():
        if name.startswith("linear"):
            scale = 0.0
        else:
            scale = KNOBS["emb_init"] if name.startswith("embed") else shape[0] ** -0.5
        model.set_param(name, (scale * np.random.standard_normal(shape)).astype(np.float32))


KNOBS = dict(emb_init=0.03, in_drop=0.5, m_drop=1.0, lin=1.0, p_drop=0.25)


class Pass:
    """One run of the network over some inputs, keeping what its gradient needs."""

    def __init__(
        self, model: Scorer, inputs: dict[str, csr_array], j: Ints, i: Ints, dropout: float = 0.0
    ) -> None:
        self.w: dict[str, Floats] = {name: model.get_param(name) for name in model.param_names}
        self.is_deep = bool(model.attrs["width"])
        self.j, self.i, self.dropout = j, i, dropout
        self.random = np.random.default_rng(np.random.randint(1 << 31)) if dropout else None
        self.x = dict(inputs)
        w, x = self.w, self.x
        x["mention"] = self._thin(x["mention"], dropout * KNOBS["in_drop"])
        x["pair"] = self._thin(x["pair"], dropout * KNOBS["p_drop"])
        self.outputs = np.zeros((x["mention"].shape[0], _N_OUTPUTS), dtype=np.float32)
        self.scores = KNOBS["lin"] * (
            x["pair"] @ w["linear_pair"] + x["conjunction"] @ w["linear_conjunction"]
        )
        if self.is_deep:
            self.mention = _relu(x["mention"] @ w["embed_mention"])
            self.kept = self._mask(self.mention.shape, dropout * KNOBS["m_drop"])
            self.mention *= self.kept
            self.outputs = self.mention @ w["to_outputs"]
            self.pair = x["pair"] @ w["embed_pair"]
            self.pair += (self.mention @ w["to_anaphor"])[i]
            self.pair += (self.mention @ w["to_antecedent"])[j]
            self.hidden = _relu(_relu(self.pair) @ w["hidden"])
            self.scores += self.hidden @ w["to_score"] + self.outputs[j, AS_ANTECEDENT]
        self.roots = self.outputs[:, ROOT] + KNOBS["lin"] * (x["mention"] @ w["linear_mention"])
        self.shortlist = np.empty(0, dtype=np.int64)

    def rescore(self, shortlist: Ints, inputs: csr_array) -> Floats:
        self.shortlist, self.x["entity"] = (
            shortlist,
            self._thin(inputs, self.dropout * KNOBS["p_drop"]),
        )
        w, x = self.w, self.x["entity"]
        change = KNOBS["lin"] * (x @ w["linear_entity"])
        if self.is_deep:
            self.entity = _relu(x @ w["embed_entity"] + self.pair[shortlist] @ w["to_entity"])
            change += self.entity @ w["to_rescore"]
        scores = self.scores.copy()
        scores[shortlist] += change
        return scores

    def zero_gradient(self) -> Scores:
        return Scores(*map(np.zeros_like, (self.scores, self.roots, self.scores, self.outputs)))

    def backward(self, d: Scores) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """The gradients of the dense layers, and those of the sums of the sparse ones' rows."""
        w, d_scores, d_change = self.w, d.pairs + d.first_pass, d.pairs[self.shortlist]
        lin = KNOBS["lin"]
        sums = {
            "linear_mention": lin * d.roots,
            "linear_pair": lin * d_scores,
            "linear_conjunction": lin * d_scores,
        }
        if "entity" in self.x:
            sums["linear_entity"] = lin * d_change
        if not self.is_deep:
            return {}, sums
        d_hidden = np.outer(d_scores, w["to_score"])
        d_hidden *= self.hidden > 0
        dense = {"to_score": d_scores @ self.hidden, "hidden": self.pair.T @ d_hidden}
        d_pair = d_hidden @ w["hidden"].T
        if "entity" in self.x:
            sums["embed_entity"] = d_entity = np.outer(d_change, w["to_rescore"]) * (
                self.entity > 0
            )
            dense["to_rescore"] = d_change @ self.entity
            dense["to_entity"] = self.pair[self.shortlist].T @ d_entity
            d_pair[self.shortlist] += d_entity @ w["to_entity"].T
        d_pair *= self.pair > 0
        d_outputs = d.mentions.copy()
        d_outputs[:, ROOT] = d.roots
        d_outputs[:, AS_ANTECEDENT] = np.bincount(self.j, d_scores, len(d.roots))
        d_mention = np.zeros_like(self.mention)
        for name, d_projection in (
            ("to_outputs", d_outputs),
            ("to_anaphor", _sum_by(self.i, d_pair, len(d.roots))),
            ("to_antecedent", _sum_by(self.j, d_pair, len(d.roots))),
        ):
            dense[name] = self.mention.T @ d_projection
            d_mention += d_projection @ w[name].T
        d_mention *= (self.mention > 0) * self.kept
        return dense, sums | {"embed_pair": d_pair, "embed_mention": d_mention}

    def _mask(self, shape: tuple[int, ...], rate: float) -> Floats | np.float32:
        if self.random is None or not rate:
            return np.float32(1)
        return (self.random.random(shape, dtype=np.float32) >= rate) * np.float32(1 / (1 - rate))

    def _thin(self, x: csr_array, rate: float) -> csr_array:
        if not rate:
            return x
        return csr_array((self._mask(x.data.shape, rate), x.indices, x.indptr), shape=x.shape)


def _forward(
    model: Scorer, graph: Graph, is_train: bool
) -> tuple[Scores, Callable[[Scores], None]]:
    j, i, space = graph.j, graph.i, model.attrs["space"]
    run = Pass(model, graph.inputs, j, i, model.attrs["dropout_rate"] if is_train else 0.0)
    scores = Scores(run.scores, run.roots, run.scores, run.outputs)
    if space.features.entity:
        best = run.roots.copy()
        np.maximum.at(best, i, run.scores)
        scores.shortlist = np.flatnonzero(run.scores > best[i] - SHORTLIST_MARGIN)
        antecedents = best_antecedents(i, j, run.scores, run.roots)
        scores.entity_inputs = space.entity_inputs(graph, antecedents, scores.shortlist)
        scores.pairs = run.rescore(scores.shortlist, scores.entity_inputs)

    def backprop(d_scores: Scores) -> None:
        dense, sums = run.backward(d_scores)
        for name, gradient in dense.items():
            model.inc_grad(name, gradient)
        for name, gradient in sums.items():
            model.inc_grad(name, run.x[name.partition("_")[2]].T @ gradient)

    return scores, backprop


def _relu(values: Floats) -> Floats:
    return np.maximum(values, 0, out=values)


def _sum_by(owners: Ints, rows: Floats, n_owners: int) -> Floats:
    ones, starts = np.ones(len(owners), dtype=np.float32), np.arange(len(owners) + 1)
    return csr_array((ones, owners, starts), shape=(len(owners), n_owners)).T @ rows
