"""Writes the transformer's layers as an ONNX graph, from ONNX Runtime's fused operators."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .extras import library
from .pretrained import NORM_EPSILON

FUSED = "com.microsoft"


class TransformerGraph:
    def __init__(self, weights: Mapping[str, Any], integers: bool) -> None:
        """Without `integers`, quantised weights are turned back into floats."""
        self._onnx, self._weights, self._integers = library("onnx"), weights, integers
        self._model = self._onnx.helper.make_model(
            self._onnx.helper.make_graph([], "encoder", [], []),
            opset_imports=[self._onnx.helper.make_opsetid(*s) for s in (("", 17), (FUSED, 1))],
            ir_version=8,
        )
        self._declare("input", "embedded", self._onnx.TensorProto.FLOAT)
        self._declare("input", "watched", self._onnx.TensorProto.INT64)

    def add_layers(self, layers: int, watched_layers: int, heads: int) -> None:
        inputs = ["embedded", *self._constants("input_norm", "weight", "bias")]
        x = self.node("LayerNormalization", inputs, "input_norm", epsilon=NORM_EPSILON)
        for layer in range(layers):
            x = self._layer(x, layer, heads)
            if layer >= layers - watched_layers:
                inputs = [f"{layer}/attention", "watched"]
                self.output(self.node("Gather", inputs, f"{layer}/watched", axis=1))
        self.output(x)

    def serialised(self) -> bytes:
        return self._model.SerializeToString()

    def _layer(self, x: str, n: int, heads: int) -> str:
        parts = [f"{n}/query", f"{n}/key", f"{n}/value"]
        self.node("Split", [self._map(x, f"{n}/attention")], *parts, axis=2)
        read = self.node("MultiHeadAttention", parts, f"{n}/read", domain=FUSED, num_heads=heads)
        x = self._add_and_norm(x, self._map(read, f"{n}/mix"))
        wide = self.node("Gelu", [self._map(x, f"{n}/expand")], f"{n}/wide", domain=FUSED)
        return self._add_and_norm(x, self._map(wide, f"{n}/shrink"))

    def _add_and_norm(self, x: str, change: str) -> str:
        name = f"{change}_norm"
        inputs = [change, x, *self._constants(name, "weight", "bias")]
        return self.node("SkipLayerNormalization", inputs, name, domain=FUSED, epsilon=NORM_EPSILON)

    def _map(self, x: str, name: str) -> str:
        weights, (bias,) = self._weights, self._constants(name, "bias")
        weight = weights[f"{name}/weight"]
        if weight.dtype != np.int8:
            size = self.node("Abs", [x], f"{name}/size")
            self.output(self.node("ReduceMax", [size], f"{name}/range", axes=[0, 1], keepdims=0))
        elif self._integers:
            x = self.node("Mul", [x, *self._constants(name, "input_scale")], f"{name}/input")
            inputs = [x, *self._constants(name, "weight", "scale"), "", bias]
            return self.node("DynamicQuantizeMatMul", inputs, name, domain=FUSED)
        else:
            weight = weight * weights[f"{name}/scale"] * weights[f"{name}/input_scale"][:, None]
        inputs = [x, self.constant(f"{name}/weight", weight)]
        return self.node("Add", [self.node("MatMul", inputs, f"{name}/product"), bias], name)

    def _constants(self, stem: str, *parts: str) -> list[str]:
        return [self.constant(f"{stem}/{p}", self._weights[f"{stem}/{p}"]) for p in parts]

    def constant(self, name: str, array: Any) -> str:
        self._model.graph.initializer.append(self._onnx.numpy_helper.from_array(array, name))
        return name

    def node(self, operator: str, inputs: list[str], *outputs: str, **attributes: Any) -> str:
        node = self._onnx.helper.make_node(operator, inputs, outputs, **attributes)
        self._model.graph.node.append(node)
        return outputs[0]

    def output(self, name: str) -> None:
        self._declare("output", name, self._onnx.TensorProto.FLOAT)

    def _declare(self, side: str, name: str, kind: int) -> None:
        value = self._onnx.helper.make_tensor_value_info(name, kind, None)
        getattr(self._model.graph, side).append(value)
