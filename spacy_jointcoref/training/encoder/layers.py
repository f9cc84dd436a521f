"""The transformer's upper layers in torch, with low-rank changes to their frozen weights."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch.nn import functional

from ...model.encoder.graph import NORM_EPSILON
from ...model.encoder.pretrained import MAPS, Pretrained
from ...model.encoder.settings import EncoderSettings
from .integer_maps import IntegerMap

Tensor = Any
_DROPOUT = 0.1
# Rows are padded to a multiple of this, since the CPU's kernels are compiled anew for each shape.
_ROW_MULTIPLE = 32


def trained_layers(settings: EncoderSettings) -> range:
    return range(settings.layers - settings.trained_layers, settings.layers)


def low_rank_shapes(
    pretrained: Pretrained, settings: EncoderSettings
) -> dict[str, tuple[int, ...]]:
    shapes: dict[str, tuple[int, ...]] = {}
    for layer in trained_layers(settings):
        for name in MAPS:
            inputs, outputs = pretrained.weights[f"{layer}/{name}/weight"].shape
            rank = settings.rank * (2 if name == "attention" else 1)
            shapes |= {
                f"{layer}/{name}/down": (inputs, rank),
                f"{layer}/{name}/up": (rank, outputs),
            }
    return shapes


class Dropout:
    """Takes its masks from one stock, since drawing them is slow on a CPU."""

    def __init__(self, rate: float, device: str, dtype: Any) -> None:
        self._stock = ((torch.rand(1 << 22) >= rate) / (1 - rate)).to(device, dtype)

    def __call__(self, x: Tensor) -> Tensor:
        if 2 * x.numel() > len(self._stock):
            self._stock = self._stock.repeat(1 + 2 * x.numel() // len(self._stock))
        first = int(torch.randint(len(self._stock) - x.numel(), ()))
        return x * self._stock[first : first + x.numel()].view(x.shape)


class UpperLayers:
    def __init__(self, pretrained: Pretrained, settings: EncoderSettings, device: str) -> None:
        self.dtype = torch.bfloat16 if _has_fast_bfloat16(device) else torch.float32
        self._layers, self._heads = trained_layers(settings), pretrained.heads
        self._frozen = {
            name: torch.tensor(weight).to(device, self.dtype).contiguous()
            for name, weight in pretrained.weights.items()
            if name.split("/")[0] in map(str, self._layers)
        }
        self._drop = Dropout(_DROPOUT, device, self.dtype)
        self._wants_integers = device == "cpu" and self.dtype == torch.float32
        self._integer_maps: dict[str, IntegerMap] = {}

    def use_where_faster(self, quantised: Mapping[str, Any]) -> None:
        if self._wants_integers:
            names = (f"{layer}/{name}" for layer in self._layers for name in MAPS)
            self._integer_maps = {name: IntegerMap(quantised, name) for name in names}

    def __call__(
        self, windows: Sequence[Tensor], learned: Mapping[str, Tensor], watched: Any
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The vectors of all the windows' pieces, and the watched ones' queries and keys."""
        x = torch.cat(list(windows)).to(self.dtype)
        padding = -len(x) % _ROW_MULTIPLE
        lengths = [*map(len, windows), padding]
        x = functional.pad(x, (0, 0, 0, padding))
        seen = []
        for n in self._layers:
            parts = self._map(x, f"{n}/attention", learned).view(len(x), 3, self._heads, -1)
            seen.append(parts[watched, :2].float())
            *own, _ = parts.split(lengths)
            read = torch.cat([*map(_attend, own), x.new_zeros(padding, x.shape[1])])
            x = self._add_and_norm(x, read, f"{n}/mix", learned)
            wide = functional.gelu(self._map(x, f"{n}/expand", learned))
            x = self._add_and_norm(x, wide, f"{n}/shrink", learned)
        queries, keys = torch.cat(seen, dim=2).permute(1, 2, 0, 3)
        return x.float(), queries, keys

    def _map(self, x: Tensor, name: str, learned: Mapping[str, Tensor]) -> Tensor:
        down, up = (learned[f"{name}/{part}"].to(self.dtype) for part in ("down", "up"))
        if self._integer_maps:
            frozen = self._integer_maps[name](x)
        else:
            frozen = torch.addmm(self._frozen[f"{name}/bias"], x, self._frozen[f"{name}/weight"])
        return frozen.addmm_(x @ down, up)

    def _add_and_norm(
        self, x: Tensor, inner: Tensor, name: str, learned: Mapping[str, Tensor]
    ) -> Tensor:
        x = x + self._drop(self._map(inner, name, learned))
        weight, bias = (self._frozen[f"{name}_norm/{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, x.shape[1:], weight, bias, eps=NORM_EPSILON)


def _attend(parts: Tensor) -> Tensor:
    """Plain products, which on a CPU are twice as fast as torch's fused attention."""
    n, padding = len(parts), -len(parts) % _ROW_MULTIPLE
    queries, keys, values = functional.pad(parts.permute(1, 2, 0, 3), (0, 0, 0, padding))
    mask = functional.pad(parts.new_zeros(n), (0, padding), value=-1e4)
    logits = torch.baddbmm(mask, queries, keys.transpose(1, 2), alpha=parts.shape[-1] ** -0.5)
    return (logits.softmax(dim=-1) @ values)[:, :n].transpose(0, 1).flatten(1)


def _has_fast_bfloat16(device: str) -> bool:
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())
