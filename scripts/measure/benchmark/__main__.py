"""Measures time and memory. --cases names the cases to run, with commas. Empty: all."""

import os
import platform
from importlib.util import find_spec
from pathlib import Path

import spacy

from spacy_jointcoref.errors import CorefError

from ...command import METRICS, run
from ...data.downloads import find_data
from . import commands, growth, limits, throughput
from .scaling import Case, measure_cases

CASES: dict[str, Case] = growth.CASES | commands.CASES | limits.CASES
THROUGHPUT = "throughput"


def main(data: str, cases: str) -> None:
    known = [THROUGHPUT, *CASES]
    wanted = cases.replace(",", " ").split() or known
    if unknown := [name for name in wanted if name not in known]:
        raise CorefError(f"There is no case {unknown[0]!r}. Choose from {', '.join(known)}.")
    chosen = {name: case for name, case in CASES.items() if name in wanted}
    folder = find_data(data)
    if folder is None and (THROUGHPUT in wanted or any(c.reads_corpora for c in chosen.values())):
        raise CorefError("The benchmark needs the corpora. Run `spacy project assets` first.")
    # Each measuring process inherits these before it loads numpy.
    os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    METRICS.mkdir(exist_ok=True)
    if THROUGHPUT in wanted:
        throughput.report(folder or Path())
    if chosen:
        print(measure_cases(chosen, folder or Path()))
    print(f"\nPython {platform.python_version()}, spaCy {spacy.about.__version__}")
    if find_spec("torch"):
        print("torch is installed. spaCy imports it, which adds hundreds of MiB to every peak.")


if __name__ == "__main__":
    run(main, data="", cases="")
