"""Finds the book itself between each Project Gutenberg header and licence."""

import re

from ..text.line_ends import with_line_feeds

_FLAGS = re.IGNORECASE | re.MULTILINE
_PROJECT = r"(?:the |this )?(?:copyrighted )?project gutenberg"
# A long title takes the closing stars to the next line. Files of the 1990s end in "small print".
_HEADER_END = re.compile(
    rf"^ *(?:\*{{3}} ?start of {_PROJECT}(?:[^*]{{0,300}}\*{{3}})?|\*end[* ]the small print).*\n?",
    _FLAGS,
)
_CREDITS = re.compile(
    r"\s*(?:produced by|e-?text prepared by|this e-?(?:text|book) was (?:prepared|produced) by)"
    r"(?:.*\S.*\n){1,6}(?=[^\S\n]*\n)",
    _FLAGS,
)
_LICENCE_START = re.compile(rf"^ *(?:\*{{3}} ?)?end of {_PROJECT}", _FLAGS)


def find_volumes(text: str) -> list[tuple[int, int]]:
    """The start and end of each book in the text, which is all of it if it has neither mark."""
    lines = with_line_feeds(text)
    headers = list(_HEADER_END.finditer(lines))
    starts = [(_CREDITS.match(lines, header.end()) or header).end() for header in headers] or [0]
    limits = [*(header.start() for header in headers[1:]), len(text)]
    volumes = []
    for start, limit in zip(starts, limits, strict=True):
        licence = _LICENCE_START.search(lines, start, limit)
        volumes.append((start, licence.start() if licence else limit))
    return [(start, end) for start, end in volumes if text[start:end].strip()]


def join_volumes(text: str, volumes: list[tuple[int, int]]) -> str:
    """Spaces take the place of what stands between them, so that offsets hold."""
    joined = ""
    for start, end in volumes:
        joined = joined.ljust(start - volumes[0][0] - 2) + "\n\n" * bool(joined) + text[start:end]
    return joined
