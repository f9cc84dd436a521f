"""Prints the tables of docs/models.md, and writes them to metrics/report.md."""

from pathlib import Path

from spacy_jointcoref.model.weight_names import WEIGHTS

from ...command import METRICS, markdown_table, run
from ...data.downloads import required_data
from . import accuracy, fairness, replacements, robustness
from .bench import Bench

_SECTIONS = {
    ("Dev set", "Decoder"): accuracy.overall,
    ("Model-labelled text", "Documents"): accuracy.by_text,
    ("Anaphor", "In the key"): accuracy.by_kind,
    ("GAP", "Pronouns"): fairness.gap,
    ("WinoBias", "The answer"): fairness.winobias,
    ("`min_confidence`",): replacements.by_threshold,
    ("Confidence",): replacements.calibration,
    ("LitBank dev",): robustness.litbank,
}


def main(data: str, pipeline: str) -> None:
    folder = required_data(data)
    models: list[str | Path] = [Path(pipeline)] if pipeline else [*WEIGHTS]
    benches, tables = [Bench(folder, model) for model in models], []
    for header, section in _SECTIONS.items():
        columns = [section(bench) for bench in benches]
        rows = [(*labels, *(column[labels] for column in columns)) for labels in columns[0]]
        tables.append(markdown_table((*header, *map(str, models)), rows))
        print(tables[-1], end="\n\n", flush=True)
    METRICS.mkdir(exist_ok=True)
    (METRICS / "report.md").write_text("\n\n".join(tables) + "\n", encoding="utf-8")


run(main, data="", pipeline="")
