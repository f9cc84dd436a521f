"""Finds a batch's definitions, and the uses of their terms."""

from bisect import bisect_right
from collections import defaultdict

import numpy as np

from ....text.tokens import Tokens
from ...names.ranges import Range, name_ending_at, name_starting_at
from ...words import defining_words as cues
from ...words.labels import DEP
from ..phrases import once_per_batch
from .abbreviations import abbreviation, is_short_form
from .aliases import alias
from .definition import ABBREVIATION, ALIAS, TERM, Definition
from .terms import announced_term, bracketed_term, capacity, glossary_entry

_CUES = (
    {"(", "means", "mean", "or", "as"} | cues.HEREINAFTER | cues.NAMING_VERBS | cues.ALSO_KNOWN_AS
)


@once_per_batch
def find_definitions(tokens: Tokens) -> list[Definition]:
    found: list[Definition] = []
    for row in np.flatnonzero(tokens.among(tokens.word, _CUES) & ~tokens.opaque).tolist():
        previous = found[-1].end if found else 0
        definition = _definition_at(tokens, row, previous) if row >= previous else None
        if definition and _is_in_block(tokens, definition, tokens.block[row]):
            found.append(definition)
    _find_uses(tokens, found)
    return [definition for definition in found if _is_credible(tokens, definition)]


def _definition_at(tokens: Tokens, row: int, previous: int) -> Definition | None:
    word = tokens.words[row]
    if word == "(":
        return bracketed_term(tokens, row, previous) or abbreviation(tokens, row)
    if word in cues.HEREINAFTER:
        return announced_term(tokens, row, previous)
    if word in ("means", "mean"):
        return glossary_entry(tokens, row)
    if word == "or":
        return abbreviation(tokens, row) if tokens.words[row - 1] == "," else None
    return alias(tokens, row) or (capacity(tokens, row, previous) if word == "as" else None)


def _is_in_block(tokens: Tokens, definition: Definition, block: int) -> bool:
    ranges = [*definition.terms, *filter(None, [definition.named])]
    return all(tokens.block[start] == block == tokens.block[end - 1] for start, end in ranges)


def _find_uses(tokens: Tokens, definitions: list[Definition]) -> None:
    """A use belongs to the last definition of its term, or else to the first."""
    words = tokens.words
    by_term: dict[tuple[int, tuple[str, ...]], list[Definition]] = defaultdict(list)
    defining = {term for definition in definitions for term in definition.terms}
    for definition in definitions:
        for start, end in definition.terms:
            by_term[tokens.doc[start], tuple(words[start:end])].append(definition)
    lengths = sorted({len(term) for _, term in by_term}, reverse=True)
    openers = {term[0] for _, term in by_term}.difference(cues.PARTY_PRONOUNS)
    free = 0
    for start in np.flatnonzero(tokens.among(tokens.word, openers) & ~tokens.opaque).tolist():
        for length in lengths if start >= free else ():
            use = (start, start + length)
            if owners := by_term.get((tokens.doc[start], tuple(words[slice(*use)]))):
                last = bisect_right(owners, start, key=lambda definition: definition.end)
                owner, free = owners[max(last - 1, 0)], use[1]
                is_whole = free <= len(words) and tokens.block[start] == tokens.block[free - 1]
                if use not in defining and is_whole and _is_use(tokens, use, owner):
                    owner.uses.append(use)
                break


def _is_use(tokens: Tokens, use: Range, definition: Definition) -> bool:
    """Not "a supplier", nor the first word of "Supplier Personnel"."""
    start, end = use
    before = tokens.words[start - 1] if start else ""
    if before in cues.NOT_ONE_THING or tokens.words[end : end + 1] == ["-"]:
        return False
    if definition.named and definition.named[0] <= start < definition.named[1]:
        return False
    if definition.kind == ABBREVIATION and end - start == 1:
        if not is_short_form(tokens, start):
            return False
    elif not tokens.capitalised[start]:
        is_role = definition.kind == TERM and tokens.words[end - 1] in cues.PARTY_ROLES
        return is_role and before == "the" and tokens.dep[end - 1] != DEP["compound"]
    if tokens.upper[start] and definition.kind == TERM:  # Whole clauses are written in capitals.
        return True
    return name_starting_at(tokens, start) in (use, None) and name_ending_at(tokens, end) in (
        use,
        None,
    )


def _is_credible(tokens: Tokens, definition: Definition) -> bool:
    """Quoted words in brackets may be a translation, unless they are used again or name a role."""
    last_words = {tokens.words[end - 1] for _, end in definition.terms}
    is_party = not last_words.isdisjoint({*cues.PARTY_ROLES, *cues.PARTY_PRONOUNS})
    return bool(definition.uses) or definition.kind == ALIAS or is_party
