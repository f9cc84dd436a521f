"""Finds mentions with one head word whose other words show that they name two things."""

import numpy as np

from ...arrays import Ints, Links, gather, nearest
from ..mentions.kinds import CERTAIN, DEFINITE, INANIMATE, NAME, NOUN, PERSON, SUBJECT
from ..mentions.table import Mentions
from ..mentions.wording import shared_words
from ..words.contrasts import CONTRASTS, PLACE_QUALIFIERS, REDESCRIBED_NOUNS
from ..words.labels import DEP, ENTITY, NAME_TAGS, TAG
from ..words.lists import NEUTER
from ..words.tables import key_of

_MOST_COMPARED = 6
_PEOPLES, _NUMBERS = len(CONTRASTS) + 1, len(CONTRASTS) + 2


def with_rival_modifiers(m: Mentions) -> Ints:
    """Rows of (earlier, later), as are the others here."""
    tokens = m.tokens
    is_rival = tokens.among(tokens.word, CONTRASTS) | (tokens.ent_type == ENTITY["NORP"])
    is_rival |= np.array([word.isdigit() for word in tokens.strings])[tokens.word]
    is_rival &= DEP.among(tokens.dep, "amod compound nmod nummod")
    rows = tokens.child(is_rival & (tokens.head > np.arange(len(tokens))))[m.head]
    words = gather(tokens.word, rows) * (rows >= m.start)
    sets, rivals = tokens.look_up(words, _set_and_rival).reshape(-1, 2).T
    j, i = _same_head(m, sets * (words != 0))
    return np.column_stack((j, i))[rivals[j] != rivals[i]]


def with_other_modifiers(m: Mentions) -> Ints:
    """Nouns as modifiers tell things apart, but adjectives only do in two clauses side by side.

    Further apart, "the Bahamian ship" is often "the stricken ship".
    """
    tokens, wording, before = m.tokens, m.wording, np.maximum(m.head - 1, 0)
    is_modified = (m.head > m.start) & DEP.among(tokens.dep[before], "compound amod nmod")
    is_modified &= m.kind == NOUN
    is_modified &= ~tokens.among(wording.lemma, REDESCRIBED_NOUNS)
    j, i = _same_head(m, is_modified * 1)
    a, b = before[j], before[i]
    differ = (shared_words(wording.modifiers[j], wording.modifiers[i]) == 0) & (
        m.end[j] <= m.start[i]
    )
    stems = tokens.look_up(tokens.word[np.stack((a, b))].ravel(), _stem).reshape(2, -1)
    senses = m.look_up("sense_0", tokens.lemma[np.stack((a, b))])
    differ &= (stems[0] != stems[1]) & ((senses[0] != senses[1]) | (senses[0] == 0))
    is_noun = TAG.among(tokens.tag, "NN NNS VBG") & ~tokens.upper
    is_name = TAG.among(tokens.tag, NAME_TAGS) & ~tokens.upper
    are_alike = (is_noun[a] & is_noun[b]) | (is_name[a] & is_name[b])
    is_subject = (m.syntax.role == SUBJECT) & (wording.determiner == DEFINITE)
    are_alike &= m.agreement.type[i] != PERSON
    is_parallel = is_subject[j] & is_subject[i] & (m.sentence[i] - m.sentence[j] <= 1)
    is_parallel &= (m.agreement.type[i] != PERSON) | (is_noun[a] & is_noun[b])
    return np.column_stack((j, i))[differ & (are_alike | is_parallel)]


def _stem(word: str) -> int:
    return key_of(word.replace(".", "")[:4])


def with_other_owners(m: Mentions) -> Ints:
    """The owners are "my" and "your" in one turn, a man and a woman, or two people's names.

    People are left out, because "his uncle" may well be "her uncle".
    """
    owner, agreement = m.wording.possessor, m.agreement
    j, i = _same_head(m, ((owner >= 0) & (m.kind == NOUN) & (agreement.animacy == INANIMATE)) * 1)
    a, b = owner[j], owner[i]
    speaks = m.of_family("I", "you")
    differ = speaks[a] & speaks[b] & (m.family[a] != m.family[b])
    # Further apart, the speaker may have changed unmarked.
    differ &= (m.parties.segment[a] == m.parties.segment[b]) & (m.sentence[b] - m.sentence[a] <= 1)
    gendered = (agreement.certainty == CERTAIN) & (agreement.gender != NEUTER)
    differ |= gendered[a] & gendered[b] & (agreement.gender[a] != agreement.gender[b])
    named = (m.kind == NAME) & (agreement.type == PERSON)
    differ |= named[a] & named[b] & (shared_words(m.names.words[a], m.names.words[b]) == 0)
    return np.column_stack((j, i))[differ]


def qualified_places(m: Mentions) -> Ints:
    """Only within a sentence, because later on "Korea" can be short for "South Korea"."""
    tokens = m.tokens
    before = tokens.beside(tokens.word * tokens.capitalised, m.head, -1)
    is_qualified = tokens.among(before, PLACE_QUALIFIERS)
    is_bare = m.head == m.start
    j, i = _same_head(m, ((m.kind == NAME) & (is_bare != is_qualified)) * 1)
    return np.column_stack((j, i))[
        (is_qualified[j] != is_qualified[i]) & (m.sentence[j] == m.sentence[i])
    ]


def _set_and_rival(word: str) -> tuple[int, int]:
    return CONTRASTS.get(word, (_NUMBERS if word.isdigit() else _PEOPLES, key_of(word)))


def _same_head(m: Mentions, sets: Ints) -> Links:
    """Each mention with the last few of its head word and its set. Set 0 takes no part."""
    head_key = m.wording.head_key
    keys = (head_key * (_NUMBERS + 1) + sets) * ((sets != 0) & (head_key != 0) & ~m.coordinated)
    return nearest([keys], [keys], _MOST_COMPARED)
