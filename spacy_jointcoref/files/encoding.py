"""Which encoding a file has."""

from typing import BinaryIO

from charset_normalizer import CharsetMatch, from_bytes

WINDOWS = "cp1252"
_ENCODINGS = ["utf_8", "utf_16", "utf_32", WINDOWS]
_WIDE_WITHOUT_MARK = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
_CONTROLS = bytes(range(32))
_BLOCK = 1 << 20


def choose_encoding(stream: BinaryIO, named: str | None) -> str:
    """A byte-order mark outranks the encoding that the user named."""
    sample = _read_sample(stream, search=not named)
    # Almost any bytes are valid UTF-16, but English in it always has zero bytes.
    allowed = _ENCODINGS + (_WIDE_WITHOUT_MARK if 0 in sample else [])
    # The library's measure of mess takes much good text for bad, so nothing is refused by it.
    matches = from_bytes(sample, cp_isolation=allowed, threshold=99, preemptive_behaviour=False)
    best = max(matches, key=_fit_for_english, default=None)
    if named and not (best and best.bom):
        return named
    if best and best.encoding != WINDOWS:
        return best.encoding.replace("_", "-")
    return "utf-8" if _is_damaged_utf8(sample) else WINDOWS


def _read_sample(stream: BinaryIO, search: bool) -> bytes:
    """The first block that is more than plain ASCII, up to the end of a character."""
    block = stream.read(_BLOCK)
    while search and block and block.isascii() and 0 not in block:
        block = stream.read(_BLOCK)
    sample = bytearray(block)
    while not sample[-2:].isascii() and len(sample) < 2 * _BLOCK and (more := stream.read(4)):
        sample += more
    return bytes(sample)


def _fit_for_english(match: CharsetMatch) -> tuple[bool, int, bool]:
    plain = str(match).encode("ascii", "ignore")
    printing = len(plain.translate(None, _CONTROLS))
    return match.bom, printing - plain.count(0), match.encoding == "utf_8"


def _is_damaged_utf8(sample: bytes) -> bool:
    """One stray byte makes UTF-8 pass for Windows-1252, which would garble every accent."""
    good = sample.decode("utf-8", "ignore")
    return len(good) - len(good.encode("ascii", "ignore")) >= len(sample) - len(good.encode())
