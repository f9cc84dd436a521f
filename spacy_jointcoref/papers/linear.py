"""A linear model's parameters as one vector, and the running average of the online learners."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..errors import CorefError
from ..model.model import CorefModel, Scorer


def linear_scorer(model: CorefModel) -> Scorer:
    scorer, *others = model.layers
    if others or scorer.attrs.get("width") != 0 or model.recipe.features.entity:
        raise CorefError(
            "The papers' learners train a linear model of mentions and pairs. In "
            "[components.joint_coref.model], set width = 0 and use features with no second pass, "
            'such as "spacy_jointcoref.SongFeatures.v1".'
        )
    if scorer.attrs.get("space") is not model.space:
        # The weights were loaded or started anew, so no average of earlier steps holds.
        scorer.attrs.update(space=model.space, averaged={})
    return scorer


def read_weights(model: Scorer, names: Sequence[str]) -> Floats:
    return np.concatenate([model.get_param(name) for name in names]).astype(np.float32)


def write_weights(model: Scorer, names: Sequence[str], weights: Floats) -> None:
    ends = np.cumsum([len(model.get_param(name)) for name in names])
    for name, part in zip(names, np.split(weights, ends)[:-1], strict=True):
        model.set_param(name, part.astype(np.float32))  # type: ignore[arg-type]


class Averaged:
    """Raw weights that a learner changes, and their mean over all its steps.

    The model's parameters hold the mean, so evaluating and saving need no swap.
    """

    def __init__(self, model: Scorer, names: Sequence[str]) -> None:
        self.names = names
        self._padded = np.append(read_weights(model, names), np.float32(0))
        # Each change times the steps before it: the share of the mean that it came too late for.
        self._late = np.zeros(len(self._padded))
        self.steps = 0

    @classmethod
    def of(cls, model: Scorer, names: Sequence[str]) -> "Averaged":
        """The training in progress."""
        kept: dict[Sequence[str], Averaged] = model.attrs["averaged"]
        if names not in kept:
            kept[names] = cls(model, names)
        return kept[names]

    @property
    def raw(self) -> Floats:
        return self._padded[:-1]

    def scores(self, rows: Ints) -> Floats:
        """For instances given as weight numbers, padded with `len(raw)`."""
        return self._padded.take(rows).sum(axis=1)

    def add(self, change: Floats) -> None:
        self._padded[:-1] += change
        self._late[:-1] += self.steps * change.astype(np.float64)

    def add_instance(self, row: Ints, sign: int, ahead: int) -> None:
        """Adds one padded instance, `ahead` steps after those counted so far."""
        self._padded[row] += sign
        self._late[row] += sign * (self.steps + ahead)
        self._padded[-1] = 0

    def advance(self, model: Scorer, steps: int) -> None:
        """Counts the steps just taken, and leaves the mean in the model."""
        self.steps += steps
        write_weights(model, self.names, self.raw - self._late[:-1] / max(self.steps, 1))
