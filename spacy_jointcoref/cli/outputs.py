"""Output files, which appear whole or not at all and never replace an input."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..corpus.reading import format_by_suffix
from ..errors import FormatError


def output_format(path: Path, *, html: bool = False) -> str:
    if html and path.suffix.lower() in (".html", ".htm"):
        return "html"
    if name := format_by_suffix(path):
        return name
    suffixes = ".jsonl, .conll, .conllu" + (", .spacy or .html" if html else " or .spacy")
    raise FormatError(f"The suffix of {path} names no output format. End it in {suffixes}.")


def check_output(path: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and not path.is_file():
        raise FormatError(f"The output {path} is not a regular file. Give a file's name.")
    if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
        raise FormatError(f"The output {path} is also an input. Write it somewhere else.")
    if not path.resolve().parent.is_dir():
        raise FormatError(f"The folder {path.parent} does not exist. Create it first.")


def beside(path: Path, suffix: str) -> Path:
    """A hidden name on the output's own disk, from where moving it into place is one step."""
    real = path.resolve()
    return real.with_name(f".{real.name}.{suffix}")


def move_into_place(finished: Path, path: Path) -> None:
    with finished.open("ab") as stream:
        os.fsync(stream.fileno())
    if path.exists():
        shutil.copymode(path, finished)
    finished.replace(path.resolve())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that becomes the output if the block ends well."""
    scratch = beside(path, f"{os.getpid()}.tmp")
    try:
        yield scratch
        move_into_place(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)
