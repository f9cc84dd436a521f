"""Abbreviations that stand beside their long forms."""

from ....text.tokens import Tokens
from ...names.ranges import Range, name_ending_at
from ...words.labels import ENTITY, TAG
from .definition import ABBREVIATION, Definition
from .phrases import LONGEST_TERM


def abbreviation(tokens: Tokens, opening: int) -> Definition | None:
    """A long form (LF), a long form, or LF, and LF (long form)."""
    words, short = tokens.words, (opening + 1, opening + 2)
    end = opening - (words[opening] == "or")
    if end < 1 or opening + 2 >= len(words):
        return None
    if words[opening + 2] in (")", ",", ";", ".", "for") and is_short_form(tokens, opening + 1):
        first = max(end - 2 * len(words[opening + 1]) - 2, 0)
        for start in range(end - 1, first - 1, -1):
            if abbreviates(tokens, short, (start, end), strictly=True):
                return Definition(ABBREVIATION, (start, end), [short], opening + 3)
        # Initials need not be English, nor in order: the Landless Workers Movement (MST).
        name = name_ending_at(tokens, end)
        if name and (abbreviates(tokens, short, name) or _may_abbreviate(tokens, short, name)):
            return Definition(ABBREVIATION, name, [short], opening + 3)
    inside = words[opening : opening + 2 * LONGEST_TERM]
    if words[opening] == "(" and ")" in inside and is_short_form(tokens, end - 1):
        long = (opening + 1 + (inside[1] == "the"), opening + inside.index(")"))
        if abbreviates(tokens, (end - 1, end), long, strictly=True):
            return Definition(ABBREVIATION, (end - 1, end), [(end - 1, end), long], long[1] + 1)
    return None


def is_short_form(tokens: Tokens, row: int) -> bool:
    spelling = tokens.texts[tokens.doc[row]][tokens.start_char[row] : tokens.end_char[row]]
    return len(spelling) <= 10 and sum(map(str.isupper, spelling)) >= 2


def abbreviates(tokens: Tokens, short: Range, long: Range, strictly: bool = False) -> bool:
    """Whether the letters are the words' in order; strictly, with each long word's initial."""
    letters = [letter for letter in tokens.words[short[0]] if letter.isalnum()]
    words = tokens.words[slice(*long)]
    if short[1] - short[0] > 1 or not is_short_form(tokens, short[0]) or not words:
        return False
    if words[0][0] != letters[0] or tokens.block[long[0]] != tokens.block[short[0]]:
        return False
    if strictly:
        initials, left = [word[0] for word in words if len(word) > 3], iter(letters)
        if TAG.among(tokens.tag[long[0]], "DT IN CC TO") or not all(c in left for c in initials):
            return False
        if sum(word[0] in letters for word in words) < min(len(letters) - 2, 3):
            return False
    text = iter("".join(words))
    return len("".join(words)) > len(letters) + 2 and all(letter in text for letter in letters)


def _may_abbreviate(tokens: Tokens, short: Range, name: Range) -> bool:
    """Not so a person and a party or a state: Ann Lee (MP)."""
    is_body = tokens.ent_type[name[1] - 1] == ENTITY["ORG"]
    return is_body and name[1] - name[0] > 1 and len(tokens.words[short[0]]) > 2
