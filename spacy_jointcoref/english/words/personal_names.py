"""How an English personal name is built, and when two names can be one person's."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ...files.archive import unpack
from .lists import ALL_TITLES, HONORIFICS, gender_of_word, genders_clash, word_set

NICKNAMES_FILE = Path(__file__).parents[2] / "data" / "nicknames.bin"

NAME_PARTICLES = word_set("al bin da de del der di du el la le of van von")
SUFFIXES = word_set("jr jr. junior sr sr. senior ii iii iv vi vii viii")
_SPELLED_OUT = {
    "capt": "captain", "col": "colonel", "dr": "doctor", "gen": "general", "gov": "governor",
    "lt": "lieutenant", "mister": "mr", "missus": "mrs", "mlle": "mademoiselle", "mme": "madame",
    "madam": "madame", "prof": "professor", "rev": "reverend", "sen": "senator", "sgt": "sergeant",
    "auntie": "aunt", "junior": "jr", "senior": "sr",
}  # fmt: skip
MARRIED_TITLES = word_set("mrs madame frau señora signora widow")
UNMARRIED_TITLES = word_set("miss mademoiselle fraulein señorita signorina master")
_INTERCHANGEABLE = (
    MARRIED_TITLES | {"ms", "aunt"},
    UNMARRIED_TITLES | {"ms", "aunt"},
    word_set("mr monsieur herr señor signor uncle"),
    word_set("doctor professor"),
)
BEFORE_GIVEN_NAME = word_set(
    "sir dame master miss lady lord aunt uncle cousin brother sister father mother king queen "
    "prince princess emperor empress pope mademoiselle mistress don doña"
)
"""After any other title, a lone name is a surname."""


class PersonalName(NamedTuple):
    """In lower case and without accents or full stops."""

    title: str
    words: tuple[str, ...]
    suffix: str = ""

    @property
    def title_gender(self) -> int:
        return gender_of_word(self.title)


def read_name(words: Sequence[str]) -> PersonalName:
    """Splits lower-case words. What stands before the last title is no part of the name."""
    plain = [_plain(word) for word in words if word not in (".", "-")]
    suffix = plain.pop() if len(plain) > 1 and plain[-1] in SUFFIXES else ""
    titles = [place for place, word in enumerate(plain[:-1]) if word in ALL_TITLES]
    if not titles and len(plain) == 1 and plain[0] in ALL_TITLES:
        titles = [0]
    title = plain[titles[-1]] if titles else ""
    rest = plain[titles[-1] + 1 :] if titles else plain
    # "Al" is a given name too, unless a hyphen follows.
    given = rest[:1] if rest[:1] == ["al"] and rest[1:] and "-" not in words else []
    rest = given + [word for word in rest[:-1] if word not in NAME_PARTICLES] + rest[-1:]
    return PersonalName(
        _SPELLED_OUT.get(title, title), tuple(rest), _SPELLED_OUT.get(suffix, suffix)
    )


@lru_cache(4096)
def _plain(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.rstrip("."))
    return (
        word
        if word in ALL_TITLES and "." not in word
        else "".join(letter for letter in letters if not unicodedata.combining(letter))
    )


@cache
def _nicknames() -> dict[str, list[str]]:
    return unpack(NICKNAMES_FILE.read_bytes(), str(NICKNAMES_FILE))[0]


def formal_names(nickname: str) -> Sequence[str]:
    """The given names that a lower-case nickname may stand for."""
    stem = re.sub(r"(.)\1?(?:y|ie)$", r"\1", nickname)
    return [*_nicknames().get(nickname, ()), *[stem] * (nickname != stem and len(stem) > 2)]


def same_given_name(one: str, other: str) -> bool:
    """Equal, or one is the other's initial, beginning or nickname."""
    if one == other or one == other[0] or other == one[0]:
        return True
    short, long = sorted((one, other), key=len)
    if 2 < len(short) < len(long) - 2 and long.startswith(short):
        return True
    return one in formal_names(other) or other in formal_names(one)


def titles_clash(one: str, other: str) -> bool:
    """Whether one surname under both is two people: Mr Lee and Dr Lee, but not Senator Lee."""
    if genders_clash(gender_of_word(one), gender_of_word(other)):
        return True
    differ = one != other and one in HONORIFICS and other in HONORIFICS
    return differ and not any(one in titles and other in titles for titles in _INTERCHANGEABLE)


def may_be_one_person(one: PersonalName, other: PersonalName) -> bool:
    """Whether the shorter name is a way to say the longer, as "Ms Lee" is for "Ann Lee"."""
    short, long = sorted((one.words, other.words), key=len)
    if genders_clash(one.title_gender, other.title_gender):
        return False
    if len(short) < 2 and titles_clash(one.title, other.title):
        return False
    if one.suffix != other.suffix and (len(short) == len(long) or (one.suffix and other.suffix)):
        return False
    if len(short) == 1 and short[0] == long[-1]:
        return True
    if short and not same_given_name(short[0], long[0]):
        return False
    if len(short) > 2 and len(short[1]) == 1 and short[1] != long[1][0]:
        return False  # People drop their later initials, and not the first.
    remaining = iter(long)
    is_surname = [len(short) > 1 and place == len(short) - 1 for place in range(len(short))]
    return all(
        any(word == part or (not exact and same_given_name(word, part)) for part in remaining)
        for word, exact in zip(short, is_surname, strict=True)
    )
