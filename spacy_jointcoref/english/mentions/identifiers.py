"""Finds labels such as "Room 12" and "appendix B", and placeholders such as {shop}."""

import re
from typing import NamedTuple

import numpy as np

from ...text.placeholders import find_placeholders
from ...text.tokens import Tokens
from ..words.defining_words import (
    CALENDAR_WORDS,
    LABEL_NOUNS,
    NOT_ONE_THING,
    NUMBER_SIGNS,
    SHORT_LABEL_NOUNS,
)
from ..words.labels import DEP, ENTITY, NOUN_TAGS, TAG
from .phrases import once_per_batch

_IDENTIFIER = re.compile(r"(?:[a-z]{0,6}[-_]?\d[\w.(/-]{0,20}|[a-z]|[ivx]{2,4})\.?")
_NO_IDENTIFIER = re.compile(r"\d+(?:st|nd|rd|th|s|am|pm|km|kg|mg|ml|mm|cm|bn|gb|mb)\.?")
_SERIAL_NUMBER = re.compile(r"[a-z]{2,6}[-_]?\d{3,}")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")


class Identifier(NamedTuple):
    """A half-open range of token rows."""

    start: int
    end: int
    key: str
    """Equal for two spellings of one label. Empty if two uses may be two things: [REDACTED]."""


@once_per_batch
def find_labels(tokens: Tokens) -> list[Identifier]:
    identifies = np.array([_IDENTIFIER.fullmatch(word) is not None for word in tokens.strings])
    rows = np.flatnonzero(identifies[tokens.word] & ~tokens.opaque)
    labels: list[Identifier] = []
    for row in rows.tolist():
        label = _label_ending_at(tokens, row)
        if label and not (labels and label.start < labels[-1].end):
            labels.append(label)
    return labels


@once_per_batch
def placeholders(tokens: Tokens) -> list[Identifier]:
    found = []
    for doc, text in enumerate(tokens.texts):
        for start, end, is_variable in find_placeholders(text):
            first, last = tokens.rows_touched(doc, [(start, end)])[0].tolist()
            if first < last and not tokens.opaque[first]:
                found.append(Identifier(first, last, text[start:end] if is_variable else ""))
    return found


def _label_ending_at(tokens: Tokens, row: int) -> Identifier | None:
    words, identifier = tokens.words, tokens.words[row].rstrip(".")
    noun = row - 1
    while noun >= max(row - 2, 0) and words[noun] in NUMBER_SIGNS:
        noun -= 1
    is_serial = _SERIAL_NUMBER.fullmatch(identifier) is not None
    end = row + 1
    if noun < 0 or tokens.block[noun] != tokens.block[row] or not _is_label(tokens, noun, row):
        return Identifier(row, end, identifier) if is_serial and tokens.upper[row] else None
    if "(" in identifier and words[end : end + 1] == [")"] and _is_glued(tokens, end):
        end += 1
    elif words[end : end + 1] == ["-"] and _is_glued(tokens, end) and _is_glued(tokens, end + 1):
        end += 2
        identifier += "-" + words[end - 1].rstrip(".")
    kind = words[noun].rstrip(".")
    key = identifier if is_serial else f"{SHORT_LABEL_NOUNS.get(kind, kind)} {identifier}"
    return Identifier(noun, end, key)


def _is_label(tokens: Tokens, noun: int, row: int) -> bool:
    words, tag = tokens.words, tokens.tag
    kind, identifier, signs = words[noun].rstrip("."), words[row].rstrip("."), words[noun + 1 : row]
    is_listed = kind in LABEL_NOUNS or kind in SHORT_LABEL_NOUNS
    is_noun = tag[noun] in (TAG["NN"], TAG["NNP"]) and kind.isalpha() and len(kind) > 2
    if not (is_listed or is_noun) or kind in CALENDAR_WORDS:
        return False
    if _NO_IDENTIFIER.fullmatch(identifier) or (noun > 0 and words[noun - 1] in NOT_ONE_THING):
        return False
    if signs == ["."] and kind not in SHORT_LABEL_NOUNS:
        return False
    if identifier.isalpha():
        is_pronoun = identifier == "i" and not (tokens.capitalised[noun] and tag[row] != TAG["PRP"])
        is_in_sentence = tokens.sentence[noun] == tokens.sentence[row] or tag[row] != TAG["DT"]
        is_capital = tokens.capitalised[row] or identifier in "bcdefg"
        return is_listed and is_capital and is_in_sentence and not is_pronoun and not signs
    if signs or _SERIAL_NUMBER.fullmatch(identifier):
        return is_listed or bool(signs and tokens.capitalised[noun])
    is_verb = not TAG.among(tag[noun], NOUN_TAGS)
    counts = tokens.dep[row] == DEP["nummod"] and tokens.head[row] > row
    is_amount = words[row + 1 : row + 2] in (["%"], ["percent"], ["million"], ["billion"])
    if not is_listed:
        is_measure = ENTITY.among(tokens.ent_type[row], "MONEY PERCENT QUANTITY TIME")
        is_date = _YEAR.fullmatch(identifier) or not CALENDAR_WORDS.isdisjoint(words[row : row + 2])
        is_name = tokens.upper[noun] or ENTITY.among(tokens.ent_type[noun], "GPE PERSON")
        is_other = counts or is_amount or is_measure or is_date or is_name
        return bool(tokens.capitalised[noun]) and not is_other
    # "Order 3 pizzas" counts them, but the tagger also takes "Table 2 shows" for a count.
    is_long = len(identifier) > 3 or not identifier.isdigit()
    is_heading = bool(tokens.capitalised[noun])
    return not is_amount and (not counts or (is_heading and (is_long or not is_verb)))


def _is_glued(tokens: Tokens, row: int) -> bool:
    is_inside = row < len(tokens) and tokens.block[row] == tokens.block[row - 1]
    return is_inside and tokens.start_char[row] == tokens.end_char[row - 1]
