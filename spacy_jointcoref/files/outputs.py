"""Output files, which appear whole or not at all and never replace an input."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import FormatError
from .compression import is_compressed, plain_path
from .finding import format_by_suffix, suffix_of


def output_format(path: Path, also: dict[str, str] | None = None) -> str:
    """The format that the suffix names: one for corpora, or one in `also`, by its suffix."""
    also = also or {}
    name = also.get(suffix_of(path)) or format_by_suffix(path)
    if name is None:
        suffixes = ", ".join([".jsonl", ".conll", ".conllu", ".spacy", *also])
        raise FormatError(f"The suffix of {path} names no output format. Use one of {suffixes}.")
    if name == "parquet" and is_compressed(path):
        raise FormatError(f"Parquet is compressed already. Write {plain_path(path)}.")
    return name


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
