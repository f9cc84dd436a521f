"""Every step of resolving a batch, kept for those who write or explain the result."""

from dataclasses import dataclass

from ..arrays import Bools, Floats, Ints
from ..decoders.problem import Solution
from ..model.features.space import Graph
from ..model.scores import Scores
from .gathering import BatchConstraints


@dataclass
class Analysis:
    """Mention numbers run over the whole batch."""

    scores: Scores
    constraints: BatchConstraints | None
    solutions: list[Solution]
    labels: Ints
    """The first mention of each mention's cluster."""
    antecedents: Ints
    confidences: Floats
    withdrawn: Bools
    """The mentions that gave way to another boundary for the same head."""

    @property
    def graph(self) -> Graph:
        return self.scores.graph
