"""Reads the two sides of a definition."""

from ....text.tokens import Tokens
from ...names.ranges import Range, noun_phrase_at
from ...words import defining_words as cues
from ...words.labels import DEP, NOUN_TAGS, TAG

QUOTES = ('"', "'")
LONGEST_TERM = 6
_REACH = 80
"""In tokens, from a term back to what it stands for."""


def quoted_term(tokens: Tokens, row: int) -> tuple[Range, int] | None:
    """A short name in quotation marks, without its article, and the row after the marks."""
    quote, inside = tokens.words[row], tokens.words[row + 1 : row + LONGEST_TERM + 3]
    if quote not in QUOTES or quote not in inside[1:]:
        return None
    close = row + 1 + inside.index(quote, 1)
    start, end = row + 1 + (inside[0] == "the"), close - (tokens.words[close - 1] in (",", "."))
    is_term = start < end and (
        tokens.capitalised[start] or tokens.words[start] in cues.PARTY_PRONOUNS
    )
    return ((start, end), close + 1) if is_term else None


def clause_start(tokens: Tokens, end: int, previous: int) -> int:
    """Just after the last main verb, full stop or definition before `end`."""
    words, first = tokens.words, max(previous, end - _REACH)
    for row in range(end - 1, first - 1, -1):
        if tokens.block[row] != tokens.block[end] or words[row] in (";", "between"):
            return row + 1
        if words[row] == "." and row > 0 and len(words[row - 1]) > 3:
            return row + 1
        is_finite = tokens.tag[row] in (TAG["MD"], TAG["VBZ"], TAG["VBP"])
        clause = words[max(row - 7, first) : row]
        is_main = {"whose", "which", "who", "that"}.isdisjoint(clause)
        if is_finite and is_main and not tokens.capitalised[row]:
            return row + 1
    return first


def phrase_ending_at(tokens: Tokens, first: int, end: int, climbs: bool) -> Range | None:
    """The widest noun phrase that ends there: "the flat at 4 Elm Road", and not the road."""
    nouns = [row for row in range(first, end) if TAG.among(tokens.tag[row], NOUN_TAGS)]
    if not nouns:
        return None
    head = row = nouns[-1]
    while climbs and first <= tokens.head[row] < end and tokens.head[row] != row:
        if not DEP.among(tokens.dep[row], "pobj prep acl agent appos compound nummod npadvmod"):
            break
        row = int(tokens.head[row])
        head = row if row in nouns or DEP.among(tokens.dep[row], "dobj nsubj pobj") else head
    start, end = noun_phrase_at(tokens, head, first)
    # The parser often hangs an address on the verb.
    is_address = climbs and start - 3 >= first and tokens.words[start - 1] == "at"
    if is_address and TAG.among(tokens.tag[start - 2], NOUN_TAGS + " JJ"):
        return noun_phrase_at(tokens, start - 2, first)
    return start, end
