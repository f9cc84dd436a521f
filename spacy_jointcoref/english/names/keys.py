"""Reads a name so that its spellings compare equal, and says which names are short for which."""

import re
import sys
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ..words.defining_words import FIRM_WORDS, LEGAL_FORMS
from ..words.lists import NAME_FILLERS
from ..words.personal_names import PersonalName, formal_names, may_be_one_person, read_name

_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"", "\u200b\u200e\u200f\ufeff")
_SPELLED_OUT = {
    "&": "and", "centre": "center", "co": "company", "corp": "corporation", "dept": "department",
    "inc": "incorporated", "ltd": "limited", "mt": "mount", "st": "saint", "the": "",
}  # fmt: skip
_LEGAL_FORMS = {_SPELLED_OUT.get(form, form).replace(".", "") for form in LEGAL_FORMS}
_UNSPOKEN = re.compile(r"[\u0300-\u036f]|['’]s?(?!\w)|['’]|(?<=\b\w)\.(?=\w\b)|\bal-")
_WORD = re.compile(r"[^\W_]+[+#]*|&")


class Key(NamedTuple):
    is_person: bool
    name: PersonalName
    """A firm's has no title, and its suffix is its legal form."""

    @property
    def is_full(self) -> bool:
        return len(self.name.words) > 1

    def holds(self, other: "Key") -> bool:
        """Whether the other is this name, or a way to say it."""
        own, short = self.name, other.name
        if self.is_person != other.is_person or len(short.words) > len(own.words):
            return False
        if self.is_person:
            return may_be_one_person(own, short)
        if own.words == short.words:
            return own.suffix == short.suffix or not (own.suffix and short.suffix)
        return short.words in self.short_forms()

    def fits(self, other: "Key") -> bool:
        return self.holds(other) or other.holds(self)

    def short_forms(self) -> set[tuple[str, ...]]:
        """What the name is filed under. A name that it holds has one of these as its `look_ups`."""
        title, words, suffix = self.name
        if not self.is_person:
            initials = "".join(word[0] for word in words if word not in NAME_FILLERS)
            short = {words, (initials,), (initials + suffix[:1],)} if initials[1:] else {words}
            return short | ({words[:-1]} if words[1:] and words[-1] in FIRM_WORDS else set())
        if not words[1:]:
            return {words} if title else set()
        return {words[:1], words[-1:], (words[0][0], words[-1]), *self.look_ups()}

    def look_ups(self) -> set[tuple[str, ...]]:
        words = self.name.words
        if not self.is_person:
            return {words}
        given = (words[0], *formal_names(words[0]))
        return {(name[:3], words[-1]) if words[1:] else (name,) for name in given}

    def clues(self) -> set[str]:
        """What shows that another document is about the same people and things."""
        words = self.name.words
        return {words[0], words[-1]} if self.is_person else {" ".join(words)}

    def turn(self) -> tuple[object, ...]:
        """Fuller names sort first."""
        title, words, suffix = self.name
        return -len(words), len(words[0]) == 1, not title, not suffix, self


def spelling_key(spelling: str) -> str:
    """Equal for spellings that match alike: without spaces, so under any tokenisation."""
    return "".join(spelling.lower().translate(_PLAIN_QUOTES).split())


@lru_cache(1 << 19)
def key_of(name: str, is_person: bool) -> Key:
    """Whatever its letter case, accents and punctuation."""
    plain = unicodedata.normalize("NFKD", name.casefold()).translate(_UNACCENTED)
    words = [*map(sys.intern, _WORD.findall(_UNSPOKEN.sub("", plain)))] or [name]
    # "Sa" and "Co" are surnames too.
    is_firm = "and" in words or (words[-1] in LEGAL_FORMS and len(words[-1]) > 2)
    if is_person and not is_firm and all(map(str.isalpha, words)):
        read = read_name(words[words[0] == "the" and len(words) > 1 :])
        return Key(True, read if read.words else PersonalName("", (read.title,)))
    words = [*filter(None, (_SPELLED_OUT.get(word, word) for word in words))] or words
    end = len(words)
    while end > 1 and (words[end - 1] in _LEGAL_FORMS or words[end - 1] == "and"):
        end -= 1
    return Key(False, PersonalName("", tuple(words[:end]), words[-1] if words[end:] else ""))
