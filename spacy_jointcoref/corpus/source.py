"""A text file as people save it: its encoding, its lines, and messages that point into it."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TextIO

from ..errors import FormatError
from .limits import MAX_CHARACTERS

Notify = Callable[[str], None]
Line = tuple[int, str]

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_PACKED = (b"PK\x03\x04", b"%PDF-", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")
_BLOCK = 1 << 20
_UNREADABLE = re.compile("[\0\ud800-\udfff]")


@dataclass(slots=True)
class Source:
    path: Path
    notify: Notify
    encoding: str | None = None
    content: bytes | None = None
    """The bytes of a pipe, which can be read only once."""

    def error(self, line: int | None, cause: str) -> FormatError:
        where = f"{self.path}, line {line}" if line else f"{self.path}"
        return FormatError(f"{where}: {cause}")

    def check_characters(self, line: int, text: str) -> None:
        """Refuses bytes that did not decode. They spoil one document, and not the whole file."""
        if found := _UNREADABLE.search(text):
            raise self.error(
                line + text.count("\n", 0, found.start()),
                f"this is not valid {self.encoding} text. Repair the file, or name its encoding "
                "with --encoding.",
            )

    def lines(self) -> Iterator[Line]:
        """Numbered lines, without the whitespace and byte-order marks round them."""
        with self._decoded(newline=None) as stream:
            number = 0
            while line := stream.readline(MAX_CHARACTERS + 1):
                number += 1
                if len(line) > MAX_CHARACTERS:
                    raise self.error(number, _too_long("line"))
                # Files joined with `cat` have a byte-order mark at the start of each.
                yield number, line.lstrip("\ufeff").strip(" \t\n\x1a")

    def text(self) -> str:
        """The whole text with its own line ends, so that offsets point into the original."""
        with self._decoded(newline="") as stream:
            text = stream.read(MAX_CHARACTERS + 1)
        if len(text) > MAX_CHARACTERS:
            raise self.error(None, _too_long("text"))
        self.check_characters(1, text)
        return text.removeprefix("\ufeff")

    @contextmanager
    def binary(self) -> Iterator[BinaryIO]:
        try:
            if self.content is None and not self.path.is_file():
                self.content = self.path.read_bytes()
            with self.path.open("rb") if self.content is None else io.BytesIO(self.content) as raw:
                yield raw
        except OSError as error:
            raise self.error(None, f"{error.strerror}. Check the path.") from None

    @contextmanager
    def _decoded(self, newline: str | None) -> Iterator[TextIO]:
        with self.binary() as raw:
            self.encoding = self._choose_encoding(raw)
            raw.seek(0)
            try:
                stream = io.TextIOWrapper(raw, self.encoding, "surrogateescape", newline)
            except LookupError:
                cause = f"{self.encoding!r} is not an encoding. Try utf-8, utf-16 or cp1252."
                raise self.error(None, cause) from None
            try:
                yield stream
            except UnicodeError:
                cause = f"this is not {self.encoding} text. Name its encoding with --encoding."
                raise self.error(None, cause) from None

    def _choose_encoding(self, raw: BinaryIO) -> str:
        block = raw.read(_BLOCK)
        for mark, encoding in _MARKS:
            if block.startswith(mark):
                return encoding
        if block.startswith(_PACKED):
            raise self.error(None, "this is not a text file. Unpack it, or save it as plain text.")
        if self.encoding:
            return self.encoding
        # English in UTF-16 has a zero in nearly every other byte.
        for encoding, high_bytes in (("utf-16-le", block[1::2]), ("utf-16-be", block[::2])):
            if high_bytes.count(0) > len(block) / 4:
                return encoding
        while block and block.isascii():
            block = raw.read(_BLOCK)
        if _is_mostly_utf8(block + raw.read(4)):
            return "utf-8"
        self.notify(
            f"{self.path} is not UTF-8, so it was read as Windows-1252. If its accents look wrong, "
            "name its encoding with --encoding."
        )
        return "cp1252"


def _is_mostly_utf8(block: bytes) -> bool:
    """One stray byte among good UTF-8 is damage, and no sign of another encoding."""
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(block, len(block) < _BLOCK)
    bad = text.count("\ufffd") - block.count("\ufffd".encode())
    return len(text) - len(text.encode("ascii", "ignore")) >= 2 * bad


def _too_long(what: str) -> str:
    return f"the {what} is longer than the limit of {MAX_CHARACTERS:,} characters. Split it."
