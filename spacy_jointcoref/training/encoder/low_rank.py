"""A large transformer's upper layers in torch, with low-rank changes to their frozen weights."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from ...arrays import Floats, Ints
from ...model.encoder.pretrained import MAPS, NORM_EPSILON, Pretrained
from ...model.encoder.settings import EncoderSettings
from ...model.encoder.transformer import Transformer, quantised
from ...model.encoder.windows import Window
from .integer_maps import IntegerMap
from .layers import Attention, Dropout, Tensor, best_device, fastest_dtype

_DROPOUT = 0.1


class LowRankLayers:
    learn_rate = 8e-4

    def __init__(self, pretrained: Pretrained, settings: EncoderSettings, cache: Path) -> None:
        """`cache` keeps the frozen layers' output."""
        self._pretrained, self._settings, self._cache = pretrained, settings, cache
        self.device, self._heads = best_device(), pretrained.heads
        self.dtype = torch.float32 if self.device == "cpu" else fastest_dtype(self.device)
        self.ranges: dict[str, Floats] = {}
        self._layers = range(settings.layers - settings.trained_layers, settings.layers)
        self._frozen = {
            name: torch.tensor(weight).to(self.device, self.dtype).contiguous()
            for name, weight in pretrained.weights.items()
            if name.split("/")[0] in map(str, self._layers)
        }
        self._drop = Dropout(_DROPOUT, self.device, self.dtype)
        self._integer_maps: dict[str, IntegerMap] = {}
        cache.mkdir(parents=True, exist_ok=True)

    def initial(self) -> dict[str, Tensor]:
        weights = {}
        for name in (f"{layer}/{name}" for layer in self._layers for name in MAPS):
            inputs, outputs = self._frozen[f"{name}/weight"].shape
            rank = self._settings.rank * (2 if name.endswith("attention") else 1)
            weights[f"{name}/down"] = inputs**-0.5 * torch.randn(inputs, rank)
            weights[f"{name}/up"] = torch.zeros(rank, outputs)
        return weights

    def prepare(self, windows: Iterable[Window]) -> None:
        """The frozen layers run as for users, so that the others learn to bear their rounding."""
        if len(self.ranges) < len(MAPS) * self._settings.layers:
            exact = Transformer(self._pretrained.weights, self._heads, self._settings.layers)
            for window in windows:
                for name, sizes in exact.input_ranges(window.pieces).items():
                    largest = np.maximum(self.ranges.get(name, 0), sizes)
                    self.ranges[name] = largest.astype(np.float16)
        weights, threads = quantised(self._pretrained.weights, self.ranges), torch.get_num_threads()
        self._lower_layers = Transformer(weights, self._heads, self._layers[0], threads=threads)
        if self.device == "cpu":
            names = (f"{layer}/{name}" for layer in self._layers for name in MAPS)
            self._integer_maps = {name: IntegerMap(weights, name) for name in names}

    def _lower(self, window: Window) -> Tensor:
        file = self._cache / f"{hashlib.sha1(window.pieces.tobytes()).hexdigest()}.npy"
        if not file.exists():
            vectors, _ = self._lower_layers(window, window.pieces[:0])
            np.save(partial := file.with_name("partial.npy"), vectors.astype(np.float16))
            partial.replace(file)
        return torch.from_numpy(np.load(file)).to(self.device)

    def __call__(
        self, windows: Sequence[Window], learned: Mapping[str, Tensor], watched: Ints
    ) -> tuple[Tensor, Tensor, Tensor]:
        x = torch.cat(list(map(self._lower, windows))).to(self.dtype)
        attend, seen = Attention(windows, self.device, self.dtype), []
        x = functional.pad(x, (0, 0, 0, attend.padding))
        for n in self._layers:
            parts = self._map(x, f"{n}/attention", learned).view(len(x), 3, self._heads, -1)
            seen.append(parts[watched, :2].float())
            x = self._add_and_norm(x, attend(parts), f"{n}/mix", learned)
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
