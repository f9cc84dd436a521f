"""Spells a stretch of a text as it should read when it is pasted elsewhere."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

from ...text.placeholders import find_placeholders
from ..words.rewriting_words import AMOUNT_WORDS, INDEFINITE_ARTICLES, NEVER_LAST, NUMBER_WORDS

_PLAIN = re.compile(r"\w+(?: \w+)*")
_MARKUP = re.compile(
    r"\]\(\S*?(?:\)|$)|</?\w[^<>]*(?:>|$)|[*`\[\]\"“”]|~~"
    r"|(?<![^\W_])_+|_+(?![^\W_])|(?<!\S)[#>]+(?!\S)"
)
_IN_SINGLE_QUOTES = re.compile(r"(?<!\w)['‘]([^\W\d].*?)(?:['’](?!\w)|$)")
_INDEFINITE = re.compile(
    rf"(^|and |, )({'|'.join([*INDEFINITE_ARTICLES, *sorted(NUMBER_WORDS)])}) "
    rf"(?!(?:{'|'.join(sorted(AMOUNT_WORDS))})\b)"
)


class Page:
    """The text of one Doc."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._placeholders = [found[:2] for found in find_placeholders(text)]

    @cached_property
    def is_cased(self) -> bool:
        """Whether the writer uses capitals, so that a word without one is no name."""
        return re.search(r"[a-z] [A-Z][a-z]|[a-z]\. [A-Z]", self.text) is not None

    @cached_property
    def headline_end(self) -> int:
        """The character at which a first paragraph of one line with no full stop ends, or 0."""
        found = re.match(r".{1,150}\w *\n *\n", self.text[:200].replace("\r", " "))
        return found.end() if found else 0

    def is_placeholder(self, start: int, end: int) -> bool:
        slots = self._slots(start, end)
        return bool(slots) and slots[0][0] <= start and end <= slots[0][1]

    def spell(self, start: int, end: int) -> str:
        """On one line and without markup. A placeholder stays whole, with its marks."""
        pieces = []
        for first, last in self._slots(start, end):
            pieces += [_without_markup(self.text[start:first]), self.text[first:last]]
            start = last
        rest = self.text[start:end]
        if not pieces and _PLAIN.fullmatch(rest) and "_" not in rest:
            return rest
        return " ".join("".join([*pieces, _without_markup(rest)]).split())

    def _slots(self, start: int, end: int) -> list[tuple[int, int]]:
        slots = self._placeholders
        return (
            slots
            and slots[
                bisect_right(slots, start, key=lambda slot: slot[1]) : bisect_left(slots, (end, 0))
            ]
        )


def _without_markup(text: str) -> str:
    return _IN_SINGLE_QUOTES.sub(r"\1", _MARKUP.sub("", text))


def definite(description: str) -> str:
    """Once mentioned, "a dog" is "the dog", and "two dogs" are "the two dogs"."""
    return _INDEFINITE.sub(
        lambda found: f"{found[1]}{INDEFINITE_ARTICLES.get(found[2], 'the ' + found[2])} ",
        description,
    )


def is_well_formed(name: str) -> bool:
    """Whether no bracket is left open, and the name does not break off."""
    words = name.lower().split()
    if not words or words[0] in ("and", "or", "not", "&"):
        return False
    if words[-1].rstrip(".") in NEVER_LAST and not name.endswith((" A", " OR", " IN", "MS")):
        return False
    if name.endswith("-") and name[-2:-1].islower():
        return False
    return name.count("(") == name.count(")") and name.count("{") == name.count("}")
