"""Measures a case at its size and at ten times that."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ...command import METRICS, markdown_table
from .measuring import in_new_process, peak_mebibytes


class Trial(NamedTuple):
    size: int
    data: Path
    """The folder of corpora."""
    folder: Path
    """An empty folder for the trial's files."""


class Case(NamedTuple):
    measure: Callable[[Trial], tuple[float, str]]
    """Sets up, and returns the CPU seconds of the work itself and a note on its result."""
    size: int
    unit: str
    reads_corpora: bool = False
    scales: tuple[int, ...] = (1, 10)


def measure_cases(cases: dict[str, Case], data: Path) -> str:
    """A table. Each case is also saved as soon as it is done."""
    rows = []
    for name, case in cases.items():
        print(f"Measuring {name}", flush=True)
        results = {
            case.size * scale: in_new_process(_measure, case, case.size * scale, data)
            for scale in case.scales
        }
        (METRICS / f"benchmark-{name}.json").write_text(json.dumps(results, indent=2))
        rows += [
            (f"`{name}`", f"{size:,} {case.unit}", f"{seconds:.2f}", f"{peak:.0f}", note)
            for size, (seconds, peak, note) in results.items()
        ]
    return markdown_table(("Case", "Size", "CPU seconds", "Peak, MiB", "Result"), rows)


def _measure(case: Case, size: int, data: Path) -> tuple[float, float, str]:
    with tempfile.TemporaryDirectory() as folder:
        seconds, note = case.measure(Trial(size, data, Path(folder)))
    return seconds, peak_mebibytes(), note
