"""The labelled lines of a transcript or chat log, told apart from fields such as `Note:`."""

import re
from collections import Counter
from dataclasses import dataclass

from ..english.words.personal_names import NAME_PARTICLES
from ..english.words.speech_words import FIELD_NAMES, LOG_LEVELS

_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d{1,6})?)?(?:[ \u202f]?[AaPp][Mm])?"
_TIME = rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}},?[ T])?{_CLOCK}Z?"
_STAMP = rf"(?:\[{_TIME}\]|\({_TIME}\)|{_TIME})"
_BOLD = r"[*_]{0,2}"
_NICK = r"<[@+]?(?P<nick>[^\W\d][\w.|-]{0,30})>"
_NAME = r"(?P<name>[^\W\d_][\w.'’-]{0,30}?(?: #?\w[\w.'’-]{0,30}?){0,3})"
_ASIDE = rf"(?: (?P<late_stamp>{_STAMP})| \([^()\n]{{1,40}}\))?"
_LABELLED = re.compile(
    rf"[ \t]{{0,8}}(?:[-*>]{{1,2}} )?(?:(?P<stamp>{_STAMP})[ \t]{{1,4}}(?:[-–|] )?)?"
    rf"(?:{_NICK}|{_BOLD}@?{_NAME}{_BOLD}{_ASIDE}{_BOLD} ?:{_BOLD})(?:\s+|$)"
)
_CONVERSATION = re.compile(
    r"\?|\b(?:i|me|my|we|let['’]s|hi|hello|hey|thanks?|ok|okay|yeah|yes|sorry)\b|(?-i:^You)\b",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me)\b")
_ABSTRACT_NOUN = re.compile(
    r"\w{3}(?:tion|sion|ment|ness|ing|bility|ology|ure)s?$|(?:al|ous|est|ate|ent|ant)ly$"
)
_HTML_ELEMENTS = frozenset("a b br code div em hr i li ol p pre span td th tr ul".split())


@dataclass(frozen=True, slots=True)
class Turn:
    """One speaker's turn in a transcript or a mail, in characters."""

    label: str
    label_start: int
    start: int
    end: int
    to: str | None = None
    """In a mail, the label of its sole recipient, or "" for any other number of them."""


@dataclass(slots=True)
class LabelledLine:
    """A line that begins like a turn. Offsets are into the whole text."""

    start: int
    label: str
    label_start: int
    body_start: int
    body: str
    stamp: tuple[int, int] | None
    is_chat: bool
    """It has a time stamp or a `<nick>`, which no field has."""
    may_be_wrapped: bool
    """The line before it stops in mid-sentence."""


def read_label(line: str, below: str, offset: int, may_be_wrapped: bool) -> LabelledLine | None:
    match = _LABELLED.match(line)
    if match is None:
        return None
    group = "nick" if match["nick"] else "name"
    stamp = "stamp" if match["stamp"] else "late_stamp" if match["late_stamp"] else None
    if group == "nick" and not stamp and (match[group] in _HTML_ELEMENTS or "</" in line):
        return None
    return LabelledLine(
        start=offset,
        label=match[group],
        label_start=offset + match.start(group),
        body_start=offset + match.end(),
        body=line[match.end() :] or below,
        stamp=(offset + match.start(stamp), offset + match.end(stamp)) if stamp else None,
        is_chat=bool(stamp or (group == "nick" and match.end() < len(line))),
        may_be_wrapped=may_be_wrapped,
    )


def is_field(label: str) -> bool:
    """`Note`, `Next steps`, `Step 2` and their kind."""
    words = [word for word in label.lower().split() if not word[0].isdigit()]
    return any(
        word in FIELD_NAMES or word.removesuffix("s") in FIELD_NAMES
        for word in (words[:1] + words[-1:] if not _is_full_name(label) else words[:1])
    )


def speaker_lines(lines: list[LabelledLine]) -> list[LabelledLine]:
    """Those of the labelled lines whose label is a speaker, judged by the company they keep."""
    lines = [line for line in lines if _looks_like_name(line)]
    counts = Counter(line.label.lower() for line in lines)

    def is_plausible(line: LabelledLine) -> bool:
        if line.is_chat or counts[line.label.lower()] > 1:
            return True
        return not line.may_be_wrapped and not _ABSTRACT_NOUN.search(line.label.lower())

    lines = [line for line in lines if is_plausible(line)]
    named = [line for line in lines if not line.may_be_wrapped or line.is_chat]
    if len(named) == 1:
        only = named[0]
        is_name = only.start == 0 and only.label[0].isupper()
        return named if only.is_chat or (is_name and _FIRST_PERSON.search(only.body)) else []
    talking = sum(bool(line.is_chat or _CONVERSATION.search(line.body)) for line in named)
    if talking and talking * (5 if len(counts) < len(named) else 3) >= len(named):
        return lines
    # Without "I" or "you", only whole sentences tell a dialogue from a list of settings.
    sentences = sum(line.body.rstrip().endswith((".", "!")) for line in named)
    takes_turns = 1 < len(counts) < len(named) or all(line.label.isupper() for line in named)
    return lines if takes_turns and sentences * 2 > len(named) else []


def _looks_like_name(line: LabelledLine) -> bool:
    if line.label.lower() in LOG_LEVELS or (is_field(line.label) and not line.is_chat):
        return False
    words = line.label.split()
    if len(words) == 1 or (line.is_chat and len(words) == 2):
        return True
    return words[0][0].isupper() and all(
        not word[0].islower() or word in NAME_PARTICLES for word in words
    )


def _is_full_name(label: str) -> bool:
    """A surname may be any word (Larry Page, Dr. Price), but is hardly ever a plural field."""
    words = label.split()
    last = words[-1].lower()
    heads_a_field = last in ("date", "name", "note", "number", "time", "tip", "type", "update")
    return len(words) > 1 and words[-1][0].isupper() and not (heads_a_field or last.endswith("s"))
