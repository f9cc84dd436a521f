"""Pairs the quotation marks of raw text."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import groupby, pairwise

from ..english.words.speech_words import ELISIONS, SPEECH_VERB_FORMS
from .layout import Layout

_MARK = re.compile(r"[\"“”«»„‘`'’](?:(?<=`)`|(?<=')')?")
_WORD = re.compile(r"\w+")
_SINGLE = ("'", "‘", "’", "`")
_OPENING = ("“", "«", "„", "``", "‘", "`")
_CLOSING = ("”", "»", "''")
_CERTAIN = 9.0
_UNPAIRED = 3.0
"""The cost of a quotation that is never closed, or never opened, against the marks' own cues."""
_CONTEXT = 40
_BLANKS = " \t\r\n\xa0_*"
_DASH = "(?:[—―–]|--(?!-))"
_OPENING_DASH = re.compile(rf"{_DASH} ?(?=[^\W\d_a-z])")
_SAID = "|".join(sorted(SPEECH_VERB_FORMS))
_NAME = r"(?:(?:Mrs?|Ms|Dr)\.\s)?[A-Z]\w{0,30}(?:\s[A-Z]\w{1,30}){0,2}"
_SPEAKER = rf"(?:he|she|(?:the|his|her|my) \w{{1,30}}(?: \w{{1,30}})?|{_NAME})"
_TAG_AFTER_DASH = re.compile(
    rf"(?:[,!?]|\w(?= ?{_DASH}))(?:\s?{_DASH})?\s?"
    rf"(?:(?:{_SAID})\s{_SPEAKER}|{_SPEAKER}\s(?:{_SAID}))\b(?! that)"
)
_END_OF_TAG = re.compile(
    rf"(?<!Mr)(?<!Mrs)(?<!Dr)\.\s+|\s?{_DASH}[,.]?\s?|,\s+(?!\w+ing\b|and\b|with\b)"
)
_NARRATION = re.compile(r"(?:He|She|His|Her)\s\w+ed\b")


@dataclass(slots=True)
class Quotation:
    """Character offsets, with the marks."""

    start: int
    end: int
    is_closed: bool = True


@dataclass(slots=True)
class _Mark:
    start: int
    end: int
    block: int
    opens: float
    """The evidence that it opens a quotation. Below zero, that it closes one."""


def find_quotations(text: str, layout: Layout) -> list[Quotation]:
    """Sorted by start. Two quotations are apart or nested, and none leaves its block."""
    doubles: list[_Mark] = []
    singles: list[_Mark] = []
    opaque_starts = [start for start, _ in layout.opaque]
    for match in _MARK.finditer(text):
        start, end = match.span()
        if start and text[start - 1].isalnum() and text[end : end + 1].isalnum():
            continue
        opaque = bisect_right(opaque_starts, start)
        if opaque and start < layout.opaque[opaque - 1][1]:
            continue
        before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
        is_single = match[0] in _SINGLE
        opens = (_single_direction if is_single else _direction)(match[0], before, after)
        is_open = doubles and doubles[-1].opens > 0
        is_inches = before[-1:].isdigit() and not (is_single or is_open)
        if opens is not None and not is_inches:
            block = bisect_right(layout.breaks, start)
            (singles if is_single else doubles).append(_Mark(start, end, block, opens))
    bounds = [0, *layout.breaks, len(text)]
    found = _after_dashes(text, bounds)
    for marks, pair in ((doubles, _pair_doubles), (singles, _pair_singles)):
        for block, group in groupby(marks, key=lambda mark: mark.block):
            found += pair(list(group), text, bounds[block], bounds[block + 1])
    return _nested(found)


def _after_dashes(text: str, bounds: list[int]) -> list[Quotation]:
    """Dialogue in which a dash opens each turn. One such paragraph alone is a credit or an item."""
    turns = [
        (dash.start(), start + len(text[start:end].rstrip()))
        for start, end in pairwise(bounds)
        if (dash := _OPENING_DASH.match(text, start, end))
    ]
    turns = [(start, end) for start, end in turns if text[end - 1] in ".!?…—:"]
    tags = [_TAG_AFTER_DASH.search(text, start + 2, end) for start, end in turns]
    if len(turns) < 2 or not (any(tags) or any(text[end - 1] in "?!" for _, end in turns)):
        return []
    quotations = []
    for (start, end), tag in zip(turns, tags, strict=True):
        quotations.append(Quotation(start, tag.start() + 1 if tag else end))
        rest = tag and _END_OF_TAG.search(text, tag.end(), end)
        if rest and rest.end() < end and not _NARRATION.match(text, rest.end()):
            quotations.append(Quotation(rest.end(), end))
    return quotations


def _direction(mark: str, before: str, after: str) -> float:
    if mark in _OPENING:
        return _CERTAIN
    if mark in _CLOSING:
        return -_CERTAIN
    left, right = before.rstrip("_*")[-1:], after.lstrip("_*")[:1]
    space_left, space_right = not left.strip() or left in "([", not right.strip()
    if space_left and space_right:
        return _spaced_direction(before.rstrip(_BLANKS), after.lstrip(_BLANKS))
    if space_left:
        # Text that was split into tokens may have had only its punctuation joined up again.
        return -2.0 if right in ",;:)!?" or after[:2] == ". " else _CERTAIN
    if space_right:
        return -_CERTAIN
    return 2.0 if right.isalnum() else -2.0


def _spaced_direction(before: str, after: str) -> float:
    """Tokenised text has a space on both sides of a mark, so only the words around it tell."""
    if not before or not after:
        return _CERTAIN if after else -_CERTAIN
    left, right = before[-1], after[0]
    if right == '"' or left == '"':
        return -4.0 if right == '"' else 4.0
    following = _WORD.findall(after.split('"')[0].lower())[:4]
    tag_follows = not SPEECH_VERB_FORMS.isdisjoint(following)
    preceding = _WORD.findall(before.split('"')[-1].lower())[-4:]
    tag_precedes = not SPEECH_VERB_FORMS.isdisjoint(preceding)
    if left == ":":
        return 3.0
    if left in "!?":
        return -4.0 if right.islower() else -2.0 if tag_follows else -0.7
    if left in ",;-—":
        if right.islower():
            return -3.0 if tag_follows else 1.0 if tag_precedes else -0.5
        return 2.0 if tag_precedes else -1.0 if tag_follows else 0.7
    if left == ".":
        if right.islower():
            return -2.0
        addresses = following[:1] in (["oh"], ["yes"], ["no"], ["well"], ["why"], ["you"])
        return 1.0 if tag_precedes or addresses else 0.0
    return 1.0 if right.isupper() else 0.0


def _single_direction(mark: str, before: str, after: str) -> float | None:
    """None for an apostrophe. A weak close, as after "boys", may still be one."""
    left, right = before.rstrip("_*")[-1:], after.lstrip("_*")[:1]
    space_left = not left.strip() or left in '([“"—-'
    if space_left and right.isalnum():
        word = _WORD.search(after)
        elided = right.isdigit() or (word and word[0].lower() in ELISIONS | {"s", "d", "m"})
        return None if mark == "’" or (elided and mark != "‘") else _CERTAIN
    if mark in _OPENING:
        return _CERTAIN
    if left.strip():
        return -1.0 if left.isalnum() else None if right.isalnum() else -_CERTAIN
    before, after = before.rstrip(_BLANKS), after.lstrip(_BLANKS)
    if before[-1:].isalnum():
        if before.lower().endswith(("in", " an", " o", " y", " d")):  # goin ', an ', o '
            return None
        return -1.0 if mark == "’" or not after[:1].isupper() or before[-1] == "s" else 1.5
    if mark == "’":
        return -_CERTAIN
    opens = _spaced_direction(before.replace("'", '"'), after.replace("'", '"'))
    return opens if abs(opens) > 1 else 0.0


def _pair_doubles(marks: list[_Mark], text: str, start: int, end: int) -> list[Quotation]:
    quotations: list[Quotation] = []
    opened = None
    for mark, opens in zip(marks, _likeliest_directions(marks), strict=True):
        if opens:
            if opened is not None:
                quotations.append(Quotation(opened, mark.start, is_closed=False))
            opened = mark.start
        elif opened is not None:
            quotations.append(Quotation(opened, mark.end))
            opened = None
        elif start == 0 and mark is marks[0] and text[: mark.start].strip():
            quotations.append(Quotation(0, mark.end))  # An excerpt that begins in mid-speech.
    if opened is not None:
        quotations.append(Quotation(opened, end, is_closed=False))
    return quotations


def _likeliest_directions(marks: list[_Mark]) -> list[bool]:
    """Viterbi over open and close, so that one stray mark does not turn the rest inside out."""
    inside, outside = -_UNPAIRED, 0.0
    came_from_inside = []
    for mark in marks:
        came_from_inside.append((inside > outside - _UNPAIRED, inside - _UNPAIRED > outside))
        inside, outside = (
            max(outside, inside - _UNPAIRED) + mark.opens / 2,
            max(inside, outside - _UNPAIRED) - mark.opens / 2,
        )
    opens = inside - _UNPAIRED / 2 > outside
    directions = []
    for choices in reversed(came_from_inside):
        directions.append(opens)
        opens = choices[opens]
    return directions[::-1]


def _pair_singles(marks: list[_Mark], text: str, start: int, end: int) -> list[Quotation]:
    quotations = []
    opened: _Mark | None = None
    weak_close = None
    for mark in marks:
        if mark.opens > 0 or (mark.opens == 0 and opened is None):
            if opened and weak_close:
                quotations.append(Quotation(opened.start, weak_close))
            opened, weak_close = mark, None
        elif mark.opens == -1:
            weak_close = weak_close or mark.end
        elif opened:
            quotations.append(Quotation(opened.start, mark.end))
            opened = None
    if opened and opened is marks[0] and not text[start : opened.start].strip():
        goes_on = text[end : end + _CONTEXT].lstrip()[:1] in _SINGLE
        if goes_on or not weak_close:
            return [Quotation(opened.start, end, is_closed=False)]
    if opened and weak_close:
        quotations.append(Quotation(opened.start, weak_close))
    return quotations


def _nested(quotations: list[Quotation]) -> list[Quotation]:
    kept: list[Quotation] = []
    open_ends: list[int] = []
    for quotation in sorted(quotations, key=lambda q: (q.start, -q.end)):
        while open_ends and open_ends[-1] <= quotation.start:
            open_ends.pop()
        if not open_ends or quotation.end <= open_ends[-1]:
            kept.append(quotation)
            open_ends.append(quotation.end)
    return kept
