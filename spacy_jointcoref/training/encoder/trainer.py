"""The encoder's training loop. It can be stopped at any time, and goes on from its checkpoint."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from tqdm import tqdm

from ...arrays import Floats, Links, gather
from ...english.mentions.table import Mentions
from ...model.encoder.head import head_shapes
from ...model.encoder.pieces import speller_of
from ...model.encoder.pretrained import Pretrained
from ...model.encoder.settings import EncoderSettings
from ...model.encoder.windows import windows_of
from ...text.clusters import read_clusters
from ..gold import ENTITIES_KEY, Alignment, align, read_gold
from .layers import Layers, Tensor
from .losses import EncoderBatch, Losses, boundary_targets, type_number
from .low_rank import LowRankLayers

# Learning rates of the head, by the end of a weight's name; the last is for the rest.
_LEARN_RATES = {
    ("embed", "_mention", "_pair", "_distance", "shapes", "attention"): 3e-3,
    ("",): 6e-4,
}
_WARM_UP = 0.04
_WEIGHT_DECAY = 0.02
_LOSS_SCALE = 0.01
_AVERAGED_SHARE = 0.08
"""The weights that are kept are a running average over about this share of the steps."""
_STEPS_A_CHECKPOINT = 200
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
        self._settings, self._folder = settings, folder
        self._speller = speller_of(pretrained.tokenizer)
        self._layers = self._new_layers(pretrained)
        self._losses = Losses(self._layers, settings)
        shapes = head_shapes(
            pretrained.weights["words"].shape[1],
            pretrained.heads * settings.trained_layers,
            settings.width,
            len(self._losses.of_mentions),
            len(self._losses.of_pairs),
        )
        weights = self._layers.initial()
        self._of_layers = set(weights) - {"shapes"}
        weights |= {name: _initial(name, shape) for name, shape in shapes.items()}
        for name, array in (start or {}).items():
            if name.endswith("/range"):
                self._layers.ranges[name] = array
            elif name == "attention":
                # A round may have more layers than the one before.
                weights[name].zero_()[: len(array)] = torch.tensor(array)
            elif not name.startswith("mix/"):
                weights[name] = torch.tensor(array).float()
        self._use(weights)
        folder.mkdir(parents=True, exist_ok=True)

    def _new_layers(self, pretrained: Pretrained) -> Layers:
        return LowRankLayers(pretrained, self._settings, self._folder / "frozen")

    def _use(self, weights: Mapping[str, Tensor]) -> None:
        self._learned = {n: x.to(self._layers.device).requires_grad_() for n, x in weights.items()}
        self._average = {name: weight.detach().clone() for name, weight in self._learned.items()}

    def batch(
        self, mentions: Mentions, candidates: Links, references: Sequence[Doc]
    ) -> EncoderBatch:
        gold = read_gold(mentions, references)
        windows = [
            window
            for doc in range(len(references))
            for window in windows_of(mentions.tokens, doc, self._speller, self._settings.window)
        ]
        typed: list[Any] = [doc.spans.get(ENTITIES_KEY, ()) for doc in references]
        of_type = align(mentions, [[[span] for span in group] for group in typed])
        numbers = np.array([type_number(span.label_) for group in typed for span in group], int)
        types = gather(numbers, of_type.group - 1, -1)
        clustered = np.array(align(mentions, list(map(read_clusters, references))))  # type: ignore[arg-type]
        whole = (Alignment(*own * gold.complete) for own in (clustered, np.array(of_type)))
        spans = boundary_targets(mentions, *whole)
        return EncoderBatch(mentions, gold, candidates, windows, spans, types)

    def train(
        self,
        steps: Sequence[Callable[[], EncoderBatch]],
        rate: float = 1.0,
        progress: bool = True,
        decays: bool = True,
    ) -> dict[str, Floats]:
        """One step on each batch, at `rate` times the usual learning rates. Gives the weights."""
        groups: dict[float, list[Tensor]] = {}
        for name, weight in self._learned.items():
            own = next(r for endings, r in _LEARN_RATES.items() if name.endswith(endings))
            own /= 1 + self._settings.is_small
            own = self._layers.learn_rate if name in self._of_layers else own
            groups.setdefault(own * rate, []).append(weight)
        optimizer = torch.optim.AdamW(
            [{"params": group} for group in groups.values()],
            betas=(0.9, 0.98),
            weight_decay=_WEIGHT_DECAY,
            fused=True,
        )
        done = self._resume(optimizer)
        self._layers.prepare(step().windows[0] for step in steps[:_WINDOWS_MEASURED])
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
                group["lr"] = own * min(share / _WARM_UP, 1, 1.6 * (1 - share * decays))
            for name, loss in self._step(step(), optimizer).items():
                shown[name] = 0.99 * shown.get(name, 0) + 0.01 * loss
            bar.set_postfix(shown, refresh=False)
            pull = 1 / max(_AVERAGED_SHARE * number, 1)
            for name, weight in self._learned.items():
                self._average[name].lerp_(weight.detach(), pull)
            if number % _STEPS_A_CHECKPOINT == 0 or number == len(steps):
                self._save(optimizer, number)
        return self._layers.ranges | {
            name: weight.cpu().numpy() for name, weight in self._average.items()
        }

    def _step(self, batch: EncoderBatch, optimizer: Any) -> dict[str, float]:
        if not (batch.gold.supervised.any() or batch.teacher):
            return {}
        losses = self._losses(batch, self._learned)
        optimizer.zero_grad()
        total: Tensor = sum(losses.values())
        (_LOSS_SCALE * total).backward()
        # One gradient that is not finite would spoil every weight.
        if not torch.nn.utils.clip_grad_norm_(self._learned.values(), 1.0).isfinite():
            return {}
        optimizer.step()
        return {name: loss.item() for name, loss in losses.items()}

    def _save(self, optimizer: Any, done: int) -> None:
        arrays = {"done": np.array(done), **self._layers.ranges}
        for name, weight in self._learned.items():
            kept = {"weight": weight, "average": self._average[name], **optimizer.state[weight]}
            arrays |= {f"{name}:{k}": value.detach().cpu().numpy() for k, value in kept.items()}
        np.savez(partial := self._folder / "partial.npz", **arrays)  # type: ignore[arg-type]
        partial.replace(self._folder / "checkpoint.npz")

    def _resume(self, optimizer: Any) -> int:
        if not (file := self._folder / "checkpoint.npz").exists():
            return 0
        with np.load(file) as saved:
            self._layers.ranges = {
                name: saved[name] for name in saved.files if name.endswith("/range")
            }
            for name, weight in self._learned.items():
                kept = {
                    key.removeprefix(f"{name}:"): torch.tensor(saved[key], device=weight.device)
                    for key in saved.files
                    if key.startswith(f"{name}:")
                }
                weight.data.copy_(kept.pop("weight"))
                self._average[name] = kept.pop("average")
                optimizer.state[weight] = kept
            return int(saved["done"])


def _initial(name: str, shape: tuple[int, ...]) -> Tensor:
    if name.endswith("_distance"):
        return torch.zeros(shape)
    if "embed" in name:
        return 0.03 * torch.randn(shape)
    is_output = name.endswith(("_score", "_scores", "attention", "_gender"))
    return (0.3 if is_output else 1.0) * shape[0] ** -0.5 * torch.randn(shape)
