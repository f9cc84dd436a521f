"""A PDF's lines, joined into paragraphs. Importing this needs the extra `documents`."""

import re
import zlib
from base64 import a85decode
from collections import Counter
from contextlib import closing, suppress
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2

from ..errors import FormatError

_STREAM = re.compile(rb"(?s)obj\s*(<<.{0,2000}?)stream\r?\n(.*?)endstream")
_SENTENCE_END = re.compile(r"[.!?:][\"'”’)]*$")
# PDFium joins a word that was divided at a line's end, and leaves this mark for the hyphen.
_HYPHEN = "[\x02\ufffe]"


class _Line(NamedTuple):
    text: str
    left: float
    right: float
    top: float
    bottom: float
    """Of its first and last character. They differ where a divided word joins two lines."""


def unpacks_past(data: bytes, limit: int) -> bool:
    """PDFium has no limit to set. It never unpacks a picture to find the text."""
    for stream in _STREAM.finditer(data):
        about, body = stream[1].rpartition(b"obj")[2], stream[2]
        if not re.search(rb"/Subtype\s*/Image", about):
            with suppress(zlib.error, ValueError):
                body = a85decode(body.strip(), adobe=True) if b"/ASCII85" in about else body
                while body and limit >= 0:
                    limit -= len(body := zlib.decompressobj().decompress(body, limit + 1))
        if limit < 0:
            return True
    return False


def read_pdf(data: bytes) -> str:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error):
            raise FormatError("it is locked with a password. Save a copy without one.") from None
        raise
    with closing(document):
        lines = _without_margins([_lines(page) for page in document])
    if not lines:
        raise FormatError("it holds no text, and may be a scan. Run OCR on it first.")
    text = re.sub(rf"{_HYPHEN}(?=[a-z])", "", "".join(_joined(lines)))
    return re.sub(_HYPHEN, "-", text)


def _lines(page: Any) -> list[_Line]:
    with closing(page), closing(page.get_textpage()) as text:
        codes = (pypdfium2.raw.FPDFText_GetUnicode(text, at) for at in range(text.count_chars()))
        lines = []
        for line in re.finditer(r"\S(?:[^\r\n]*\S)?", "".join(map(chr, codes))):
            first, last = (
                text.get_charbox(at, loose=True) for at in (line.start(), line.end() - 1)
            )
            words = line[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            lines.append(_Line(words.replace("\0", ""), first[0], last[2], first[1], last[1]))
        return lines


def _without_margins(pages: list[list[_Line]]) -> list[_Line]:
    """Leaves out the page numbers and running heads, which stand in mid-sentence."""

    def wording(line: _Line) -> tuple[str, int]:
        return re.sub(r"[\d\s]", "", line.text), round(line.top / 5)

    edges = Counter(wording(line) for page in pages for line in {*page[:2], *page[-2:]})
    return [
        line
        for page in pages
        for line in page
        if edges[wording(line)] < 2 or line.text.endswith(".") or len(page) == 1
    ]


def _joined(lines: list[_Line]) -> list[str]:
    """A paragraph ends before a wider gap or an indent, or with room left for the next word."""
    steps = sorted(a.bottom - b.top for a, b in pairwise(lines) if a.bottom - b.top > 1) or [0]
    widths = sorted(line.right - line.left for line in lines)
    step, width = steps[len(steps) // 4], widths[len(widths) * 4 // 5]
    pieces = [lines[0].text]
    for above, line in pairwise(lines):
        word = (line.right - line.left) * (len(line.text.split()[0]) + 6) / len(line.text)
        room = width - (above.right - above.left)
        ends = room > max(word, width / 2) or above.bottom - line.top > 1.2 * step
        if _SENTENCE_END.search(above.text):
            ends = ends or room > word or step / 3 < line.left - above.left < width / 4
        pieces += ["\n\n" if ends and not line.text[:1].islower() else " ", line.text]
    return pieces
