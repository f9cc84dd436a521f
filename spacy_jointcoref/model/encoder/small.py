"""Runs a small transformer in numpy. Its weights are stored as 8-bit integers, in the package."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from .pretrained import MAPS, NORM_EPSILON
from .windows import Window

# Keeps the exponentials finite, for less than it costs to subtract each row's largest.
_LARGEST_LOGIT = 60.0


class SmallTransformer:
    """BERT's layers, with SiLU for GELU. Each window runs alone, so no other changes it."""

    def __init__(self, arrays: Mapping[str, Any], layers: int, watched_layers: int) -> None:
        self.heads, self._layers, self._watched = int(arrays["heads"]), layers, watched_layers
        self._w = dict(arrays)
        for stem in (f"{layer}/{name}" for layer in range(layers) for name in MAPS):
            self._w[f"{stem}/weight"] = arrays[f"{stem}/weight"] * arrays[f"{stem}/scale"]

    def __call__(self, window: Window, watched: Ints) -> tuple[Floats, list[Floats]]:
        """Each piece's vector; and by layer, the watched pieces' queries, keys and values."""
        w, pieces, seen = self._w, window.pieces, []
        x = w["words"][pieces] * w["words/scale"][pieces, None] + w["positions"][: len(pieces)]
        x = self._norm(x + w["shapes"][window.shapes], "input_norm")
        for n in range(self._layers):
            parts = self._map(x, f"{n}/attention")
            seen.append(parts[watched])
            x += self._map(self._attend(parts), f"{n}/mix")
            x = self._norm(x, f"{n}/mix_norm")
            x += self._map(_silu(self._map(x, f"{n}/expand")), f"{n}/shrink")
            x = self._norm(x, f"{n}/shrink_norm")
        return x, seen[-self._watched :]

    def _attend(self, parts: Floats) -> Floats:
        queries, keys, values = parts.reshape(len(parts), 3, self.heads, -1).transpose(1, 2, 0, 3)
        queries, ones = queries * queries.shape[-1] ** -0.5, np.ones(len(parts), np.float32)
        read = np.empty((len(parts), self.heads, values.shape[-1]), np.float32)
        # One head at a time, so that its table stays in the processor's cache.
        for head in range(self.heads):
            shares = queries[head] @ keys[head].T
            np.exp(shares.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT, out=shares), out=shares)
            np.divide(shares @ values[head], (shares @ ones)[:, None], out=read[:, head])
        return read.reshape(len(parts), -1)

    def _map(self, x: Floats, name: str) -> Floats:
        y = x @ self._w[f"{name}/weight"]
        y += self._w[f"{name}/bias"]
        return y

    def _norm(self, x: Floats, name: str) -> Floats:
        x -= x.mean(axis=1, keepdims=True)
        x *= (np.einsum("ij,ij->i", x, x) / x.shape[1] + NORM_EPSILON)[:, None] ** -0.5
        x *= self._w[f"{name}/weight"]
        x += self._w[f"{name}/bias"]
        return x


def _silu(x: Floats) -> Floats:
    below = np.negative(x)
    with np.errstate(over="ignore"):
        np.exp(below, out=below)
    below += 1
    x /= below
    return x
