"""Output files, which appear whole or not at all and never replace an input."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import FormatError
from .compression import is_compressed, plain_path
from .finding import format_by_suffix, suffix_of
from .source import Notify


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
    """Puts a file or a folder in the place of any earlier one. It must be on the same disk."""
    real, earlier = path.resolve(), finished.with_name("earlier")
    if finished.is_file():
        with finished.open("ab") as stream:
            os.fsync(stream.fileno())
    if real.exists():
        shutil.copymode(real, finished)
    try:
        if finished.is_dir() and real.is_dir():
            # No system replaces a folder in one step.
            real.rename(earlier)
        finished.replace(real)
    finally:
        if earlier.exists() and not real.exists():
            earlier.rename(real)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A name for a new file or folder, which becomes the output if the block ends well."""
    try:
        with TemporaryDirectory(prefix=f".{path.name}.", dir=path.resolve().parent) as folder:
            yield Path(folder, "new")
            move_into_place(Path(folder, "new"), path)
    except OSError as error:
        # The user knows nothing of the scratch name.
        raise OSError(error.errno, error.strerror, str(path)) from None


def keep_copy(path: Path, notify: Notify) -> None:
    """Of a table that the user has corrected, and that a run is about to replace."""
    copies = (path.with_stem(f"{path.stem}.corrected-{number}") for number in count(1))
    copy = next(copy for copy in copies if not copy.exists())
    shutil.copy2(path, copy)
    notify(f"this run replaces {path}, so your version of it is kept as {copy}.")
