"""Inputs to the `jointcoref` command. Its start, which loads the pipeline, is not timed."""

import csv
import gzip
import json
import random
import sys
from collections.abc import Callable
from contextlib import redirect_stderr
from functools import partial
from io import StringIO
from itertools import cycle, islice
from pathlib import Path
from unittest.mock import patch

from spacy_jointcoref import cli
from spacy_jointcoref.errors import CorefError

from ...data import sources
from . import texts
from .measuring import WARM_UP, timed
from .scaling import Case, Trial

Rows = list[dict[str, str]]
_SYLLABLES = [first + second for first in "bdfghklmnprstvz" for second in "aeiou"]


def _run(*arguments: object) -> float:
    messages = StringIO()
    with patch.object(sys, "argv", ["jointcoref", *map(str, arguments)]), redirect_stderr(messages):
        return timed(partial(_succeed, messages))[1]


def _succeed(messages: StringIO) -> None:
    try:
        cli.main()
    except SystemExit as stop:
        if stop.code:
            raise CorefError(f"The command failed: {messages.getvalue()}") from None


def _text_file(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    return path


def _annotate(source: Path, output: Path) -> tuple[float, str]:
    warm_up = _text_file(source.with_name("warm-up.txt"), WARM_UP)
    _run("annotate", warm_up, "--output", warm_up.with_suffix(".jsonl"))
    return _run("annotate", source, "--output", output), ""


def repeated(unit: str, trial: Trial) -> tuple[float, str]:
    source = _text_file(trial.folder / "in.txt", unit * trial.size)
    return _annotate(source, trial.folder / "out.jsonl")


def table(suffix: str, write: Callable[[Path, Rows], None], trial: Trial) -> tuple[float, str]:
    """One sentence a row, written back in the format that it came in."""
    sentences = islice(cycle(texts.sentences(trial.data)), trial.size)
    source = trial.folder / f"in{suffix}"
    write(source, [{"id": f"{number:07}", "text": text} for number, text in enumerate(sentences)])
    return _annotate(source, trial.folder / f"out{suffix}")


def _write_json_lines(path: Path, rows: Rows) -> None:
    content = "".join(json.dumps(row) + "\n" for row in rows).encode()
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)


def _write_separated(path: Path, rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter="\t" if path.suffix == ".tsv" else ",")
        writer.writeheader()
        writer.writerows(rows)


def _write_parquet(path: Path, rows: Rows) -> None:
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)


def book(trial: Trial) -> tuple[float, str]:
    source = _text_file(trial.folder / "book.txt", texts.fiction(trial.data, trial.size))
    return _run("book", source, "--output", trial.folder / "book"), "with its start"


def entities(trial: Trial) -> tuple[float, str]:
    """Joins annotated documents. The more there are, the more people share each surname."""
    draw = random.Random(0)

    def word(among: int) -> str:
        number = int(among ** draw.random())
        return "".join(random.Random(number + among).choices(_SYLLABLES, k=3)).title()

    def record() -> dict[str, object]:
        person, firm = f"{word(2000)} {word(20_000)}", f"{word(30_000)} {word(50)} Ltd"
        names = {person: "person", firm: "organization", word(20_000): "person", word(999): "place"}
        text = "{} of {} met {} in {}.".format(*names, "", "")
        found: list[object] = [
            {"id": None, "name": name, "aliases": [], "type": kind, "is_named": True}
            | {"mentions": [{"start": at, "end": at + len(name), "text": name, "confidence": 1}]}
            for name, kind in names.items()
            for at in [text.index(name)]
        ]
        return {"text": text, "entities": found, "coref_solver": {}}

    source, output = trial.folder / "in.jsonl", trial.folder / "who"
    _run("entities", _text_file(source, json.dumps(record())), "--output", output)
    with source.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record()) + "\n" for _ in range(trial.size))
    seconds = _run("entities", source, "--output", output)
    rows = (output / "entities.csv").read_bytes().count(b"\n") - 1
    return seconds, f"{rows:,} entities"


def train(trial: Trial) -> tuple[float, str]:
    items = sources.ontogum(trial.data, "train")
    chosen = items[:: len(items) // trial.size][: trial.size]
    records = (json.dumps({"text": item.text, "clusters": item.clusters}) for item in chosen)
    corpus = _text_file(trial.folder / "corpus.jsonl", "\n".join(records))
    return _run("train", corpus, "--output", trial.folder / "pipeline"), "with its start"


_TABLES = {
    "jsonl": _write_json_lines,
    "jsonl.gz": _write_json_lines,
    "csv": _write_separated,
    "tsv": _write_separated,
    "parquet": _write_parquet,
}
CASES = {
    "indented-fields": Case(partial(repeated, "    Subject: lunch\n"), 2000, "lines"),
    "indented-headings": Case(partial(repeated, "    # Lunch\n"), 2000, "lines"),
    "stars": Case(partial(repeated, "*"), 8000, "marks"),
    "mixed-marks": Case(partial(repeated, "#(!'"), 2000, "times 4 marks"),
    **{
        name: Case(partial(table, f".{name}", write), 500, "rows", reads_corpora=True)
        for name, write in _TABLES.items()
    },
    "book": Case(book, 100_000, "characters", reads_corpora=True),
    "entities": Case(entities, 10_000, "documents"),
    "train": Case(train, 20, "articles", reads_corpora=True, scales=(1,)),
}
