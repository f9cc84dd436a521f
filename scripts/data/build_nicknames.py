"""Builds the table of nicknames that ships with the package."""

import csv
from collections import defaultdict
from pathlib import Path

from spacy_jointcoref.english.words.personal_names import NICKNAMES_FILE
from spacy_jointcoref.files.archive import pack

from ..command import run
from .sources import required


def formal_names(path: Path) -> dict[str, list[str]]:
    """For each nickname, the given names that it stands for."""
    with path.open(encoding="utf-8", newline="") as file:
        pairs = {(row["name1"], row["name2"]) for row in csv.DictReader(file)}
    table = defaultdict(list)
    for name, nickname in sorted(pairs):
        # The source also lists some pairs backwards, and names that merely sound alike.
        is_familiar = len(nickname) < len(name) or nickname.endswith(("y", "ie"))
        if nickname.isalpha() and (is_familiar or len(nickname) == len(name) == 4):
            table[nickname].append(name)
    return table


def main(data: Path, output: Path = NICKNAMES_FILE) -> None:
    output.write_bytes(pack(formal_names(required(data / "nicknames" / "names.csv")), {}))


if __name__ == "__main__":
    run(main, data="")
