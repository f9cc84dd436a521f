"""When the search for a proof gives up."""

import math
import time
from dataclasses import dataclass

# Work is simplex steps times the size of the program. Unlike time, it is the same on every run,
# and a second holds about 60 million.
_WORK_A_NODE = 200_000
_FEWEST_NODES = 200
_WORK_FOR_BRANCHING = 20_000_000
# A round also searches for violated rows, and a program of any size has a cost to start.
_STEPS_A_ROUND = 50
_SMALLEST_PROGRAM = 1000


class OutOfBudget(Exception):
    """The budget ran out before the optimum was found."""


@dataclass
class Budget:
    deadline: float = math.inf
    work: float = math.inf

    @classmethod
    def for_piece(cls, n_nodes: int, time_limit: float | None) -> "Budget":
        if time_limit is None:
            return cls(work=_WORK_A_NODE * max(n_nodes, _FEWEST_NODES))
        return cls(deadline=time.monotonic() + time_limit)

    def begin_branching(self) -> None:
        """Branching ends soon or hardly ever, and its later rounds seldom change a cluster."""
        if self.work < math.inf:
            self.work = min(self.work, _WORK_FOR_BRANCHING)

    def left(self, size: int) -> tuple[float, float]:
        """The seconds and the simplex steps that the next solve of a program may take."""
        seconds, steps = self.deadline - time.monotonic(), self.work / (size + _SMALLEST_PROGRAM)
        if seconds <= 0 or steps < 1:
            raise OutOfBudget
        return seconds, steps

    def spend(self, size: int, steps: int) -> None:
        self.work -= (size + _SMALLEST_PROGRAM) * (steps + _STEPS_A_ROUND)
