"""Finds a "they" that stands for several entities, which the text has listed or named apart."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Ints, neighbours, running_count
from ..words.labels import DEP
from ..words.lists import PLURAL
from ..words.rewriting_words import HUMAN_VERBS, RECIPROCAL_VERBS, RECIPROCAL_WORDS
from ..words.tables import FRAMES, VERB_SUPERSENSES
from . import kinds
from .phrases import once_per_batch
from .refined import is_mistagged_name
from .table import Mentions

_MOST_MENTIONS_BACK = 14
_REACH = 25
"""In tokens. In longer sentences too many others are about."""
_LONGEST_LIST = 12
"""In tokens. The parser gets longer lists wrong too often."""


class SplitPlural(NamedTuple):
    """Mention numbers."""

    pronoun: int
    members: list[int]
    """The singular mentions before it. Several may turn out to be one entity."""
    rivals: list[int]
    """The plural things before it, which its verb rules out."""


def find_listed_names(m: Mentions) -> Ints:
    """For a "they" just after a list such as "Ines and Paulo", that list; and otherwise -1."""
    agreement, found = m.agreement, np.full(len(m), -1)
    is_subject, is_person = m.syntax.role == kinds.SUBJECT, agreement.type == kinds.PERSON
    is_list = m.coordinated & ((is_subject & (m.kind == kinds.NAME)) | is_person)
    is_list &= ~m.of_family("I", "we", "you") & (m.end - m.start <= _LONGEST_LIST)
    pronouns = np.flatnonzero(m.of_family("they") & ~m.reflexive & ~m.coordinated)
    first = np.maximum(_first_in_view(m, pronouns), pronouns - _MOST_MENTIONS_BACK)
    lists = running_count(is_list)
    near = lists[pronouns] > lists[first]
    is_plural = (agreement.number == PLURAL) & (agreement.type != kinds.TIME)
    is_plural = (is_plural | m.coordinated) & ~m.of_family("we", "you")
    for start, pronoun in zip(first[near].tolist(), pronouns[near].tolist(), strict=True):
        before = np.arange(start, pronoun)
        before = before[m.end[before] <= m.start[pronoun]]
        if not is_list[before].any():
            continue
        listed = before[is_list[before]][-1]
        outside = (m.head[before] < m.start[listed]) | (m.head[before] >= m.end[listed])
        rivals = before[is_plural[before] & outside]
        if _is_in_reach(m, listed, pronoun) and _outranks(m, listed, rivals, pronoun):
            found[pronoun] = listed
    return found


def _first_in_view(m: Mentions, pronouns: Ints) -> Ints:
    """The first mention from the sentence before each pronoun's on, within its Doc."""
    first = np.searchsorted(m.sentence, m.sentence[pronouns] - 1)
    return np.maximum(first, m.doc_starts[m.doc[pronouns]])


def _is_in_reach(m: Mentions, listed: int, pronoun: int) -> bool:
    syntax, block = m.syntax, m.tokens.block
    is_own_object = syntax.is_argument[pronoun] and syntax.role[pronoun] != kinds.SUBJECT
    is_own_object &= syntax.governor[pronoun] == syntax.governor[listed]
    return bool(
        block[m.head[listed]] == block[m.head[pronoun]]
        and m.parties.segment[listed] == m.parties.segment[pronoun]
        and m.head[pronoun] - m.end[listed] <= _REACH
        and not is_own_object
        and (m.sentence[listed] == m.sentence[pronoun] or _leads_sentence(m, pronoun))
        and {"i", "me", "you", "or"}.isdisjoint(m.tokens.words[m.start[listed] : m.end[listed]])
    )


def _leads_sentence(m: Mentions, pronoun: int) -> bool:
    is_first = m.sentence[pronoun - 1] != m.sentence[pronoun]
    return bool(is_first or m.syntax.role[pronoun] == kinds.SUBJECT)


def _outranks(m: Mentions, listed: int, rivals: Ints, pronoun: int) -> bool:
    """A list of subjects beats plural things, where the pronoun's verb is one for people."""
    if not len(rivals):
        return True
    are_things = (m.kind[rivals] == kinds.NOUN) & (m.agreement.animacy[rivals] == kinds.INANIMATE)
    is_subject = m.syntax.role[listed] == kinds.SUBJECT
    return bool(is_subject and are_things.all() and _is_people(m, pronoun))


@once_per_batch
def find_split_plurals(m: Mentions) -> list[SplitPlural]:
    """As in "Ines met Paulo. They left.": two people have just acted together, and no group has."""
    pronouns = np.flatnonzero(m.of_family("they") & ~m.reflexive)
    if not len(pronouns):
        return []
    agreement, role = m.agreement, m.syntax.role
    # A name such as "Ines" at the start of a sentence is tagged as a plural noun.
    is_name = is_mistagged_name(m.tokens, m.lexicon)[m.head] & ~m.coordinated
    is_plural = (agreement.number == PLURAL) & (agreement.type != kinds.TIME) & ~is_name
    is_thing = (m.kind == kinds.NOUN) & (agreement.animacy == kinds.INANIMATE) & ~m.coordinated
    is_thing &= agreement.type != kinds.ORGANIZATION
    is_collective = (m.kind == kinds.NOUN) & (agreement.type == kinds.ORGANIZATION)
    is_collective &= (role == kinds.SUBJECT) | (role == kinds.OBJECT)
    groups = running_count((is_plural & ~is_thing) | is_collective)
    is_member = _may_be_member(m) | (
        is_name & (role == kinds.SUBJECT) & (neighbours(m.head + 1)[0] < 0)
    )
    first = _first_in_view(m, pronouns)
    members = running_count(is_member)
    fits = (groups[pronouns] == groups[first]) & (members[pronouns] - members[first] > 1)
    fits &= pronouns - first <= _MOST_MENTIONS_BACK
    found = []
    for start, pronoun in zip(first[fits].tolist(), pronouns[fits].tolist(), strict=True):
        before = np.arange(start, pronoun)
        before = before[m.end[before] <= m.start[pronoun]]
        before = before[m.tokens.block[m.head[before]] == m.tokens.block[m.head[pronoun]]]
        chosen, rivals = before[is_member[before]].tolist(), before[is_plural[before]].tolist()
        in_one_voice = len(set(m.parties.segment[[*chosen, pronoun]].tolist())) == 1
        is_near = bool(chosen) and m.head[pronoun] - m.head[chosen[0]] <= _REACH
        if (
            in_one_voice
            and is_near
            and _act_together(m, chosen)
            and (not rivals or _is_people(m, pronoun))
        ):
            found.append(SplitPlural(pronoun, chosen, rivals))
    return found


def _may_be_member(m: Mentions) -> Bools:
    agreement, syntax, names = m.agreement, m.syntax, m.names
    is_name = (m.kind == kinds.NAME) & (agreement.type != kinds.TIME) & ~names.is_acronym
    is_with = m.tokens.among(syntax.preposition, ("with",))
    is_person = (agreement.type == kinds.PERSON) & ~m.of_family("I", "we", "you")
    is_person &= (syntax.role != kinds.OBLIQUE) | is_with | (agreement.gender != 0)
    # The entity recogniser takes many a given name for a firm or a town.
    is_given = (m.look_up("name_gender", names.first) > 0) & (agreement.supersense == 0)
    is_person |= is_name & (is_given | (agreement.type == 0)) & (syntax.role != kinds.OBLIQUE)
    is_partner = is_name & m.tokens.among(syntax.governor_word, RECIPROCAL_VERBS)
    is_partner &= (syntax.role != kinds.OBLIQUE) | is_with
    takes_part = np.isin(syntax.role, (kinds.SUBJECT, kinds.OBJECT, kinds.DATIVE, kinds.OBLIQUE))
    is_one = (agreement.number != PLURAL) & (m.wording.determiner < kinds.QUANTIFIED)
    is_widest = neighbours(m.head + 1)[0] < 0
    return (is_person | is_partner) & takes_part & is_one & is_widest & ~m.reflexive


def _act_together(m: Mentions, members: list[int]) -> bool:
    """Whether one is the subject of a clause, and another its object or its "with"."""
    syntax = m.syntax
    return any(
        syntax.subject[member] in members
        and syntax.role[member] != kinds.SUBJECT
        and (syntax.is_argument[member] or syntax.container[member] < 0)
        for member in members
    )


def _is_people(m: Mentions, pronoun: int) -> bool:
    """Whether it is the subject of what only people do, or do together."""
    tokens, verb = m.tokens, m.syntax.governor[pronoun]
    if tokens.dep[m.head[pronoun]] != DEP["nsubj"]:
        return False
    rest = tokens.words[m.head[pronoun] : min(tokens.edges[1][verb] + 1, verb + 8)]
    needs_somebody = m.look_up("subject_frame", tokens.lemma[verb]) == FRAMES.index("somebody")
    sense = VERB_SUPERSENSES[m.look_up("verb_supersense", tokens.lemma[verb])]
    is_human_act = needs_somebody or sense in ("consumption", "emotion", "social")
    return (
        bool(is_human_act)
        or tokens.strings[tokens.lemma[verb]] in HUMAN_VERBS
        or not RECIPROCAL_WORDS.isdisjoint(rest)
    )
