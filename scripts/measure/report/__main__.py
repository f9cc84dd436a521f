"""Prints the model card's tables, with a column for each model, and writes metrics/report.md."""

from pathlib import Path

from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.model.weight_names import WEIGHTS

from ...command import METRICS, markdown_table, run
from ...data.downloads import find_data
from . import accuracy, fairness, replacements, robustness
from .bench import Bench

_SECTIONS = {
    ("Dev set", "Decoder"): accuracy.overall,
    ("Genre", "Trained on"): accuracy.by_genre,
    ("Anaphor", "In the key"): accuracy.by_kind,
    ("GAP", "Pronouns"): fairness.gap,
    ("WinoBias", "The answer"): fairness.winobias,
    ("`min_confidence`",): replacements.by_threshold,
    ("LitBank dev",): robustness.litbank,
}


def main(data: str, pipeline: str) -> None:
    folder = find_data(data)
    if folder is None:
        raise CorefError("The report needs the corpora. Run `spacy project assets` first.")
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
