"""What a learner takes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from ..arrays import Bools
from ..model.features.space import Graph
from ..model.model import CorefModel
from ..resolving.gathering import BatchConstraints
from .gold import Gold


@dataclass
class Batch:
    """A batch of training documents, featurized once and kept for every epoch."""

    graph: Graph
    gold: Gold
    rules: Sequence[str]
    notes: dict[str, Any] = field(default_factory=dict)
    """For a learner to keep whatever else does not change between epochs."""

    @cached_property
    def verdicts(self) -> tuple[Bools, Bools]:
        """Which pairs are right, and which are wrong."""
        return self.gold.judge(self.graph.mentions, self.graph.j, self.graph.i)

    @cached_property
    def constraints(self) -> BatchConstraints:
        return BatchConstraints(self.graph.mentions, {}, self.rules)


class Learner(Protocol):
    def update(self, model: CorefModel, batch: Batch) -> float:
        """Adds to the model's gradients, or sets its parameters. Returns the loss."""
