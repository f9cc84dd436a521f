"""Rules for what a text says outright: defined terms, abbreviations, aliases and labels."""

import numpy as np

from ...arrays import Ints, expand_ranges, gather, run_starts
from ...decoders.problem import Constraints
from ..mentions.definitions.definition import ALIAS, TERM, Definition
from ..mentions.definitions.finder import find_definitions
from ..mentions.identifiers import find_labels, placeholders
from ..mentions.kinds import MODIFIER
from ..mentions.parties import NARRATION
from ..mentions.phrases import once_per_batch
from ..mentions.table import Mentions
from ..words.defining_words import PARTY_PRONOUNS
from .registry import chain, rule


@rule
def defined_names(m: Mentions) -> Constraints:
    """A defined term, an abbreviation or an alias is what the text says that it stands for."""
    return Constraints(must_links=chain(definition_codes(m)[0]))


@rule
def different_terms(m: Mentions) -> Constraints:
    """What two terms or two abbreviations stand for are two things."""
    codes, is_alias = definition_codes(m)
    return Constraints(agreement=(codes * ~is_alias,) if codes.any() else ())


@rule
def same_label(m: Mentions) -> Constraints:
    """Every "Order 4417" is one thing, and so is every {shop}."""
    return Constraints(must_links=chain(_label_codes(m)))


@rule
def different_labels(m: Mentions) -> Constraints:
    """Two labels name two things: "Schedule C", "Schedule D"."""
    codes = _label_codes(m, whole=False)
    return Constraints(agreement=(codes,) if codes.any() else ())


@once_per_batch
def definition_codes(m: Mentions) -> tuple[Ints, Ints]:
    """Codes that are equal for the mentions of one definition, and which of them are aliases."""
    codes, kinds = np.zeros(len(m), dtype=np.int64), np.full(len(m), "", dtype=object)
    rows: list[tuple[int, ...]] = []
    things: dict[tuple[object, ...], int] = {}
    definitions = find_definitions(m.tokens)
    for number, definition in enumerate(definitions):
        named = [definition.named] if definition.named else []
        terms = [term for term in definition.terms if not _is_pronoun(m, term[0])]
        # A thing that is defined twice, or whose term is defined in turn, keeps its first code.
        code = things.get(_spelling(m, *named[0], definition), number + 1) if named else number + 1
        things |= {_spelling(m, *words, definition): code for words in (*named, *terms)}
        rows += [(start, end, definition.end, code, number) for start, end in named]
        rows += [(start, end, end + 1, code, number) for start, end in (*terms, *definition.uses)]
        if len(terms) < len(definition.terms) and definition.kind == TERM:
            codes[_party_pronouns(m, definition)] = code
    if rows:
        start, end, limit, code_of, number_of = np.array(rows).T
        found = _mentions_for(m, start, end, limit)
        kind_of = np.array([definition.kind for definition in definitions])[number_of]
        # In "an MRI scan" the abbreviation says what kind of scan it is, and names nothing.
        kept = (found >= 0) & ((gather(m.syntax.role, found) != MODIFIER) | (kind_of == TERM))
        codes[found[kept]], kinds[found[kept]] = code_of[kept], kind_of[kept]
    return codes, kinds == ALIAS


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


def _label_codes(m: Mentions, whole: bool = True) -> Ints:
    """With `whole`, "Section 2 of the Act" has another code than "Section 2"."""
    tokens, codes = m.tokens, np.zeros(len(m), dtype=np.int64)
    labels = [label for label in (*find_labels(tokens), *placeholders(tokens)) if label.key]
    if len(labels) < 2:
        return codes
    start, end = np.array([label[:2] for label in labels]).T
    is_part = tokens.among(tokens.beside(tokens.word, end - 1, 1), ("of",))
    found = _mentions_for(m, start, end, np.where(is_part, len(tokens), end + 1))
    numbers: dict[tuple[str, ...], int] = {}
    for label, mention, has_owner in zip(labels, found.tolist(), is_part.tolist(), strict=True):
        owner = tokens.words[label.end : label.end + 3] if whole and has_owner else []
        key = (label.key,) if "this" in owner else (label.key, *owner)
        if mention >= 0:
            codes[mention] = numbers.setdefault(key, len(numbers) + 1)
    return m.in_doc(codes)


def _mentions_for(m: Mentions, start: Ints, end: Ints, limit: Ints) -> Ints:
    """For each range, the widest mention that covers it and has its head in it; or -1.

    One that runs past the range's `limit` is taken only if there is no other.
    """
    by_head = np.argsort(m.head, kind="stable")
    owner, places = expand_ranges(*np.searchsorted(m.head[by_head], (start, end)))
    mention = by_head[places]
    has_article = m.tokens.among(m.tokens.word[start], ("the", "a", "an"))
    fits = (m.start[mention] <= (start + has_article)[owner]) & (m.end[mention] >= end[owner])
    fits &= ~m.coordinated[mention] | (m.end[mention] == end[owner])
    owner, mention = owner[fits], mention[fits]
    excess = np.maximum(m.end[mention] - limit[owner], 0)
    best = np.lexsort((mention, excess, owner))[run_starts(owner)]
    found = np.full(len(start), -1)
    found[owner[best]] = mention[best]
    return found
