"""Reads a name from its capitals, and a plain noun phrase from its tags, without the parse."""

from ...text.tokens import Tokens
from ..words.defining_words import LEGAL_FORMS
from ..words.labels import TAG

Range = tuple[int, int]
"""Half-open, in token rows."""

_LONGEST = 12
_NOT_IN_NAMES = frozenset(TAG[tag] for tag in "DT IN CC TO PRP PRP$ MD WDT WP WRB RB EX".split())
_OPENERS = frozenset(("between", "and", "by", "whereas", "the", "this", "dear"))
_MODIFIERS = frozenset(TAG[tag] for tag in "NN NNS NNP NNPS JJ JJR JJS CD HYPH".split())


def is_name_word(tokens: Tokens, row: int) -> bool:
    word = tokens.words[row]
    if not tokens.capitalised[row] or word in _OPENERS:
        return False
    return tokens.tag[row] not in _NOT_IN_NAMES or bool(tokens.upper[row] and len(word) > 2)


def name_starting_at(tokens: Tokens, start: int) -> Range | None:
    if start >= len(tokens) or not is_name_word(tokens, start):
        return None
    end = start + 1
    while end - start < _LONGEST and (step := _step(tokens, end)):
        end += step
    return start, end


def name_ending_at(tokens: Tokens, end: int) -> Range | None:
    names = (name_starting_at(tokens, start) for start in range(max(end - _LONGEST, 0), end))
    return next((name for name in names if name and name[1] == end), None)


def noun_phrase_at(tokens: Tokens, head: int, first: int) -> Range:
    """The noun with the modifiers and the article before it, from `first` at the earliest."""
    start = head
    while start > first and tokens.tag[start - 1] in _MODIFIERS:
        start -= 1
    return start - (start > first and tokens.tag[start - 1] == TAG["DT"]), head + 1


def _step(tokens: Tokens, row: int) -> int:
    """How many tokens from this one on continue a name: 1 for "Ltd", 2 for "of York", or 0."""
    words = tokens.words[row : row + 3]
    if not words or tokens.block[row] != tokens.block[row - 1]:
        return 0
    if _is_legal_form(tokens, row):
        return 1
    if tokens.sentence[row] != tokens.sentence[row - 1]:
        return 0
    if is_name_word(tokens, row):
        return int(not _is_legal_form(tokens, row - 1) or not tokens.words[row - 1].endswith("."))
    if len(words) < 2 or (_is_legal_form(tokens, row - 1) and words[0] != "&"):
        return 0
    if words[0] == ",":
        return 2 * _is_legal_form(tokens, row + 1)
    in_entity = tokens.ent_type[row] != 0 and not tokens.ent_begins[row]
    joins = words[0] in ("&", "-", "of", "de", "van", "von")
    if not (joins or (in_entity and words[0] in ("and", "for", "'s", "on"))):
        return 0
    step = 2 + (words[1] == "the" and len(words) > 2 and bool(in_entity))
    return step * is_name_word(tokens, row + step - 1)


def _is_legal_form(tokens: Tokens, row: int) -> bool:
    word = tokens.words[row].rstrip(".")
    return word in LEGAL_FORMS and bool(tokens.capitalised[row] or word in ("plc", "ltd", "llc"))
