"""Finds the book itself between a Project Gutenberg header and licence."""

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


def find_body(text: str) -> tuple[int, int]:
    """The start and end of the book in the text, which is all of it if it has neither mark."""
    lines, start = with_line_feeds(text), 0
    if header := _HEADER_END.search(lines):
        start = (_CREDITS.match(lines, header.end()) or header).end()
    licence = _LICENCE_START.search(lines, start)
    return start, licence.start() if licence else len(text)
