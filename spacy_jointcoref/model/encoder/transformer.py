"""Runs the transformer's layers in ONNX Runtime, with their weights as 8-bit integers."""

import ctypes
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakSet

import numpy as np

from ...arrays import Floats, Ints
from ...errors import CorefError
from .extras import library
from .graph import TransformerGraph
from .pretrained import MAPS
from .settings import CPU
from .windows import Window

# How much of the inputs' unevenness is moved into the weights. 0.75 gave the least error.
_SMOOTHING = 0.75
# With larger weights, sums of products overflow on x86 processors without VNNI.
_LARGEST_WEIGHT = 64
_SESSIONS: WeakSet[Any] = WeakSet()


def _abandon_sessions() -> None:
    """A forked child must never free its parent's session: it would wait for threads it lacks."""
    for session in _SESSIONS:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_sessions)


def quantised(weights: Mapping[str, Floats], learned: Mapping[str, Floats]) -> dict[str, Any]:
    """The pretrained weights with the learned low-rank changes merged in, rounded to integers.

    A few inputs of each map are far larger than the rest, and would use up the integers' range.
    So each input is divided by a factor from its learned `range`, and its weights multiplied by it.
    """
    arrays = dict(weights)
    arrays["words"], arrays["words/scale"] = rounded(weights["words"], 1, 127)
    for name in weights:
        stem, _, part = name.rpartition("/")
        if part == "weight" and stem.endswith(MAPS):
            weight = weights[name]
            if f"{stem}/down" in learned:
                weight = weight + learned[f"{stem}/down"].astype(np.float64) @ learned[f"{stem}/up"]
            largest = np.maximum(np.abs(weight).max(axis=1), 1e-3)
            size = np.maximum(learned[f"{stem}/range"], 1, dtype=np.float32)
            factor = size**_SMOOTHING / largest ** (1 - _SMOOTHING)
            weight = weight * factor[:, None]
            arrays[name], arrays[f"{stem}/scale"] = rounded(weight, 0, _LARGEST_WEIGHT)
            arrays[f"{stem}/input_scale"] = (1 / factor).astype(np.float32)
    return arrays


def rounded(weight: Floats, axis: int, largest: int) -> tuple[Ints, Floats]:
    scale = np.maximum(np.abs(weight).max(axis=axis, keepdims=True), 1e-8) / largest
    whole = np.ascontiguousarray((weight / scale).round(), dtype=np.int8)
    return whole, scale.ravel().astype(np.float32)


@dataclass
class Transformer:
    """Takes quantised weights, or float ones. Each window runs alone, so no other changes it."""

    weights: Mapping[str, Any]
    heads: int
    layers: int
    watched_layers: int = 0
    """The last so many layers also give their queries and keys."""
    threads: int = 1
    providers: Sequence[Any] = (CPU,)
    _sessions: dict[int, Any] = field(default_factory=dict, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_sessions": {}}

    def __call__(self, window: Window, watched: Ints) -> tuple[Floats, list[Floats]]:
        """Each piece's vector; and by layer, the watched pieces' queries, keys and values."""
        names = [f"{n}/watched" for n in range(self.layers - self.watched_layers, self.layers)]
        last = f"{self.layers - 1}/shrink_norm"
        vectors, *attention = self._run([last, *names], window.pieces, watched)
        return vectors[0], [layer[0] for layer in attention]

    def input_ranges(self, pieces: Ints) -> dict[str, Floats]:
        """The largest size of each input of each map. Only float weights give these."""
        names = [f"{layer}/{name}/range" for layer in range(self.layers) for name in MAPS]
        return dict(zip(names, self._run(names, pieces, pieces[:0]), strict=True))

    def _run(self, outputs: list[str], pieces: Ints, watched: Ints) -> list[Floats]:
        words = self.weights["words"][pieces]
        if "words/scale" in self.weights:
            words = words * self.weights["words/scale"][pieces, None]
        embedded = words + self.weights["positions"][: len(pieces)]
        # A session's threads do not survive a fork.
        if os.getpid() not in self._sessions:
            self._sessions[os.getpid()] = self._session()
        inputs = {"embedded": embedded[None], "watched": watched.astype(np.int64)}
        return self._sessions[os.getpid()].run(outputs, inputs)

    def _session(self) -> Any:
        # Only the CPU has the integer kernel.
        graph = TransformerGraph(self.weights, integers=self.providers[0] == CPU)
        graph.add_layers(self.layers, self.watched_layers, self.heads)
        return session_of(graph, self.threads, self.providers)


def session_of(graph: TransformerGraph, threads: int, providers: Sequence[Any] = (CPU,)) -> Any:
    runtime = library("onnxruntime")
    if missing := set(providers) - set(available := runtime.get_available_providers()):
        raise CorefError(
            f"This ONNX Runtime has no provider {min(missing)!r}. Choose from "
            f"{', '.join(available)}, or install a build that has it, such as onnxruntime-gpu."
        )
    options = runtime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False
    _SESSIONS.add(session := runtime.InferenceSession(graph.serialised(), options, list(providers)))
    return session
