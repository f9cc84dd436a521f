import io
import json
import sys
from typing import NamedTuple

import pytest

from spacy_jointcoref.cli import main


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, from an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["jointcoref", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stopped:
            main()
        return Result(stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def save(tmp_path):
    """Saves a text, or records as JSON Lines."""

    def save(name, *content):
        lines = [item if isinstance(item, str) else json.dumps(item) + "\n" for item in content]
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes("".join(lines).encode())
        return path

    return save


@pytest.fixture
def record():
    words = [["The", "old", "man", "met", "Laura", "."], ["She", "thanked", "him", "."]]
    return {"doc_key": "d", "sentences": words, "clusters": [[[0, 2], [8, 8]], [[4, 4], [6, 6]]]}
