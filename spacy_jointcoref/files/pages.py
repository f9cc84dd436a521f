"""The text that a web page shows, and the way back from it to the markup."""

import html
import re
from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import accumulate
from typing import Any

_BLOCKS = frozenset(
    """
    address article aside blockquote body caption center dd details div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary
    table td th title tr ul
    """.split()
)
_NOT_PROSE = frozenset(
    "button iframe nav noscript script select style svg template textarea".split()
)
_CODE = frozenset(("code", "kbd", "samp"))
_PIECE = re.compile(r"&#?\w{1,32};?|\s+|.[^&\s]*")
_TAG = re.compile(r"<[^<>]*>")
_OPENS_PAGE = re.compile(r"(?i)(?:<[?!][^>]{0,500}>\s*){0,9}<(?:!doctype html|html)\b")
BLOCK_TAG = re.compile(rf"(?i)</?(?:{'|'.join(sorted(_BLOCKS))})\b[^<>]{{0,2000}}>")


@dataclass(slots=True)
class Page:
    source: str
    text: str = ""
    """With a blank line between blocks, and with code and quotations marked as in Markdown."""
    starts: "array[int]" = field(default_factory=lambda: array("I"))
    ends: "array[int]" = field(default_factory=lambda: array("I"))
    """With `starts`, the place in the source of each character of the text."""
    hidden: list[tuple[int, int]] = field(default_factory=list)
    """The ranges of the source between the words that hold tags, scripts and the like."""

    def place(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]

    def edited(self, edits: Iterable[Any]) -> str:
        """The source with these edits of the text made in it. Every tag stays."""
        pieces, position = [], 0
        for edit in edits:
            start, end = self.place(edit.start, edit.end)
            tags = _TAG.findall(self.source, start, end)
            pieces += [self.source[position:start], html.escape(edit.text, quote=False), *tags]
            position = end
        return "".join([*pieces, self.source[position:]])


def is_markup(text: str) -> bool:
    """Whether it is a page or a part of one. Markdown too may begin with a tag."""
    text = text.lstrip("\ufeff").strip()
    is_part = BLOCK_TAG.match(text) or (text[:1] + text[-1:] == "<>" and BLOCK_TAG.search(text))
    return bool(_OPENS_PAGE.match(text) or (is_part and not re.search(r"\n(```|#+ )", text)))


def read_page(source: str) -> Page:
    reader = _Reader(source)
    # Hidden from the parser, entities keep their length, and Word's conditions are comments.
    reader.feed(source.replace("&", "_").replace("<![", "<!_"))
    reader.close()
    reader.hide_up_to(len(source))
    reader.page.text = "".join(reader.pieces)
    return reader.page


class _Reader(HTMLParser):
    def __init__(self, source: str) -> None:
        super().__init__()
        self.page = Page(source)
        self.line_starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
        self.pieces: list[str] = []
        self.open: Counter[str] = Counter()
        self.hiding = 0
        self.line_ends, self.space = 2, False
        """What is owed before the next word."""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._pass(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._pass(tag, -1)

    def handle_data(self, data: str) -> None:
        start = self._position()
        for piece in _PIECE.finditer(self.page.source, start, start + len(data)):
            if self.open["pre"] and "\n" in piece[0]:
                self.line_ends = max(self.line_ends, 1)
            self._add(html.unescape(piece[0]).replace("\xad", ""), *piece.span())

    def hide_up_to(self, end: int) -> None:
        start = self.page.ends[-1] if self.page.ends else 0
        if "<" in self.page.source[start:end]:
            self.page.hidden.append((start, end))

    def _position(self) -> int:
        line, column = self.getpos()
        return self.line_starts[line - 1] + column

    def _pass(self, tag: str, step: int) -> None:
        at = self._position()
        if tag in _BLOCKS or (tag == "br" and step > 0):
            self.line_ends = min(self.line_ends + (1 if tag == "br" else 2), 2)
        if self.open[tag] + step < 0:
            return
        if tag == "pre":
            self._add("~~~", at, at)
            self.line_ends = 1
        elif tag in _CODE and not self.open["pre"]:
            self._add("`", at, at)
        self.open[tag] += step
        self.hiding += step * (tag in _NOT_PROSE)

    def _add(self, words: str, start: int, end: int) -> None:
        if self.hiding or not words.strip():
            self.space = self.space or bool(words)
            return
        self.hide_up_to(start)
        gap = " " * self.space
        if self.line_ends:
            gap = "\n" * self.line_ends * bool(self.pieces) + "> " * self.open["blockquote"]
        self.pieces += [gap, words]
        self.line_ends, self.space = 0, False
        page, is_literal = self.page, len(words) == end - start
        page.starts.extend([start] * len(gap))
        page.ends.extend([page.ends[-1] if page.ends else start] * len(gap))
        page.starts.extend(range(start, end) if is_literal else [start] * len(words))
        page.ends.extend(range(start + 1, end + 1) if is_literal else [end] * len(words))
