"""A linear program in HiGHS: the cheapest values from 0 to 1 that sum to 1 or more in each row."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import highspy
import numpy as np

from ...arrays import Floats
from ...errors import SolverError
from .budget import Budget, OutOfBudget
from .rows import Rows

Result = TypeVar("Result")

# Presolve would discard the last optimum, from which the next solve takes only a few steps.
_OPTIONS: dict[str, str | int] = {"output_flag": False, "threads": 1, "presolve": "off"}
_AT_LIMIT = (highspy.HighsModelStatus.kTimeLimit, highspy.HighsModelStatus.kIterationLimit)


def in_own_thread(work: Callable[[], Result]) -> Result:
    """Run code that uses HiGHS apart from the host program's use of it.

    HiGHS fixes its number of workers for each thread that calls it. It needs exactly one to survive
    a fork, and on the caller's thread that would clash with the host's number, in either order.
    """
    with ThreadPoolExecutor(1, thread_name_prefix="jointcoref-ilp") as executor:
        return executor.submit(work).result()


class Program:
    def __init__(self, costs: Floats, budget: Budget) -> None:
        """A variable of infinite cost is always 0."""
        self._budget = budget
        self._fixed: dict[int, int] = {}
        self._highs = highs = highspy.Highs()
        for option, value in _OPTIONS.items():
            _check(highs.setOptionValue(option, value), f"set its option {option}")
        count, free = len(costs), np.isfinite(costs)
        _check(highs.addVars(count, np.zeros(count), free * 1.0), "add variables")
        columns = np.arange(count, dtype=np.int32)
        _check(highs.changeColsCost(count, columns, np.where(free, costs, 0)), "set costs")

    def add_rows(self, rows: Rows) -> None:
        count, size = len(rows), len(rows.edges)
        lower, upper = np.ones(count), np.full(count, highspy.kHighsInf)
        starts, columns = rows.starts.astype(np.int32), rows.edges.astype(np.int32)
        status = self._highs.addRows(count, lower, upper, size, starts, columns, np.ones(size))
        _check(status, "add rows")

    def fix(self, values: dict[int, int]) -> None:
        """Hold these variables at these values, and release those held before."""
        for column in sorted({*self._fixed, *values}):
            lower, upper = values.get(column, 0), values.get(column, 1)
            _check(self._highs.changeColBounds(column, lower, upper), "fix a variable")
        self._fixed = values

    def solve(self) -> Floats | None:
        """The optimum, or None if the fixed values leave no solution."""
        highs = self._highs
        size = highs.getNumCol() + highs.getNumNz()
        seconds, steps = self._budget.left(size)
        # HiGHS counts the time of all its solves against the limit.
        _check(highs.setOptionValue("time_limit", highs.getRunTime() + seconds), "set its limit")
        steps = int(min(steps, highspy.kHighsIInf))
        _check(highs.setOptionValue("simplex_iteration_limit", steps), "set its limit")
        _check(highs.run(), "solve")
        self._budget.spend(size, highs.getInfo().simplex_iteration_count)
        status = highs.getModelStatus()
        if status == highspy.HighsModelStatus.kOptimal:
            return np.clip(highs.getSolution().col_value, 0, 1)
        if status in _AT_LIMIT:
            raise OutOfBudget
        if status == highspy.HighsModelStatus.kInfeasible and self._fixed:
            return None
        raise _failure(f"solve, with the status '{highs.modelStatusToString(status)}'")


def _check(status: highspy.HighsStatus, action: str) -> None:
    if status == highspy.HighsStatus.kError:
        raise _failure(action)


def _failure(action: str) -> SolverError:
    return SolverError(
        f"The ILP solver, HiGHS, failed to {action}. Upgrade it with `pip install -U highspy`, or "
        "use the decoder 'constrained', which needs no solver."
    )
