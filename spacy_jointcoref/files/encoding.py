"""Which encoding a file has."""

import codecs
import math
from contextlib import suppress
from typing import Any

import chardet

from .compression import UNPACKING_ERRORS

WINDOWS = "cp1252"
_ENCODINGS = f"utf-8 utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be {WINDOWS}".split()
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_SAMPLE_BYTES = 1 << 17


def choose_encoding(stream: Any, named: str | None, most_bytes: float = math.inf) -> str:
    """A byte-order mark outranks the encoding that the user named."""
    sample = _read_sample(stream, most_bytes)
    if named and not sample.startswith(_MARKS):
        return named
    found = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
    name = codecs.lookup(found or "utf-8").name
    # One stray byte must not make UTF-8 pass for Windows-1252, which would garble every accent.
    good = sample.decode("utf-8", "ignore")
    accents = len(good) - len(good.encode("ascii", "ignore"))
    return "utf-8" if name == WINDOWS and accents >= len(sample) - len(good.encode()) else name


def _read_sample(stream: Any, most_bytes: float) -> bytes:
    """The first stretch that is more than plain ASCII. Damage is reported when it is reached."""
    sample, skipped = b"", 0
    with suppress(*UNPACKING_ERRORS):
        while len(sample) < _SAMPLE_BYTES and (block := stream.read1(_SAMPLE_BYTES // 2)):
            sample += block
            if sample.isascii() and 0 not in sample and skipped < most_bytes:
                sample, skipped = b"", skipped + len(sample)
    return sample
