"""A text file as people save it: its lines, and messages that point into it."""

import io
import math
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TextIO, TypeVar

from ..errors import FormatError
from .compression import UNPACKING_ERRORS, decompressing, is_compressed, plain_path
from .encoding import WINDOWS, choose_encoding
from .limits import MAX_CHARACTERS

Notify = Callable[[str], None]
Line = tuple[int, str]
_Item = TypeVar("_Item")

_NOT_TEXT = (b"PK\x03\x04", b"%PDF-", b"\x1f\x8b", b"\xfd7zXZ", b"\xd0\xcf\x11\xe0")
_UNREADABLE = re.compile("[\0\ud800-\udfff]")
LINE_END = re.compile(r"\r\n?|\n")


class RestUnread(FormatError):
    """An error that puts the rest of a file out of reach, so that it cannot be skipped."""


def printable(path: Path | str) -> str:
    """A path as valid text. A byte of its name that is not UTF-8 is spelled out, as `\\xe9`."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


@dataclass(slots=True)
class Source:
    path: Path
    notify: Notify
    encoding: str | None = None
    content: bytes | None = None
    """The bytes of a pipe, which can be read only once."""
    format: str | None = None
    """The format that the user named, whatever the suffix and the content suggest."""
    name: str = ""
    """For documents that have no name of their own. By default, the file's without suffixes."""
    sentence_ids: set[str] = field(default_factory=set, repr=False)
    """The first of each CoNLL-U document so far. The sources of one run share the set."""
    _is_encoding_chosen: bool = field(default=False, init=False, repr=False)

    def __post_init__(self) -> None:
        self.name = self.name or printable(plain_path(self.path).stem)

    @property
    def label(self) -> str:
        return printable(self.path.as_posix())

    def error(self, line: int | None, cause: str) -> FormatError:
        where = f"{self.label}, line {line}" if line else self.label
        return FormatError(f"{where}: {cause}")

    def check_characters(self, line: int, text: str) -> None:
        """Refuses too long a line and bytes that did not decode, which spoil one document only."""
        if len(text) > MAX_CHARACTERS:
            raise self.error(line, _too_long("line"))
        if found := _UNREADABLE.search(text):
            what = "holds a NUL, and so is not" if found[0] == "\0" else "is not"
            raise self.error(
                line + len(LINE_END.findall(text, 0, found.start())),
                f"this {what} valid {self.encoding} text. Repair the file, or name its encoding "
                "with --encoding.",
            )

    def lines(self) -> Iterator[Line]:
        """Numbered lines, without the whitespace round them."""
        for number, line in self.raw_lines():
            yield number, line if len(line) > MAX_CHARACTERS else line.strip(" \t\r\n\x1a")

    def raw_lines(self) -> Iterator[Line]:
        """With their ends. One past the limit is cut after it, for `check_characters` to refuse."""
        number, line = 0, ""
        try:
            with self._decoded() as stream:
                while following := stream.readline(MAX_CHARACTERS + 1):
                    previous, line = line, following
                    is_rest = previous and not previous.endswith(("\n", "\r"))
                    # A program on Windows may turn each CRLF into CR CRLF.
                    if not is_rest and (previous[-1:], line) != ("\r", "\r\n"):
                        number += 1
                        # Files joined with `cat` have a byte-order mark at the start of each.
                        yield number, line.lstrip("\ufeff")
        except FormatError as error:
            raise (rest_unread(error) if number else error) from None

    def text(self, *, checked: bool = True) -> str:
        """The whole text with its own line ends, so that offsets point into the original."""
        with self._decoded() as stream:
            text = stream.read(MAX_CHARACTERS + 1)
        if len(text) > MAX_CHARACTERS:
            raise self.error(None, _too_long("text"))
        if checked:
            self.check_characters(1, text)
        return text.removeprefix("\ufeff")

    @contextmanager
    def binary(self) -> Iterator[BinaryIO]:
        """The file's bytes, unpacked."""
        try:
            if self.content is None and not self.path.is_file():
                self.content = self.path.read_bytes()
            raw = self.path.open("rb") if self.content is None else io.BytesIO(self.content)
        except OSError as error:
            raise self.error(None, f"{error.strerror}. Check the path.") from None
        try:
            with raw, decompressing(raw, self.path) as stream:
                if is_compressed(self.path) and not raw.read(1):
                    raise EOFError("it is empty")
                raw.seek(0)
                yield stream
        except UNPACKING_ERRORS as error:
            cause = f"the file is cut short or damaged ({error}). Copy or pack it again."
            raise rest_unread(self.error(None, cause)) from None

    @contextmanager
    def _decoded(self) -> Iterator[TextIO]:
        """The text as a stream, with any byte-order mark of UTF-8 still in it."""
        if not self._is_encoding_chosen:
            self._choose_encoding()
        with self.binary() as raw:
            try:
                stream = io.TextIOWrapper(raw, self.encoding, "surrogateescape", "")
            except LookupError:
                cause = f"{self.encoding!r} is not an encoding. Try utf-8, utf-16 or cp1252."
                raise self.error(None, cause) from None
            try:
                yield stream
            except UnicodeError:
                cause = f"this is not {self.encoding} text. Name its encoding with --encoding."
                raise self.error(None, cause) from None

    def _choose_encoding(self) -> None:
        with self.binary() as raw:
            if raw.read(8).startswith(_NOT_TEXT):
                cause = (
                    "this is not a text file. Save it as plain text, or if it is compressed, end "
                    "its name in .gz, .bz2 or .xz."
                )
                raise self.error(None, cause)
        with self.binary() as raw:
            # The search for a first accent must not unpack a large file twice.
            is_brief = self.encoding or is_compressed(self.path)
            encoding = choose_encoding(raw, self.encoding, 2**25 if is_brief else math.inf)
        if encoding == WINDOWS and not self.encoding:
            self.notify(
                f"{self.label} is not UTF-8, so it was read as Windows-1252. If its accents look "
                "wrong, name its encoding with --encoding."
            )
        self.encoding, self._is_encoding_chosen = encoding, True


def rest_unread(error: FormatError) -> RestUnread:
    if isinstance(error, RestUnread):
        return error
    return RestUnread(f"{error} The rest of the file was not read.")


def look_ahead(items: Iterator[_Item], most: int) -> Iterator[_Item]:
    """The first few. Damage among them is left to the reader, which gives the good ones first."""
    yield from islice(items, 1)
    with suppress(RestUnread):
        yield from islice(items, most - 1)


def _too_long(what: str) -> str:
    return f"the {what} is longer than the limit of {MAX_CHARACTERS:,} characters. Split it."
