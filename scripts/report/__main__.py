"""Prints the model card's tables for the bundled weights, and writes them to metrics/report.md."""

from pathlib import Path

from spacy_jointcoref.errors import CorefError

from ..command import METRICS, run
from ..downloads import find_data
from . import accuracy, fairness, replacements, robustness
from .bench import Bench


def main(data: str, pipeline: str) -> None:
    folder = find_data(data)
    if folder is None:
        raise CorefError("The report needs the corpora. Run `spacy project assets` first.")
    bench, sections = Bench(folder, Path(pipeline) if pipeline else None), []
    for section in (
        accuracy.overall, accuracy.by_genre, accuracy.by_kind, fairness.gap, fairness.winobias,
        replacements.by_threshold, robustness.litbank,
    ):  # fmt: skip
        sections.append(section(bench))
        print(sections[-1], end="\n\n", flush=True)
    METRICS.mkdir(exist_ok=True)
    (METRICS / "report.md").write_text("\n\n".join(sections) + "\n", encoding="utf-8")


run(main, data="", pipeline="")
