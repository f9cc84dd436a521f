"""The encoder's training loop. It can be stopped at any time, and goes on from its checkpoint."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from tqdm import tqdm

from ...arrays import Floats, Links, gather
from ...english.mentions.table import Mentions
from ...model.encoder.head import head_shapes
from ...model.encoder.pieces import WordPieces
from ...model.encoder.pretrained import Pretrained
from ...model.encoder.settings import EncoderSettings
from ...model.encoder.transformer import Transformer, quantised
from ...model.encoder.windows import Window, windows_of
from ...text.clusters import read_clusters
from ..gold import ENTITIES_KEY, Alignment, align, read_gold
from .layers import Tensor, UpperLayers, low_rank_shapes
from .losses import EncoderBatch, Losses, boundary_targets, type_number

# By the end of a weight's name; the last is for the rest of the head.
_LEARN_RATES = {
    ("/down", "/up"): 8e-4,
    ("embed", "_mention", "_pair", "_distance"): 3e-3,
    ("",): 6e-4,
}
_WARM_UP = 0.04
_WEIGHT_DECAY = 0.02
_LOSS_SCALE = 0.01
_AVERAGED_SHARE = 0.08
"""The weights that are kept are a running average over about this share of the steps."""
_STEPS_A_CHECKPOINT = 50
_WINDOWS_MEASURED = 24


class EncoderTrainer:
    def __init__(
        self,
        pretrained: Pretrained,
        settings: EncoderSettings,
        folder: Path,
        start: Mapping[str, Floats] | None = None,
    ) -> None:
        """`folder` keeps the checkpoint and the frozen layers' output. `start` is weights."""
        torch.manual_seed(0)
        self._pretrained, self._settings, self._folder = pretrained, settings, folder
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._tokenizer = WordPieces(pretrained.tokenizer)
        self._upper = UpperLayers(pretrained, settings, self._device)
        self._losses = Losses(self._upper, settings, self._device)
        self._ranges = {n: array for n, array in (start or {}).items() if n.endswith("/range")}
        shapes = low_rank_shapes(pretrained, settings) | head_shapes(
            pretrained.weights["words"].shape[1],
            pretrained.heads * settings.trained_layers,
            settings.width,
            len(self._losses.of_mentions),
            len(self._losses.of_pairs),
        )
        self._learned = {
            name: (torch.tensor(start[name]).float() if start else _initial(name, shape))
            .to(self._device)
            .requires_grad_()
            for name, shape in shapes.items()
        }
        self._average = {name: weight.detach().clone() for name, weight in self._learned.items()}
        self._frozen: Transformer | None = None
        (folder / "frozen").mkdir(parents=True, exist_ok=True)

    def batch(
        self, mentions: Mentions, candidates: Links, references: Sequence[Doc]
    ) -> EncoderBatch:
        gold = read_gold(mentions, references)
        windows = [
            window
            for doc in range(len(references))
            for window in windows_of(mentions.tokens, doc, self._tokenizer, self._settings.window)
        ]
        typed: list[Any] = [doc.spans.get(ENTITIES_KEY, ()) for doc in references]
        of_type = align(mentions, [[[span] for span in group] for group in typed])
        numbers = np.array([type_number(span.label_) for group in typed for span in group], int)
        has_types = np.array([len(group) > 0 for group in typed])[mentions.doc]
        types = np.where(has_types, gather(numbers, of_type.group - 1), -1)
        clustered = np.array(align(mentions, list(map(read_clusters, references))))  # type: ignore[arg-type]
        spans = boundary_targets(mentions, Alignment(*clustered * gold.complete), of_type)
        return EncoderBatch(mentions, gold, candidates, windows, spans, types)

    def train(
        self, steps: Sequence[Callable[[], EncoderBatch]], rate: float = 1.0, progress: bool = True
    ) -> dict[str, Floats]:
        """One step on each batch, at `rate` times the usual learning rates. Gives the weights."""
        groups: dict[float, list[Tensor]] = {}
        for name, weight in self._learned.items():
            own = next(r for endings, r in _LEARN_RATES.items() if name.endswith(endings))
            groups.setdefault(own * rate, []).append(weight)
        optimizer = torch.optim.AdamW(
            [{"params": group} for group in groups.values()],
            betas=(0.9, 0.98),
            weight_decay=_WEIGHT_DECAY,
            fused=True,
        )
        done = self._resume(optimizer)
        if not self._ranges:
            self._measure_ranges(step() for step in steps[:_WINDOWS_MEASURED])
        bar = tqdm(
            steps[done:],
            "Training the encoder",
            len(steps),
            initial=done,
            mininterval=30,
            miniters=1,
            smoothing=0.02,
            disable=not progress,
        )
        shown: dict[str, float] = {}
        for number, step in enumerate(bar, done + 1):
            share = number / (len(steps) + 1)
            for group, own in zip(optimizer.param_groups, groups, strict=True):
                group["lr"] = own * min(share / _WARM_UP, 1, 1.6 * (1 - share))
            for name, loss in self._step(step(), optimizer).items():
                shown[name] = 0.99 * shown.get(name, 0) + 0.01 * loss
            bar.set_postfix(shown, refresh=False)
            pull = 1 / max(_AVERAGED_SHARE * number, 1)
            for name, weight in self._learned.items():
                self._average[name].lerp_(weight.detach(), pull)
            if number % _STEPS_A_CHECKPOINT == 0 or number == len(steps):
                self._save(optimizer, number)
        return self._ranges | {name: weight.cpu().numpy() for name, weight in self._average.items()}

    def _step(self, batch: EncoderBatch, optimizer: Any) -> dict[str, float]:
        if not batch.gold.supervised.any():
            return {}
        losses = self._losses(batch, list(map(self._lower, batch.windows)), self._learned)
        optimizer.zero_grad()
        total: Tensor = sum(losses.values())
        (_LOSS_SCALE * total).backward()
        torch.nn.utils.clip_grad_norm_(self._learned.values(), 1.0)
        optimizer.step()
        return {name: loss.item() for name, loss in losses.items()}

    def _lower(self, window: Window) -> Tensor:
        """The frozen layers run as for users, so that the others learn to bear their rounding."""
        frozen_layers = self._settings.layers - self._settings.trained_layers
        if self._frozen is None:
            weights = quantised(self._pretrained.weights, self._ranges)
            self._upper.use_where_faster(weights)
            self._frozen = Transformer(
                weights, self._pretrained.heads, frozen_layers, threads=torch.get_num_threads()
            )
        file = self._folder / "frozen" / f"{hashlib.sha1(window.pieces.tobytes()).hexdigest()}.npy"
        if not file.exists():
            vectors, _ = self._frozen(window.pieces, window.pieces[:0])
            np.save(partial := file.with_name("partial.npy"), vectors.astype(np.float16))
            partial.replace(file)
        return torch.from_numpy(np.load(file)).to(self._device)

    def _measure_ranges(self, batches: Iterable[EncoderBatch]) -> None:
        exact = Transformer(self._pretrained.weights, self._pretrained.heads, self._settings.layers)
        for batch in batches:
            for name, sizes in exact.input_ranges(batch.windows[0].pieces).items():
                self._ranges[name] = np.maximum(self._ranges.get(name, 0), sizes).astype(np.float16)

    def _save(self, optimizer: Any, done: int) -> None:
        arrays = {"done": np.array(done), **self._ranges}
        for name, weight in self._learned.items():
            kept = {"weight": weight, "average": self._average[name], **optimizer.state[weight]}
            arrays |= {f"{name}:{k}": value.detach().cpu().numpy() for k, value in kept.items()}
        np.savez(partial := self._folder / "partial.npz", **arrays)  # type: ignore[arg-type]
        partial.replace(self._folder / "checkpoint.npz")

    def _resume(self, optimizer: Any) -> int:
        if not (file := self._folder / "checkpoint.npz").exists():
            return 0
        with np.load(file) as saved:
            self._ranges = {name: saved[name] for name in saved.files if name.endswith("/range")}
            for name, weight in self._learned.items():
                kept = {
                    key.removeprefix(f"{name}:"): torch.tensor(saved[key], device=self._device)
                    for key in saved.files
                    if key.startswith(f"{name}:")
                }
                weight.data.copy_(kept.pop("weight"))
                self._average[name] = kept.pop("average")
                optimizer.state[weight] = kept
            return int(saved["done"])


def _initial(name: str, shape: tuple[int, ...]) -> Tensor:
    if name.endswith(("/up", "_distance")):
        return torch.zeros(shape)
    if "embed" in name:
        return 0.03 * torch.randn(shape)
    is_output = name.endswith(("_score", "_scores", "attention", "_gender"))
    return (0.3 if is_output else 1.0) * shape[0] ** -0.5 * torch.randn(shape)
