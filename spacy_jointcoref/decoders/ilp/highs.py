"""A covering program in HiGHS: the cheapest 0-1 variables that sum to 1 or more in each row."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import highspy
import numpy as np
from scipy.sparse import csr_matrix

from ...arrays import Floats
from ...errors import SolverError

Result = TypeVar("Result")

_OPTIONS: dict[str, str | float] = {
    "output_flag": False,
    "threads": 1,
    "presolve": "off",
    "mip_rel_gap": 0.0,
}
# Searching for solutions wastes time when the first one is given. Old versions lack some of these.
_SPEED_OPTIONS = {
    "mip_heuristic_effort": 0.0,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_detect_symmetry": False,
}


def in_own_thread(work: Callable[[], Result]) -> Result:
    """Run code that uses HiGHS apart from the host program's use of it.

    HiGHS fixes its number of workers for each thread that calls it. It needs exactly one to survive
    a fork, and on the caller's thread that would clash with the host's number, in either order.
    """
    with ThreadPoolExecutor(1, thread_name_prefix="jointcoref-ilp") as executor:
        return executor.submit(work).result()


class Program:
    def __init__(self, costs: Floats, deadline: float) -> None:
        """A variable of infinite cost is fixed at 0."""
        self._deadline = deadline
        self._highs = highs = highspy.Highs()
        for option, value in _OPTIONS.items():
            _check(highs.setOptionValue(option, value), f"set its option {option}")
        self._columns = np.arange(len(costs), dtype=np.int32)
        free = np.isfinite(costs)
        _check(highs.addVars(len(costs), np.zeros(len(costs)), free * 1.0), "add variables")
        _check(
            highs.changeColsCost(len(costs), self._columns, np.where(free, costs, 0)), "set costs"
        )

    def add_rows(self, rows: csr_matrix) -> None:
        count = rows.shape[0]
        lower, upper = np.ones(count), np.full(count, highspy.kHighsInf)
        status = self._highs.addRows(
            count, lower, upper, rows.nnz, rows.indptr[:-1], rows.indices, rows.data
        )
        _check(status, "add rows")

    def solve_relaxed(self) -> Floats | None:
        """The linear optimum, found from the last one, or None if time ran out."""
        # A linear program's limit counts the time of all its solves.
        return self._values() if self._run(already_counted=self._highs.getRunTime()) else None

    def solve_integer(self, seed: Floats) -> tuple[Floats, float]:
        """The best solution found, starting from a valid one, and a lower bound on the cost."""
        highs, columns = self._highs, self._columns
        for option, value in _SPEED_OPTIONS.items():
            highs.setOptionValue(option, value)
        integer = np.full(len(columns), int(highspy.HighsVarType.kInteger), dtype=np.uint8)
        _check(highs.changeColsIntegrality(len(columns), columns, integer), "make integers")
        _check(highs.setSolution(len(columns), columns, seed), "take a first solution")
        finished = self._run(already_counted=0.0)
        info = highs.getInfo()
        if finished:
            return self._values().round(), info.objective_function_value
        if info.primal_solution_status != highspy.kSolutionStatusFeasible:
            return seed, 0.0
        return self._values().round(), info.mip_dual_bound

    def _run(self, already_counted: float) -> bool:
        """Solve, and say whether that ended before the deadline."""
        highs = self._highs
        time_left = self._deadline - time.monotonic()
        if time_left <= 0:
            return False
        _check(highs.setOptionValue("time_limit", already_counted + time_left), "set its limit")
        _check(highs.run(), "solve")
        status = highs.getModelStatus()
        if status not in (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kTimeLimit):
            raise _failure(f"solve, with the status '{highs.modelStatusToString(status)}'")
        return status == highspy.HighsModelStatus.kOptimal

    def _values(self) -> Floats:
        return np.clip(self._highs.getSolution().col_value, 0, 1)


def _check(status: highspy.HighsStatus, action: str) -> None:
    if status == highspy.HighsStatus.kError:
        raise _failure(action)


def _failure(action: str) -> SolverError:
    return SolverError(
        f"The ILP solver, HiGHS, failed to {action}. Upgrade it with `pip install -U highspy`, or "
        "use the decoder 'constrained', which needs no solver."
    )
