"""Frozen linear maps in 8-bit integers, which on a CPU train faster than floats do."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from ...arrays import Floats, Ints
from ...model.encoder.graph import FUSED, TransformerGraph
from ...model.encoder.transformer import session_of

Tensor = Any


class IntegerMap:
    def __init__(self, quantised: Mapping[str, Any], name: str) -> None:
        weight, scale = quantised[f"{name}/weight"], quantised[f"{name}/scale"]
        input_scale = quantised[f"{name}/input_scale"]
        self.forward = _Product(weight, input_scale, scale, quantised[f"{name}/bias"])
        self.backward = _Product(weight.T, scale, input_scale, np.zeros_like(input_scale))

    def __call__(self, x: Tensor) -> Tensor:
        return _Mapped.apply(x, self)


class _Product:
    def __init__(self, weight: Ints, before: Floats, after: Floats, bias: Floats) -> None:
        graph, self.before = TransformerGraph({}, integers=True), torch.tensor(before)
        constants = map(graph.constant, ("weight", "scale"), (weight, after))
        inputs = ["embedded", *constants, "", graph.constant("bias", bias)]
        graph.output(graph.node("DynamicQuantizeMatMul", inputs, "product", domain=FUSED))
        self._session = session_of(graph, torch.get_num_threads())

    def __call__(self, x: Tensor) -> Tensor:
        inputs = {"embedded": x.numpy(), "watched": np.zeros(0, np.int64)}
        return torch.from_numpy(self._session.run(None, inputs)[0])


class _Mapped(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, own: IntegerMap) -> Tensor:
        ctx.product = own.backward
        return own.forward(x.detach() * own.forward.before)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        gradient = gradient * ctx.product.before
        # A few words have most of the gradient, and would use up the integers' range.
        sizes = gradient.abs().amax(dim=1, keepdim=True).clamp_(min=1e-30)
        return ctx.product(gradient.div_(sizes)).mul_(sizes), None
