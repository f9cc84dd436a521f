"""Files packed with gzip, bzip2 or xz, which are known by their last suffix."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

_PACKERS: dict[str, Callable[[bytes], bytes]] = {
    # With no time in the header, the same data always gives the same bytes.
    ".gz": partial(gzip.compress, compresslevel=6, mtime=0),
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
}
_UNPACKERS = {".bz2": bz2.BZ2Decompressor, ".xz": lzma.LZMADecompressor}
UNPACKING_ERRORS = (EOFError, OSError, zlib.error, lzma.LZMAError)


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in _PACKERS


def plain_path(path: Path) -> Path:
    """The path without its suffix of compression, if it has one."""
    return path.with_suffix("") if is_compressed(path) else path


def compress(data: bytes, path: Path) -> bytes:
    """The data as a whole file. Such files, one after another, are a file too."""
    return _PACKERS.get(path.suffix.lower(), bytes)(data)


def decompressing(stream: BinaryIO, path: Path) -> Any:
    if unpacker := _UNPACKERS.get(path.suffix.lower()):
        return io.BufferedReader(_Streams(stream, unpacker))
    return gzip.open(stream) if is_compressed(path) else stream


class _Streams(io.RawIOBase):
    """Python's own readers stop in silence at a later stream that is damaged, and at padding."""

    def __init__(self, packed: BinaryIO, unpacker: Callable[[], Any]) -> None:
        self._blocks = iter(partial(packed.read, io.DEFAULT_BUFFER_SIZE), b"")
        self._new, self._unpacker = unpacker, unpacker()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        unpacked = b""
        while not unpacked:
            if self._unpacker.eof:
                blocks = chain([self._unpacker.unused_data], self._blocks)
                if not (block := next(filter(None, (b.lstrip(b"\0") for b in blocks)), b"")):
                    return 0
                self._unpacker = self._new()
            elif not self._unpacker.needs_input:
                block = b""
            elif not (block := next(self._blocks, b"")):
                raise EOFError("it ends too soon")
            unpacked = self._unpacker.decompress(block, len(buffer))
        buffer[: len(unpacked)] = unpacked
        return len(unpacked)
