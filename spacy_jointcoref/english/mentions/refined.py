"""The rules' phrases, put right where the parser cuts through a name, a label or a term."""

import numpy as np

from ...arrays import Bools, gather, is_run_start, range_holding
from ...text.tokens import Tokens
from ..names.ranges import Range, name_ending_at, name_starting_at
from ..words.defining_words import HEREINAFTER, LEGAL_FORMS
from ..words.labels import DEP, ENTITY, NAME_TAGS, TAG
from ..words.lists import PERSONAL_PRONOUNS
from ..words.tables import NOUN_SUPERSENSES, Lexicon
from .definitions.definition import ABBREVIATION
from .definitions.finder import find_definitions
from .identifiers import find_labels, placeholders
from .phrases import COORDINATION, ENTITY_SPAN, Phrases
from .rules import find_phrases, first_conjunct, heads_of

_INDEFINITE_ENDINGS = ("body", "thing", "eone", "yone", "none", "other")


def find_refined_phrases(tokens: Tokens, lexicon: Lexicon) -> Phrases:
    found = find_phrases(tokens)
    is_lead_in = tokens.among(tokens.word[found.head], HEREINAFTER)
    found = found[~(is_lead_in | _is_inside_name(tokens, found))]
    found = _with_units(tokens, found, _units(tokens))
    rows = np.flatnonzero(_is_uncased_name(tokens, lexicon) | is_mistagged_name(tokens, lexicon))
    has_clitic = tokens.beside(tokens.tag, rows, 1) == TAG["POS"]
    found = Phrases.join([Phrases.of(rows, rows + 1 + has_clitic, rows, ENTITY_SPAN), found])
    return found[found.text_order()]


def _is_inside_name(tokens: Tokens, found: Phrases) -> Bools:
    """As "Safety" in "the Health and Safety Executive", unless it is a name elsewhere too."""
    first = first_conjunct(tokens)[found.head]
    modified = tokens.head[first]
    inside = (first != found.head) & DEP.among(tokens.dep[first], "compound nmod amod")
    inside &= (modified > found.head) & TAG.among(tokens.tag[modified], NAME_TAGS)
    inside &= tokens.capitalised[found.head] & (tokens.ent_type[modified] != ENTITY["PERSON"])
    keys = tokens.word[found.head] * len(tokens.docs) + tokens.doc[found.head]
    return inside & ~np.isin(keys, keys[~inside & tokens.capitalised[found.head]])


def _units(tokens: Tokens) -> list[Range]:
    """Ranges that are one mention each, and that no mention may cut through. None overlap."""
    ranges = [(one.start, one.end) for one in (*placeholders(tokens), *find_labels(tokens))]
    for definition in find_definitions(tokens):
        if definition.kind != ABBREVIATION:
            terms = [*definition.terms, *definition.uses]
            ranges += [term for term in terms if tokens.tag[term[0]] != TAG["PRP"]]
        named = definition.named
        if named and name_starting_at(tokens, named[0]) == named:
            ranges.append(named)
    forms = {*LEGAL_FORMS, *(f"{form}." for form in LEGAL_FORMS)}
    for row in np.flatnonzero(tokens.among(tokens.word, forms)).tolist():
        if tokens.words[row - 1] == "," and (name := name_ending_at(tokens, row + 1)):
            ranges += [name] if name[0] < row else []
    units: list[Range] = []
    for start, end in sorted(ranges, key=lambda unit: (unit[0], -unit[1])):
        if not units or start >= units[-1][1]:
            units.append((start, end))
    return units


def _with_units(tokens: Tokens, found: Phrases, units: list[Range]) -> Phrases:
    if not units:
        return found
    start, end = np.array(units).T
    head, unit = heads_of(tokens, start, end), range_holding(len(tokens), start, end)
    first, last, headed = unit[found.start], unit[found.end - 1], unit[found.head]
    widened = Phrases(
        np.where(first < 0, found.start, start[first]),
        np.where(last < 0, found.end, end[last]),
        np.where(headed < 0, found.head, head[headed]),
        found.source,
    )
    is_whole = (widened.start == found.start) & (widened.end == found.end)
    is_part = (first >= 0) & (first == last) & (~is_whole | (found.source == COORDINATION))
    # A phrase that only begins in its unit hangs on a word that is not the unit's head.
    is_part |= (headed >= 0) & (widened.start < found.start)
    # A plural after a unit is more often a verb that was mistagged: "The Seller ships".
    modifies = DEP.among(tokens.dep[head], "compound nmod") & TAG.among(
        tokens.beside(tokens.tag, end - 1, 1), "NN NNP"
    )
    has_article = tokens.among(tokens.beside(tokens.word, start, -1), ("the", "this")) & ~modifies
    has_clitic = tokens.beside(tokens.tag, end - 1, 1) == TAG["POS"]
    whole = Phrases.of(start - has_article, end + has_clitic, head, ENTITY_SPAN)
    # The closing quote or bracket of a term shows that no list goes on from it.
    is_quoted = tokens.among(tokens.beside(tokens.word, end - 1, 1), ('"', ")"))
    is_part |= gather(is_quoted, headed) & (found.source == COORDINATION)
    kept = widened[~is_part]
    return Phrases.join([kept, whole[~(is_quoted & np.isin(head, kept.head))]])


def _is_uncased_name(tokens: Tokens, lexicon: Lexicon) -> Bools:
    """Given names that the tagger took for other words, in sentences with no capitals."""
    has_capital = tokens.capitalised & ~is_run_start(tokens.sentence)
    has_capital &= ~tokens.among(tokens.word, ("i",))
    is_uncased = np.bincount(tokens.sentence, has_capital)[tokens.sentence] == 0
    is_argument = DEP.among(tokens.dep[first_conjunct(tokens)], "nsubj dobj dative pobj poss")
    fits = TAG.among(tokens.tag, "VB VBP") | (
        is_argument & TAG.among(tokens.tag, "NN NNS JJ RB FW")
    )
    fits &= tokens.child(DEP.among(tokens.dep, "det poss amod compound advmod dobj xcomp")) < 0
    fits &= is_uncased & ~tokens.opaque & (tokens.ent_type == 0)
    if not len(rows := np.flatnonzero(fits)):
        return fits
    entries = lexicon.rows(tokens.words[row] for row in rows.tolist())
    lemmas = lexicon.rows(tokens.strings[lemma] for lemma in tokens.lemma[rows].tolist())
    is_common = ~np.isin(lexicon["supersense"][lemmas], (0, NOUN_SUPERSENSES.index("person")))
    is_common |= lexicon["verb_supersense"][lemmas] > 0
    is_common |= tokens.among(tokens.word[rows], ("wanna", "gonna", "gotta", *PERSONAL_PRONOUNS))
    fits[rows] = (lexicon["name_gender"][entries] > 0) & ~is_common
    return fits


def is_mistagged_name(tokens: Tokens, lexicon: Lexicon) -> Bools:
    """A capitalised subject that is tagged as a common noun but is none: "Ravi left"."""
    found = tokens.capitalised & ~tokens.upper & TAG.among(tokens.tag, "NN NNS")
    found &= DEP.among(tokens.dep, "nsubj nsubjpass poss") & (tokens.ent_type == 0)
    found &= tokens.child(~DEP.among(tokens.dep, "punct case cc conj appos relcl")) < 0
    rows = np.flatnonzero(found)
    lemmas = [tokens.strings[lemma] for lemma in tokens.lemma[rows].tolist()]
    entries = lexicon.rows(lemmas)
    is_common = (lexicon["supersense"][entries] > 0) | (lexicon["verb_supersense"][entries] > 0)
    is_pronoun = [not lemma.isalpha() or lemma.endswith(_INDEFINITE_ENDINGS) for lemma in lemmas]
    found[rows] = ~(is_common | np.array(is_pronoun, dtype=bool))
    return found
