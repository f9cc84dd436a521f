"""Exact transitive clustering (Song et al., formulas 3 to 5)."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np

from ...errors import CorefError
from ..problem import Problem, Solution


@dataclass(frozen=True)
class Ilp:
    """Finds the clustering with the highest sum of gains over its candidate pairs."""

    time_limit: float | None = None
    """Seconds for each piece. With none, the search stops after a fixed amount of work."""
    relax: bool = False
    """Round the linear relaxation and do not branch."""
    split_above: int = 1000
    """A document with more mentions than this is solved in pieces."""
    piece_size: int = 100
    """The most mentions in a piece, counting those that must be linked as one."""

    honours_constraints: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if self.time_limit is not None:
            self._check_positive("time_limit", Real, "a number of seconds")
        self._check_positive("split_above", Integral, "a whole number of mentions")
        self._check_positive("piece_size", Integral, "a whole number of mentions")
        if not isinstance(self.relax, bool):
            raise CorefError(f"The ILP's `relax` is {self.relax!r}. Set it to true or false.")

    def _check_positive(self, option: str, kind: Any, description: str) -> None:
        value: Any = getattr(self, option)
        is_positive = isinstance(value, kind) and not isinstance(value, bool) and value > 0
        if not is_positive:
            raise CorefError(
                f"The ILP's `{option}` is {value!r}. Set it to {description} above 0, "
                "or leave it out."
            )

    def __call__(self, problem: Problem) -> Solution:
        # Imported on first use, so that registering this class loads neither scipy nor HiGHS.
        from .graph import graph_of
        from .pieces import solve_in_pieces

        graph, nodes = graph_of(problem)
        piece_size = self.piece_size if problem.n_mentions > self.split_above else graph.size
        clusters, slacks = solve_in_pieces(graph, piece_size, self.time_limit, self.relax)
        first_mentions = np.unique(nodes, return_index=True)[1]
        labels = first_mentions[clusters[nodes]]
        gains = problem.gains[labels[problem.antecedents] == labels[problem.anaphors]]
        slack, value = sum(slacks), abs(float(gains[np.isfinite(gains)].sum()))
        return Solution(
            labels=labels,
            optimal=len(slacks) == 1 and slack == 0,
            gap=slack / (value + slack) if slack else 0.0,
            pieces=len(slacks),
            optimal_pieces=slacks.count(0),
        )
