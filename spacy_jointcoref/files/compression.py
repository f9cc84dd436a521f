"""Files packed with gzip, bzip2 or xz, which are known by their last suffix."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

_OPENERS: dict[str, Callable[[BinaryIO, str], Any]] = {
    # With no name and no time in the header, the same data always gives the same bytes.
    ".gz": lambda stream, mode: gzip.GzipFile("", mode, 6, stream, mtime=0),
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
UNPACKING_ERRORS = (EOFError, OSError, zlib.error, lzma.LZMAError)


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in _OPENERS


def plain_path(path: Path) -> Path:
    """The path without its suffix of compression, if it has one."""
    return path.with_suffix("") if is_compressed(path) else path


def decompressing(stream: BinaryIO, path: Path) -> AbstractContextManager[BinaryIO]:
    return _wrap(stream, path, "rb")


def compressing(stream: BinaryIO, path: Path) -> AbstractContextManager[BinaryIO]:
    """Writes to the stream, packed as the path's suffix asks, and leaves it open."""
    return _wrap(stream, path, "wb")


def compress(data: bytes, path: Path) -> bytes:
    """The data as a whole file. Such files, one after another, are a file too."""
    packed = io.BytesIO()
    with compressing(packed, path) as stream:
        stream.write(data)
    return packed.getvalue()


def _wrap(stream: BinaryIO, path: Path, mode: str) -> AbstractContextManager[BinaryIO]:
    opener = _OPENERS.get(path.suffix.lower())
    return opener(stream, mode) if opener else nullcontext(stream)
