"""Rules for what a text says outright: defined terms and abbreviations."""

import numpy as np

from ...arrays import Ints, gather
from ...decoders.problem import Constraints
from ..mentions.definitions.definition import ALIAS, TERM, Definition
from ..mentions.definitions.finder import find_definitions
from ..mentions.kinds import MODIFIER
from ..mentions.parties import NARRATION
from ..mentions.phrases import once_per_batch
from ..mentions.table import Mentions
from ..words.defining_words import PARTY_PRONOUNS
from ..words.labels import TAG
from .registry import chain, mentions_for, rule


@rule
def defined_names(m: Mentions) -> Constraints:
    """A defined term or an abbreviation is what the text says that it stands for."""
    return Constraints(must_links=chain(definition_codes(m)[0]))


@rule
def different_terms(m: Mentions) -> Constraints:
    """What two defined terms stand for are two things."""
    codes, is_term = definition_codes(m)
    return Constraints(agreement=(codes * is_term,) if codes.any() else ())


@once_per_batch
def definition_codes(m: Mentions) -> tuple[Ints, Ints]:
    """Codes that are equal for the mentions of one definition, and which of them are of a term."""
    codes, is_term = np.zeros(len(m), dtype=np.int64), np.zeros(len(m), dtype=bool)
    rows: list[tuple[int, ...]] = []
    things: dict[tuple[object, ...], int] = {}
    # "Called" and "known as" are too often something else, so the model judges aliases.
    definitions = [own for own in find_definitions(m.tokens) if own.kind != ALIAS]
    for number, definition in enumerate(definitions):
        named = [definition.named] if definition.named else []
        terms = [term for term in definition.terms if not _is_pronoun(m, term[0])]
        # A thing that is defined twice, or whose term is defined in turn, keeps its first code.
        code = things.get(_spelling(m, *named[0], definition), number + 1) if named else number + 1
        things |= {_spelling(m, *words, definition): code for words in (*named, *terms)}
        of_term = definition.kind == TERM
        rows += [(start, end, definition.end, code, of_term, False) for start, end in named]
        rows += [(start, end, end + 1, code, of_term, False) for start, end in terms]
        rows += [(start, end, end + 1, code, of_term, True) for start, end in definition.uses]
        if len(terms) < len(definition.terms) and of_term:
            pronouns = _party_pronouns(m, definition)
            codes[pronouns], is_term[pronouns] = code, True
    if rows:
        start, end, limit, code_of, term_of, is_use = np.array(rows).T
        found = mentions_for(m, start, end, limit)
        # Neither "an MRI scan" nor "cardiac MRI" is what the abbreviation stands for.
        before = m.tokens.beside(m.tokens.tag, start, -1)
        is_narrower = gather(m.start, found) < start - (before == TAG["DT"])
        is_narrower = (is_narrower | TAG.among(before, "JJ NN NNP")) & (is_use == 1)
        is_narrower |= gather(m.syntax.role, found) == MODIFIER
        kept = (found >= 0) & (~is_narrower | (term_of == 1))
        codes[found[kept]], is_term[found[kept]] = code_of[kept], term_of[kept]
    return codes, is_term


def _spelling(m: Mentions, start: int, end: int, definition: Definition) -> tuple[object, ...]:
    """Equal for one name. Two phrases such as "a firm" are two things."""
    is_name = m.tokens.capitalised[end - 1]
    return (m.tokens.doc[start], *m.tokens.words[start:end], is_name or definition.end)


def _is_pronoun(m: Mentions, row: int) -> bool:
    return m.tokens.words[row] in PARTY_PRONOUNS


def _party_pronouns(m: Mentions, definition: Definition) -> Ints:
    """After Acme Ltd ("we", "us"), the text's own "we" is Acme."""
    first = next(start for start, _ in definition.terms if _is_pronoun(m, start))
    family = "you" if m.tokens.words[first].startswith("you") else "we"
    in_own_voice = (m.parties.voice == NARRATION) | (m.head < definition.end)
    later = (m.doc == m.tokens.doc[first]) & (m.head >= first)
    return np.flatnonzero(m.of_family(family) & in_own_voice & later)
