"""How an English heading is numbered."""

import re
from typing import NamedTuple

from .lists import word_set

PARTS = word_set("book epoch part period phase vol volume")
"""Divisions that may hold chapters."""
DIVISIONS = PARTS | word_set("act chapter scene section")
LAST = 1000
"""The number of "Chapter the Last"."""

_CARDINALS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
    ninety""".split()
_VALUES = dict(zip(_CARDINALS, [*range(1, 20), *range(20, 100, 10)], strict=True))
_VALUES |= {re.sub("y$", "ie", word) + "th": value for word, value in _VALUES.items()}
_VALUES |= {"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9, "twelfth": 12}
_VALUES["last"] = LAST
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
_WORD = "|".join(_VALUES)
_NUMBER = (
    rf"(?:(?P<digits>\d{{1,3}})|(?P<roman>[IVXLC]+)|(?P<words>(?i:(?:\w+ty[- ])?(?:{_WORD}))))"
)
_TITLE = r"(?![\w'’]|[.,:]\d)[\s.:)_*—–-]*(?P<title>[^\sa-z,.:)_*—–-].*)?$"
_NUMBERED = (
    re.compile(rf"(?i:the )?(?=[A-Z]){_NUMBER} (?P<division>(?i:{'|'.join(DIVISIONS)})){_TITLE}"),
    re.compile(rf"(?:(?P<division>[A-Z][A-Za-z]+|§)\.? +(?i:the )?)??{_NUMBER}{_TITLE}"),
)


class Numbering(NamedTuple):
    division: str
    style: str
    """ "digits", "roman" or "words"."""
    number: int
    title: str


def read_numbering(line: str) -> Numbering | None:
    """Reads "Stave II: The Visit", "Book the First", "Third Part" and "12. Home" alike."""
    found = _NUMBERED[0].match(line) or _NUMBERED[1].match(line)
    if not found or line[0].islower():
        return None
    if found["roman"]:
        values = [_ROMAN[letter] for letter in found["roman"]]
        pairs = zip(values, [*values[1:], 0], strict=True)
        style, number = "roman", sum(-value if value < after else value for value, after in pairs)
    elif found["words"]:
        words = re.split("[- ]", found["words"].lower())
        style, number = "words", sum(_VALUES.get(word, 0) for word in words)
    else:
        style, number = "digits", int(found["digits"])
    return Numbering((found["division"] or "").lower(), style, number, found["title"] or "")
