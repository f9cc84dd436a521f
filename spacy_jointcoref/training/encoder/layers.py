"""What the trainer needs of a transformer's layers in torch."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

import torch
from torch.nn import functional

from ...arrays import Floats, Ints
from ...model.encoder.windows import Window

Tensor = Any
# Rows are padded to a multiple of this, since the CPU's kernels are compiled anew for each shape.
ROW_MULTIPLE = 32
_PIECES_A_GROUP = 128


class Layers(Protocol):
    device: str
    learn_rate: float
    ranges: dict[str, Floats]
    """What is measured before training, and kept with the weights."""

    def initial(self) -> dict[str, Tensor]:
        """The weights that are trained."""

    def prepare(self, windows: Iterable[Window]) -> None: ...

    def __call__(
        self, windows: Sequence[Window], learned: Mapping[str, Tensor], watched: Ints
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The vectors of all the windows' pieces, and the watched ones' queries and keys."""


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def fastest_dtype(device: str) -> Any:
    has_bfloat16 = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)
    if device == "cuda":
        has_bfloat16 = torch.cuda.is_bf16_supported
    return torch.bfloat16 if has_bfloat16() else torch.float32


class Attention:
    """Within each window, by plain products, which on a CPU beat torch's fused attention."""

    def __init__(self, windows: Sequence[Window], device: str, dtype: Any) -> None:
        groups: list[list[int]] = []
        for length in (len(window.pieces) for window in windows):
            if not groups or sum(groups[-1]) + length > _PIECES_A_GROUP:
                groups.append([])
            groups[-1].append(length)
        self._sizes, self._masks = list(map(sum, groups)), []
        self.padding = -sum(self._sizes) % ROW_MULTIPLE
        """So many empty rows follow the windows' pieces."""
        for lengths in groups:
            owner = torch.repeat_interleave(torch.tensor([*lengths, -sum(lengths) % ROW_MULTIPLE]))
            self._masks.append((-1e4 * (owner[:, None] != owner)).to(device, dtype))

    def __call__(self, parts: Tensor) -> Tensor:
        """`parts` is by piece; by query, key and value; and by head."""
        read = []
        for own, mask in zip(parts.split([*self._sizes, self.padding]), self._masks, strict=False):
            padded = functional.pad(own.permute(1, 2, 0, 3), (0, 0, 0, len(mask) - len(own)))
            queries, keys, values = padded
            logits = torch.baddbmm(mask, queries, keys.mT, alpha=own.shape[-1] ** -0.5)
            read.append((logits.softmax(dim=-1) @ values)[:, : len(own)].transpose(0, 1).flatten(1))
        return torch.cat([*read, read[0].new_zeros(self.padding, read[0].shape[1])])


class Dropout:
    """Takes its masks from one stock, since drawing them is slow on a CPU."""

    def __init__(self, rate: float, device: str, dtype: Any = torch.float32) -> None:
        self._stock = ((torch.rand(1 << 22) >= rate) / (1 - rate)).to(device, dtype)

    def __call__(self, x: Tensor) -> Tensor:
        if 2 * x.numel() > len(self._stock):
            self._stock = self._stock.repeat(1 + 2 * x.numel() // len(self._stock))
        first = int(torch.randint(len(self._stock) - x.numel(), ()))
        return x * self._stock[first : first + x.numel()].view(x.shape)
