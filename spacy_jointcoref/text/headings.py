"""The lines that head a book's chapters and other divisions."""

import re
from itertools import pairwise

from .line_ends import with_line_feeds

DIVISIONS = ("chapter", "book", "volume", "part")
NUMERAL = re.compile(
    r"(\d+|[ivxlc]+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty)\.?"
)
_DIVISION = "|".join(f"{word.upper()}|{word.title()}" for word in (*DIVISIONS, "act", "scene"))
_HEADING = re.compile(
    rf"(?:{_DIVISION}|Section) (?:[IVXLC]+|\d+|[A-Z][A-Za-z-]+)(?:\.?$|[.:—] ?[^a-z].{{0,70}}$)"
    r"|[IVXLC]+\.$"
)
_BARE_NUMBER = re.compile(r"(?:[IVXLC]+|\d{1,3})(?:\.?$|\.? +[A-Z][^a-z]{2,70}$)")
_PARAGRAPH_OPENING = re.compile(
    r"(?:\A\s{0,80}|\n[^\S\n]*\n)[ \t#]{0,80}([^\s#][^\n]{0,90})(?![^\n])"
)
_FIRST = re.compile(r"(?:\w+ +)??(?:1|i|one)\b", re.IGNORECASE)
_SHORTEST_CHAPTER = 200
"""In characters. Headings that stand closer are a table of contents, or a part and its chapter."""


def is_heading(line: str) -> bool:
    """Whether a stripped line is a heading such as "Chapter 3", "ACT II: The Storm" or "IV."."""
    return bool(_HEADING.match(line))


def find_chapters(text: str) -> list[tuple[int, str]]:
    """The first character and the heading of each chapter. Bare numbers count if none is named."""
    lines = [
        (match.start(1), match[1].strip())
        for match in _PARAGRAPH_OPENING.finditer(with_line_feeds(text))
    ]
    named = _with_text([line for line in lines if _names_division(line[1])], len(text))
    numbered = [line for line in lines if _BARE_NUMBER.match(line[1])]
    if len(numbered) > max(1, 2 * len(named)):
        return _with_text(sorted(named + numbered), len(text))
    return named


def _names_division(line: str) -> bool:
    division, numeral, following, *_ = [*re.split(r"[\s.:—]+", line), "", ""]
    is_numbered = division.lower() in DIVISIONS and NUMERAL.fullmatch(numeral.lower())
    return bool(is_numbered) and division[0].isupper() and not following.islower()


def _with_text(headings: list[tuple[int, str]], length: int) -> list[tuple[int, str]]:
    """Leaves out the headings that no chapter follows."""
    kept, crowded = [], 0
    for (start, heading), (end, _) in pairwise([*headings, (length + _SHORTEST_CHAPTER, "")]):
        if end - start < _SHORTEST_CHAPTER:
            crowded += 1
            continue
        # The last entry of a table of contents may have a preface after it.
        if crowded < 3 or _FIRST.match(heading):
            kept.append((start, heading))
        crowded = 0
    return kept
