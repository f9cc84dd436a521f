"""All the layers of a small transformer in torch, and how they start from a pretrained one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from spacy_jointcoref.arrays import Floats, Ints
from spacy_jointcoref.model.encoder.pieces import SHAPES
from spacy_jointcoref.model.encoder.pretrained import NORM_EPSILON, Pretrained
from spacy_jointcoref.model.encoder.settings import EncoderSettings
from spacy_jointcoref.model.encoder.windows import Window
from spacy_jointcoref.training.encoder.layers import (
    Attention,
    Dropout,
    Tensor,
    best_device,
    fastest_dtype,
)

# GELU(x) is nearly SiLU(1.702 x) / 1.702, and numpy has no error function.
_GELU_FACTOR = 1.702
_DROPOUT = 0.05


class StudentLayers:
    learn_rate = 2.5e-4

    def __init__(self, pretrained: Pretrained, settings: EncoderSettings) -> None:
        self.device, self._pretrained, self._settings = best_device(), pretrained, settings
        self.ranges: dict[str, Floats] = {}
        self._words = torch.tensor(pretrained.weights["words"], device=self.device)
        self._dtype = fastest_dtype(self.device)
        self._drop = Dropout(_DROPOUT, self.device, self._dtype)
        self.inner: dict[int, Tensor] | None = None
        """If it is a dict, each call leaves there the activations of the feed-forward layers."""

    def initial(self) -> dict[str, Tensor]:
        """The word table stays as it is, so that words which training lacks keep their places."""
        weights = {n: torch.tensor(x).contiguous() for n, x in self._pretrained.weights.items()}
        weights["shapes"] = torch.zeros(SHAPES, weights.pop("words").shape[1])
        for n in range(self._settings.layers):
            weights[f"{n}/expand/weight"] *= _GELU_FACTOR
            weights[f"{n}/expand/bias"] *= _GELU_FACTOR
            weights[f"{n}/shrink/weight"] /= _GELU_FACTOR
        return weights

    def prepare(self, windows: Iterable[Window]) -> None:
        """Nothing is measured."""

    def __call__(
        self, windows: Sequence[Window], learned: Mapping[str, Tensor], watched: Ints
    ) -> tuple[Tensor, Tensor, Tensor]:
        def mapped(x: Tensor, name: str) -> Tensor:
            factors = learned[f"{name}/bias"], x, learned[f"{name}/weight"]
            return torch.addmm(*(factor.to(self._dtype) for factor in factors))

        def normed(x: Tensor, name: str) -> Tensor:
            weight, bias = learned[f"{name}_norm/weight"], learned[f"{name}_norm/bias"]
            return functional.layer_norm(x, x.shape[1:], weight, bias, eps=NORM_EPSILON)

        lengths, seen = [len(window.pieces) for window in windows], []
        x = self._words[np.concatenate([window.pieces for window in windows])]
        x = x + learned["positions"][np.concatenate([np.arange(n) for n in lengths])]
        x = normed(x + learned["shapes"][np.concatenate([w.shapes for w in windows])], "input")
        attend = Attention(windows, self.device, self._dtype)
        x = functional.pad(x, (0, 0, 0, attend.padding))
        for n in range(self._settings.layers):
            parts = mapped(x, f"{n}/attention").view(len(x), 3, self._pretrained.heads, -1)
            seen.append(parts[watched, :2].float())
            x = normed(x + self._drop(mapped(attend(parts), f"{n}/mix")), f"{n}/mix")
            wide = functional.silu(mapped(x, f"{n}/expand"))
            if self.inner is not None:
                self.inner[n] = wide.float()
            x = normed(x + self._drop(mapped(wide, f"{n}/shrink")), f"{n}/shrink")
        queries, keys = torch.cat(seen[-self._settings.trained_layers :], dim=2).permute(1, 2, 0, 3)
        return x, queries, keys


def narrowed(
    layers: StudentLayers, weights: dict[str, Tensor], windows: Sequence[Window], width: int
) -> dict[str, Tensor]:
    """Keeps each feed-forward layer's most used units, and fits them to stand for the others."""
    layers.inner, weights = {}, dict(weights)
    layers(windows, weights, np.zeros(1, int))
    for n, units in layers.inner.items():
        shrink, centred = weights[f"{n}/shrink/weight"], units - units.mean(0)
        kept = (centred.norm(dim=0) * shrink.norm(dim=1)).argsort(descending=True)[:width]
        fitted = shrink[kept] + least_squares(
            centred[:, kept], centred @ shrink - centred[:, kept] @ shrink[kept]
        )
        lost = units.mean(0) @ shrink - units.mean(0)[kept] @ fitted
        weights[f"{n}/shrink/bias"] = weights[f"{n}/shrink/bias"] + lost
        weights[f"{n}/shrink/weight"] = fitted
        for name in (f"{n}/expand/weight", f"{n}/expand/bias"):
            weights[name] = weights[name][..., kept].contiguous()
    layers.inner = None
    return weights


def least_squares(inputs: Tensor, targets: Tensor) -> Any:
    products = (inputs.T @ inputs).double()
    products += 1e-3 * products.diagonal().mean() * torch.eye(len(products), device=inputs.device)
    return torch.linalg.solve(products, (inputs.T @ targets).double()).float().contiguous()


def head_of_teacher(
    teacher: Mapping[str, Floats], weights: Mapping[str, Tensor], own: Tensor, taught: Tensor
) -> dict[str, Tensor]:
    """`own` and `taught` are the two encoders' vectors of the same words."""
    to_teacher = least_squares(own, taught)
    head = {"teacher/map": to_teacher / taught.std(0), "teacher/spread": taught.std(0)}
    for name in weights.keys() & teacher.keys() - {"attention"}:
        weight = own.new_tensor(teacher[name])
        head[name] = weight if weight.shape == weights[name].shape else to_teacher @ weight
    return head
