"""Compares the names of things: firms, places, products and events."""

import unicodedata

import numpy as np

from ...arrays import Ints, gather, nearest, neighbours
from ..mentions import kinds
from ..mentions.table import Mentions
from ..mentions.wording import count_words, shared_words
from ..words.defining_words import FIRM_WORDS, LEGAL_FORMS, SPELLED_OUT
from ..words.labels import ENTITY
from ..words.tables import NOUN_SUPERSENSES, key_of

_LONGEST = 6
_MOST_COMPARED = 6


def spelled_two_ways(m: Mentions) -> Ints:
    """Rows of (earlier, later), as are the others here: each new spelling, and the one before."""
    tokens = m.tokens
    named = tokens.capitalised[m.head] & (m.kind != kinds.PRONOUN) & _is_widest(m)
    named &= (m.end - m.start <= _LONGEST) & (m.syntax.role != kinds.MODIFIER)
    chosen = np.flatnonzero(named & (neighbours(m.wording.text_key * named)[0] < 0))
    first_of: dict[tuple[int, str], int] = {}
    links = []
    columns = (chosen, m.doc[chosen], m.start[chosen], m.end[chosen])
    for mention, doc, start, end in zip(*(column.tolist() for column in columns), strict=True):
        letters = "".join(map(_letters, tokens.words[start:end]))
        first = first_of.setdefault((doc, letters), mention)
        if first != mention and len(letters) > 1 and m.end[first] <= start:
            links.append((first, mention))
    return np.array(links, dtype=np.int64).reshape(-1, 2)


def _letters(word: str) -> str:
    word = SPELLED_OUT.get(word.rstrip("."), word).replace("isation", "ization")
    if word.isascii() and word.isalpha():
        return word
    # A figure keeps its point: 1.5 is not 15.
    kept = (c for c in unicodedata.normalize("NFKD", word) if c.isalnum() or word[0].isdigit())
    return "".join(kept)


def shortened_firms(m: Mentions) -> Ints:
    """Orvex Energy and the next bare Orvex, unless another firm's name begins so too."""
    tokens, names = m.tokens, m.names
    is_firm = (names.length > 1) & tokens.among(names.last, FIRM_WORDS)
    forms = {*LEGAL_FORMS, *(f"{form}." for form in LEGAL_FORMS)}
    is_firm |= (names.length > 0) & tokens.among(tokens.word[m.head], forms)
    named = (m.kind == kinds.NAME) & _is_widest(m)
    is_coined = (m.look_up("supersense", names.first) == 0) & (names.title == 0)
    is_firm &= named & is_coined & (names.length <= 3)
    if not is_firm.any():
        return np.empty((0, 2), dtype=np.int64)
    first = m.in_doc(names.first)
    longer = np.flatnonzero(named & (names.length > 1))
    seconds = np.unique(np.column_stack((first[longer], names.words[longer, 1])), axis=0)
    words, counts = np.unique(seconds[:, 0], return_counts=True)
    shared = np.append(words[counts > 1], m.in_doc(names.last)[longer])
    is_bare = (m.head == m.start) & (m.end - m.start <= 1 + m.possessive) & _is_widest(m)
    is_bare &= tokens.capitalised[m.head] & (m.syntax.role != kinds.MODIFIER)
    is_bare &= ~ENTITY.among(tokens.ent_type[m.head], "GPE LOC NORP")
    bare = m.in_doc(tokens.word[m.head]) * is_bare
    j, i = nearest([first * (is_firm & ~np.isin(first, shared))], [bare], 1)
    return np.column_stack((j, i))[m.end[j] <= m.start[i]]


def sharing_a_word(m: Mentions) -> Ints:
    """Names with one head or one first word, of which each has a word that the other lacks."""
    tokens, names = m.tokens, m.names
    # The name's own words stop short of an owner, as in "St Anne's Museum".
    owner = np.where(m.kind == kinds.NAME, m.wording.possessor, -1)
    has_owner = (gather(m.kind, owner, -1) == kinds.NAME) & (names.length == 1)
    words = names.words.copy()
    words[has_owner, 1] = names.last[owner[has_owner]]
    length = count_words(words)
    named = (m.kind == kinds.NAME) & (length > 1) & ~m.coordinated & (names.title == 0)
    is_common = ~np.isin(m.agreement.supersense, (0, NOUN_SUPERSENSES.index("person")))
    has_given_name = (m.agreement.type == kinds.PERSON) & (
        m.look_up("name_gender", names.first) > 0
    )
    named &= (m.agreement.type != kinds.TIME) & ~has_given_name
    named &= is_common | (m.agreement.type != kinds.PERSON)
    # "The US Navy" may be "the American Navy", and "Edwards AFB" "Edwards Air Force Base".
    named &= ~m.holds(tokens.upper | (tokens.ent_type == ENTITY["NORP"]))
    keys = [m.wording.head_key * named, m.in_doc(names.first) * named]
    j, i = nearest(keys, keys, _MOST_COMPARED)
    earlier, later = (
        tokens.look_up(words[side].ravel(), _stem).reshape(-1, words.shape[1]) for side in (j, i)
    )
    differ = shared_words(earlier, later) < length[j]
    differ &= shared_words(later, earlier) < length[i]
    return np.column_stack((j, i))[differ & (m.end[j] <= m.start[i])]


def _stem(word: str) -> int:
    return key_of(_letters(word)[:5]) if word else 0


def words_inside_names(m: Mentions) -> Ints:
    """The "Energy" of "the Department of Energy", with each "energy" near it."""
    tokens, container = m.tokens, m.syntax.container
    inside = (m.kind == kinds.NAME) & (gather(m.kind, container, -1) == kinds.NAME)
    inside &= (tokens.ent_type[m.head] != 0) & ~tokens.ent_begins[m.start] & (m.head == m.start)
    common = (m.kind == kinds.NOUN) & (~tokens.capitalised[m.head] | (m.syntax.offset == 0))
    inner, outer = m.in_doc(tokens.word[m.head]) * inside, m.in_doc(tokens.word[m.head]) * common
    links = [nearest([inner], [outer], _MOST_COMPARED), nearest([outer], [inner], _MOST_COMPARED)]
    return np.concatenate([np.column_stack(pair) for pair in links])


def _is_widest(m: Mentions) -> Ints:
    """Of the mentions with one head, apart from a list."""
    return ~m.coordinated & (neighbours((m.head + 1) * ~m.coordinated)[0] < 0)
