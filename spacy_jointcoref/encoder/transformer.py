"""Runs the transformer's layers in ONNX Runtime, with their weights as 8-bit integers."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..errors import CorefError
from .extras import library
from .pretrained import MAPS

CPU = "CPUExecutionProvider"
NORM_EPSILON = 1e-5
_FUSED = "com.microsoft"


def quantised(weights: Mapping[str, Floats], learned: Mapping[str, Floats]) -> dict[str, Any]:
    """The pretrained weights with the learned low-rank changes merged in, rounded to integers.

    A few inputs of each map are far larger than the rest, and would use up the integers' range.
    So each input is divided by a factor from its learned `range`, and its weights multiplied by it.
    """
    arrays = dict(weights)
    arrays["words"], arrays["words/scale"] = _rounded(weights["words"], axis=1)
    for name in weights:
        stem, _, part = name.rpartition("/")
        if part == "weight" and stem.endswith(MAPS):
            weight = weights[name]
            if f"{stem}/down" in learned:
                weight = weight + learned[f"{stem}/down"].astype(np.float64) @ learned[f"{stem}/up"]
            largest = np.maximum(np.abs(weight).max(axis=1), 1e-3)
            factor = np.sqrt(np.maximum(learned[f"{stem}/range"], 0.1, dtype=np.float32) / largest)
            arrays[name], arrays[f"{stem}/scale"] = _rounded(weight * factor[:, None], axis=0)
            arrays[f"{stem}/input_scale"] = (1 / factor).astype(np.float32)
    return arrays


def _rounded(weight: Floats, axis: int) -> tuple[Ints, Floats]:
    scale = np.maximum(np.abs(weight).max(axis=axis, keepdims=True), 1e-8) / 127
    rounded = np.ascontiguousarray((weight / scale).round(), dtype=np.int8)
    return rounded, scale.ravel().astype(np.float32)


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

    def __call__(self, pieces: Ints, watched: Ints) -> tuple[Floats, list[Floats]]:
        """Each piece's vector; and by layer, the watched pieces' queries, keys and values."""
        names = [f"{n}/watched" for n in range(self.layers - self.watched_layers, self.layers)]
        vectors, *attention = self._run([f"{self.layers - 1}/shrink_norm", *names], pieces, watched)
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
        runtime = library("onnxruntime")
        if missing := set(self.providers) - set(available := runtime.get_available_providers()):
            raise CorefError(
                f"This ONNX Runtime has no provider {min(missing)!r}. Choose from "
                f"{', '.join(available)}, or install a build that has it, such as onnxruntime-gpu."
            )
        options = runtime.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads = self.threads, 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # Keeps sums of products from overflowing on x86 processors without VNNI.
        options.add_session_config_entry("session.x64quantprecision", "1")
        options.enable_mem_pattern = False
        return runtime.InferenceSession(_Graph(self).serialised(), options, list(self.providers))


class _Graph:
    def __init__(self, transformer: Transformer) -> None:
        self._onnx, self._weights = library("onnx"), transformer.weights
        # Only the CPU has the integer kernel.
        self._integers = transformer.providers[0] == CPU
        self._model = self._onnx.helper.make_model(
            self._onnx.helper.make_graph([], "encoder", [], []),
            opset_imports=[self._onnx.helper.make_opsetid(*s) for s in (("", 17), (_FUSED, 1))],
            ir_version=8,
        )
        self._declare("input", "embedded", self._onnx.TensorProto.FLOAT)
        self._declare("input", "watched", self._onnx.TensorProto.INT64)
        inputs = ["embedded", *self._constants("input_norm", "weight", "bias")]
        x = self._node("LayerNormalization", inputs, "input_norm", epsilon=NORM_EPSILON)
        for layer in range(transformer.layers):
            x = self._layer(x, layer, transformer.heads)
            if layer >= transformer.layers - transformer.watched_layers:
                inputs = [f"{layer}/attention", "watched"]
                self._output(self._node("Gather", inputs, f"{layer}/watched", axis=1))
        self._output(x)

    def serialised(self) -> bytes:
        return self._model.SerializeToString()

    def _layer(self, x: str, n: int, heads: int) -> str:
        parts = [f"{n}/query", f"{n}/key", f"{n}/value"]
        self._node("Split", [self._map(x, f"{n}/attention")], *parts, axis=2)
        read = self._node("MultiHeadAttention", parts, f"{n}/read", domain=_FUSED, num_heads=heads)
        x = self._add_and_norm(x, self._map(read, f"{n}/mix"))
        wide = self._node("Gelu", [self._map(x, f"{n}/expand")], f"{n}/wide", domain=_FUSED)
        return self._add_and_norm(x, self._map(wide, f"{n}/shrink"))

    def _add_and_norm(self, x: str, change: str) -> str:
        name = f"{change}_norm"
        inputs = [change, x, *self._constants(name, "weight", "bias")]
        return self._node(
            "SkipLayerNormalization", inputs, name, domain=_FUSED, epsilon=NORM_EPSILON
        )

    def _map(self, x: str, name: str) -> str:
        weights, (bias,) = self._weights, self._constants(name, "bias")
        weight = weights[f"{name}/weight"]
        if weight.dtype != np.int8:
            size = self._node("Abs", [x], f"{name}/size")
            self._output(self._node("ReduceMax", [size], f"{name}/range", axes=[0, 1], keepdims=0))
        elif self._integers:
            x = self._node("Mul", [x, *self._constants(name, "input_scale")], f"{name}/input")
            inputs = [x, *self._constants(name, "weight", "scale"), "", bias]
            return self._node("DynamicQuantizeMatMul", inputs, name, domain=_FUSED)
        else:
            weight = weight * weights[f"{name}/scale"] * weights[f"{name}/input_scale"][:, None]
        inputs = [x, self._constant(f"{name}/weight", weight)]
        return self._node("Add", [self._node("MatMul", inputs, f"{name}/product"), bias], name)

    def _constants(self, stem: str, *parts: str) -> list[str]:
        return [self._constant(f"{stem}/{p}", self._weights[f"{stem}/{p}"]) for p in parts]

    def _constant(self, name: str, array: Any) -> str:
        self._model.graph.initializer.append(self._onnx.numpy_helper.from_array(array, name))
        return name

    def _node(self, operator: str, inputs: list[str], *outputs: str, **attributes: Any) -> str:
        node = self._onnx.helper.make_node(operator, inputs, outputs, **attributes)
        self._model.graph.node.append(node)
        return outputs[0]

    def _output(self, name: str) -> None:
        self._declare("output", name, self._onnx.TensorProto.FLOAT)

    def _declare(self, side: str, name: str, kind: int) -> None:
        value = self._onnx.helper.make_tensor_value_info(name, kind, None)
        getattr(self._model.graph, side).append(value)
