"""The headings of raw text, and which of them begin a book's chapters.

Books word their headings in endless ways, so chapters are found as a rising series of like lines.
"""

import re
from collections import defaultdict
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from ..english.words.heading_words import DIVISIONS, LAST, PARTS, read_numbering
from .line_ends import with_line_feeds

_MARKUP = " \t\r\xa0\ufeff#_*=~[]<>—–-"
_PARAGRAPH = re.compile(r"^.*\S.*(?:\n.*\S.*)*", re.MULTILINE)
_LINE = re.compile(r"^.*\S.*", re.MULTILINE)
_GOES_ON = re.compile(r"\s*[a-z]")
_NOT_IN_TITLE = re.compile(r"\b[a-z]\w{4}|[\"“”,:!?]|\b[a-z].*\.$")
_LONGEST_LINE, _LONGEST_HEADING = 90, 200
_SHORTEST_UNNUMBERED = 4000
"""Characters of a usual chapter, where nothing but capitals marks its heading."""


class Heading(NamedTuple):
    start: int
    end: int
    text: str
    """Its first line, without markup. A chapter's begins with that of its part."""
    division: str = ""
    """The word that goes with the number, in lower case."""
    number: int = 0
    is_titled: bool = True


def is_heading(line: str) -> bool:
    """Whether a line needs no series to be a heading, as "Chapter 3" and "IV." do not."""
    found = read_numbering(line)
    is_numeral = found and found.style == "roman" and not found.title and line.endswith(".")
    return bool(found and (found.division in DIVISIONS or is_numeral))


def find_headings(text: str) -> tuple[list[Heading], list[Heading]]:
    """All the headings, and those of the chapters."""
    text = with_line_feeds(text)
    if "\n" not in text:
        return [], []
    headings, by_shape = [], defaultdict(list)
    paragraphs = list(_PARAGRAPH.finditer(text))
    for paragraph in paragraphs if len(paragraphs) > 1 else _LINE.finditer(text):
        first = paragraph[0].partition("\n")[0]
        line, is_short = first.strip(_MARKUP), len(paragraph[0]) <= _LONGEST_HEADING
        start = paragraph.start() + first.find(line)
        if found := read_numbering(line):
            end = paragraph.end() if is_short and not found.title else start + len(line)
            runs_on = bool(found.title) and not is_short
            heading = Heading(start, end, line, found.division, found.number, bool(found.title))
            shape = (found.division,) if found.division else (found.style, heading.is_titled)
            # A page's number may stand in mid-sentence.
            is_page = line.isdigit() and _GOES_ON.match(text, paragraph.end())
            if (found.division or not runs_on) and not is_page:
                by_shape[shape, runs_on].append(heading)
            if not runs_on and (found.division in DIVISIONS or _is_title(line)):
                headings.append(heading)
        elif first == paragraph[0] and _is_title(line):
            headings.append(Heading(start, start + len(line), line))
    return headings, _chapters(list(by_shape.values()), headings, len(text))


def _is_title(line: str) -> bool:
    return len(line) <= _LONGEST_LINE and line[:1].isupper() and not _NOT_IN_TITLE.search(line)


def _chapters(alike: list[list[Heading]], headings: list[Heading], length: int) -> list[Heading]:
    every = list(filter(None, (_series(lines, length) for lines in alike)))
    covering = [series for series in every if len(series) > 1 and _covers(series, length)]
    named = [series for series in every if series[0].division in {"chapter", *PARTS}]
    capitals = [heading for heading in headings if heading.text.isupper() and not heading.number]
    if len(capitals) < 4 or median_low(_sizes(capitals, length)) < _SHORTEST_UNNUMBERED:
        capitals = []

    def rank(series: list[Heading]) -> tuple[bool, bool, int, int]:
        # Sections begin again at 1 in every chapter.
        restarts = sum(heading.number == 1 for heading in series[1:])
        division = series[0].division
        return division == "chapter", division not in PARTS, -restarts, len(series)

    chapters = max(covering or named, key=rank, default=capitals)
    for parts in sorted(covering, key=len, reverse=True):
        if parts is not chapters and parts[0].division in PARTS:
            chapters = [_in_part(chapter, parts) for chapter in chapters]
    return chapters


def _series(lines: list[Heading], length: int) -> list[Heading]:
    """Those of some like lines whose numbers rise, less any table of contents or list."""
    runs: list[list[tuple[Heading, int]]] = []
    last = -9
    following = [line.number for line in lines[1:]] + [0]
    for line, size, after in zip(lines, _sizes(lines, length), following, strict=True):
        # A heading may be lost, or its number misprinted.
        if 0 < line.number - last <= 3 or after == last + 2 or (runs and line.number == LAST):
            runs[-1].append((line, size))
        elif line.number == 1 or after == line.number + 1 or len(lines) == 1:
            runs.append([(line, size)])
        else:
            continue
        last = after - 1 if after == last + 2 else line.number
    sizes = [[size for _, size in run] for run in runs]
    least = median_low(max(sizes, key=sum, default=[0])) / 12
    kept = (run for run, own in zip(runs, sizes, strict=True) if median_low(own) > least)
    return [line for run in kept for line, _ in run]


def _sizes(headings: list[Heading], length: int) -> list[int]:
    return [end - start for start, end in pairwise([*(one.start for one in headings), length])]


def _covers(series: list[Heading], length: int) -> bool:
    """Numbered stanzas or rules fill only a page or two of their book."""
    sizes = _sizes(series, length)
    return sum(min(size, 4 * median_low(sizes)) for size in sizes) > length / 2


def _in_part(chapter: Heading, parts: list[Heading]) -> Heading:
    before = [part.text.rstrip(".") for part in parts if part.start < chapter.start]
    return chapter._replace(text=", ".join([*before[-1:], chapter.text]))
