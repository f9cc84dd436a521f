"""The defined terms of contracts."""

from collections.abc import Iterator

from ....text.tokens import Tokens
from ...names.ranges import Range, name_ending_at, name_starting_at, noun_phrase_at
from ...words import defining_words as cues
from ...words.labels import DEP
from .abbreviations import abbreviates
from .definition import TERM, Definition
from .phrases import LONGEST_TERM, QUOTES, clause_start, phrase_ending_at, quoted_term

_LONGEST_LEAD_IN, _LONGEST_BRACKET = 10, 40


def bracketed_term(tokens: Tokens, bracket: int, previous: int) -> Definition | None:
    """(the "Supplier"), (hereinafter Buyer), ("Acme" or the "Company"), (the Tenant)."""
    terms, end, is_quoted = _read_terms(tokens, bracket + 1)
    inside = tokens.words[bracket : bracket + _LONGEST_BRACKET]
    if not terms or ")" not in inside:
        return None
    close = bracket + inside.index(")")
    is_role = tokens.words[terms[0][1] - 1] in cues.PARTY_ROLES and end == close
    if not (is_quoted or is_role or not cues.HEREINAFTER.isdisjoint(inside[: close - bracket])):
        return None
    return _term(tokens, terms, bracket, close + 1, previous) if end <= close else None


def announced_term(tokens: Tokens, row: int, previous: int) -> Definition | None:
    """As in: Acme Ltd, hereinafter called "the Supplier"."""
    terms, end, _ = _read_terms(tokens, row)
    return _term(tokens, terms, row, end, previous) if terms else None


def glossary_entry(tokens: Tokens, verb: int) -> Definition | None:
    """As in: "Supplier" means Acme Ltd."""
    words, close = tokens.words, verb - 1 - (tokens.words[verb - 1] == "shall")
    if close < 2 or words[close] not in QUOTES:
        return None
    for row in range(close - 2, max(close - LONGEST_TERM - 2, -1), -1):
        if words[row] == words[close] and (quoted := quoted_term(tokens, row)):
            start = verb + 1 + (words[verb + 1 : verb + 2] == ["the"])
            named = name_starting_at(tokens, start)
            if named and words[named[1] : named[1] + 1] in (["'s"], ["or"], ["and"]):
                named = None
            return Definition(TERM, named, [quoted[0]], named[1] if named else verb + 1)
    return None


def capacity(tokens: Tokens, row: int, previous: int) -> Definition | None:
    """As in: Acme Bank, as Lender, agrees."""
    start = row + 1 + (tokens.words[row + 1 : row + 2] == ["the"])
    if start >= len(tokens):
        return None
    term, end = quoted_term(tokens, start) or (name_starting_at(tokens, start), 0)
    if not term or tokens.words[term[1] - 1] not in cues.PARTY_ROLES or term[1] - term[0] > 2:
        return None
    is_set_off = tokens.words[row - 1] in (",", "(")
    if not is_set_off and not (row and name_ending_at(tokens, row)):
        return None
    named = _defined_by(tokens, [term], row - is_set_off, previous)
    return Definition(TERM, named, [term], end or term[1]) if named else None


def _read_terms(tokens: Tokens, row: int) -> tuple[list[Range], int, bool]:
    """The terms after any lead-in, the row after them, and whether they were in quotes."""
    words, terms, end, is_quoted = tokens.words, [], row, False
    while row < min(end + _LONGEST_LEAD_IN, len(words)):
        if quoted := quoted_term(tokens, row):
            term, end = quoted
            terms.append(term)
            row, is_quoted = end, True
        elif (words[row] in cues.BEFORE_A_TERM and not _is_bare_term(tokens, row)) or (
            terms and words[row] in ("or", "and", "/")
        ):
            row += 1
        elif not terms and (name := name_starting_at(tokens, row)):
            return [name], name[1], False
        else:
            break
    return terms, end, is_quoted


def _is_bare_term(tokens: Tokens, row: int) -> bool:
    """As in "(hereinafter the Agreement)"."""
    return tokens.words[row - 1] == "the" and bool(tokens.capitalised[row])


def _term(tokens: Tokens, terms: list[Range], start: int, end: int, previous: int) -> Definition:
    if not cues.FOR_SEVERAL.isdisjoint(tokens.words[start:end]):
        return Definition(TERM, None, terms[-1:], end)
    return Definition(TERM, _defined_by(tokens, terms, start, previous), terms, end)


def _defined_by(tokens: Tokens, terms: list[Range], end: int, previous: int) -> Range | None:
    """What the terms that begin at `end` stand for."""
    words, first = tokens.words, clause_start(tokens, end, previous)
    while end > first and words[end - 1] in (",", "-", "–", "—", '"'):
        end -= 1
    if end <= first:
        return None
    nouns = {words[term_end - 1] for _, term_end in terms}
    is_party = not nouns.isdisjoint({*cues.PARTY_ROLES, *cues.PARTY_PRONOUNS})
    names = list(_names_between(tokens, first, end))
    term_words = {word for term in terms for word in words[slice(*term)]}
    if not is_party:
        for name in names:  # Acme Widgets, Inc., of Dover ("Acme")
            if words[name[0]] in term_words or any(abbreviates(tokens, t, name) for t in terms):
                return name
        for row in range(end - 1, first - 1, -1):  # this lease, dated 1 May (the "Lease")
            if words[row] in nouns and tokens.dep[row] != DEP["compound"]:
                return noun_phrase_at(tokens, row, first)
    elif party := next((name for name in names if _has_particulars(tokens, name, end)), None):
        return party
    if names and names[-1][1] == end and (is_party or "date" in nouns):
        return names[-1]
    return phrase_ending_at(tokens, first, end, climbs="date" not in nouns)


def _names_between(tokens: Tokens, row: int, end: int) -> Iterator[Range]:
    while row < end:
        name = name_starting_at(tokens, row)
        if name and name[1] <= end:
            yield name
        row = name[1] if name else row + 1


def _has_particulars(tokens: Tokens, name: Range, end: int) -> bool:
    """Whether an address or a description follows the name."""
    row = name[1] + (tokens.words[name[1]] in (",", "("))
    is_thing = tokens.words[name[1] - 1] in ("agreement", "contract", "lease", *cues.CALENDAR_WORDS)
    return row < end and tokens.words[row] in cues.PARTICULARS and not is_thing
