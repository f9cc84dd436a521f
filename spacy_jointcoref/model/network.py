"""One small network over the features, with its gradient.

No layer has a bias, so that each score is exactly the sum of its features' contributions.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints

_ROOT, _AS_ANTECEDENT = range(2)
# Of the dropout rate on the mentions' hidden layer, the share that applies to each input.
_INPUT_DROPOUT = {"mention": 0.5, "pair": 0.25, "entity": 0.25}


def layer_shapes(rows: Mapping[str, int], width: int) -> dict[str, tuple[int, ...]]:
    of_vectors = {"embed_vector": (rows["vector"], 2 * width)} if rows["vector"] else {}
    return of_vectors | {
        "embed_mention": (rows["mention"], 2 * width),
        "embed_pair": (rows["pair"], width),
        "embed_entity": (rows["entity"], width),
        "to_anaphor": (2 * width, width),
        "to_antecedent": (2 * width, width),
        "to_own_scores": (2 * width, 2),
        "hidden": (width, width),
        "to_score": (width,),
        "to_entity": (width, width),
        "to_rescore": (width,),
    }


class Network:
    """One run: on mentions, then `score` on pairs, then perhaps `rescore` on some of those."""

    def __init__(
        self,
        weights: Mapping[str, Floats],
        mentions: Iterable[tuple[slice, csr_array]],
        n: int,
        vectors: Floats | None = None,
        dropout: float = 0.0,
    ) -> None:
        """The `n` mentions come in pieces. `backward` needs them in one."""
        self.w, self._dropout = weights, dropout
        # Drawn from numpy's global state, which spaCy seeds.
        self._random = np.random.default_rng(np.random.randint(1 << 31)) if dropout else None
        self.inputs: dict[str, Any] = {}
        layers = [weights[name] for name in ("to_anaphor", "to_antecedent", "to_own_scores")]
        projections = [np.empty((n, layer.shape[1]), dtype=layer.dtype) for layer in layers]
        for piece, x in mentions:
            self._mention = self._embed("mention", x)
            if vectors is not None:
                self.inputs["vector"] = vectors[piece]
                self._mention += vectors[piece] @ weights["embed_vector"]
            _relu(self._mention)
            self._kept = self._mask(self._mention.shape, dropout)
            self._mention *= self._kept
            for layer, projection in zip(layers, projections, strict=True):
                np.matmul(self._mention, layer, out=projection[piece])
        self._as_anaphor, self._as_antecedent, self._own_scores = projections
        self.roots: Floats = self._own_scores[:, _ROOT]

    def read_pairs(self, pairs: csr_array, j: Ints, i: Ints) -> None:
        self._j, self._i = j, i
        self._pair = self._embed("pair", pairs)
        self._pair += self._as_anaphor[i]
        self._pair += self._as_antecedent[j]
        _relu(self._pair)

    def score(self, pairs: csr_array, j: Ints, i: Ints) -> Floats:
        self.read_pairs(pairs, j, i)
        self._hidden = _relu(self._pair @ self.w["hidden"])
        # The antecedent's own score says how likely it is to be a mention at all.
        return self._hidden @ self.w["to_score"] + self._own_scores[j, _AS_ANTECEDENT]

    def rescore(self, entities: csr_array, shortlist: Ints) -> Floats:
        """What their entities add to the scores of some of the pairs last read."""
        self._shortlist = shortlist
        from_pair = self._pair[shortlist] @ self.w["to_entity"]
        self._entity = _relu(self._embed("entity", entities) + from_pair)
        return self._entity @ self.w["to_rescore"]

    def backward(
        self, d_roots: Floats, d_scores: Floats, d_rescores: Floats
    ) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """The gradients of the dense layers, and by input those of its rows' summed embeddings."""
        w, n = self.w, len(d_roots)
        d_hidden = np.outer(d_scores, w["to_score"])
        d_hidden *= self._hidden > 0
        dense = {"to_score": d_scores @ self._hidden, "hidden": self._pair.T @ d_hidden}
        sums = {"pair": d_hidden @ w["hidden"].T}
        if "entity" in self.inputs:
            sums["entity"] = np.outer(d_rescores, w["to_rescore"]) * (self._entity > 0)
            dense["to_rescore"] = d_rescores @ self._entity
            dense["to_entity"] = self._pair[self._shortlist].T @ sums["entity"]
            sums["pair"][self._shortlist] += sums["entity"] @ w["to_entity"].T
        sums["pair"] *= self._pair > 0
        d_own_scores = np.column_stack((d_roots, np.bincount(self._j, d_scores, n)))
        sums["mention"] = np.zeros_like(self._mention)
        for name, d_projection in (
            ("to_own_scores", d_own_scores.astype(np.float32)),
            ("to_anaphor", _sum_by(self._i, sums["pair"], n)),
            ("to_antecedent", _sum_by(self._j, sums["pair"], n)),
        ):
            dense[name] = self._mention.T @ d_projection
            sums["mention"] += d_projection @ w[name].T
        sums["mention"] *= (self._mention > 0) * self._kept
        sums["vector"] = sums["mention"]
        return dense, sums

    def _embed(self, group: str, x: csr_array) -> Floats:
        if self._dropout:
            thinned = self._mask(x.data.shape, self._dropout * _INPUT_DROPOUT[group])
            x = csr_array((thinned, x.indices, x.indptr), shape=x.shape)
        self.inputs[group] = x
        return x @ self.w[f"embed_{group}"]

    def _mask(self, shape: tuple[int, ...], rate: float) -> Floats | np.float32:
        if self._random is None:
            return np.float32(1)
        return (self._random.random(shape, dtype=np.float32) >= rate) * np.float32(1 / (1 - rate))


def _relu(values: Floats) -> Floats:
    return np.maximum(values, 0, out=values)


def _sum_by(owners: Ints, rows: Floats, n_owners: int) -> Floats:
    ones, starts = np.ones(len(owners), dtype=np.float32), np.arange(len(owners) + 1)
    return csr_array((ones, owners, starts), shape=(len(owners), n_owners)).T @ rows
