"""Finds a "they" that stands for several entities, which the text has listed or named apart."""

import numpy as np

from ...arrays import Bools, Ints, neighbours
from ..words.lists import PLURAL
from ..words.rewriting_words import RECIPROCAL_VERBS
from . import kinds
from .phrases import once_per_batch
from .refined import is_mistagged_name
from .table import Mentions

_MOST_IN_VIEW = 14
_REACH = 25
"""In tokens. In longer sentences too many others are about."""
_LONGEST_LIST = 12
"""In tokens. The parser gets longer lists wrong too often."""


def find_listed_names(m: Mentions) -> Ints:
    """For a "they" whose only plural in view is a list such as "Ines and Paulo", that; or -1."""
    agreement, found = m.agreement, np.full(len(m), -1)
    is_subject, is_person = m.syntax.role == kinds.SUBJECT, agreement.type == kinds.PERSON
    is_list = m.coordinated & ((is_subject & (m.kind == kinds.NAME)) | is_person)
    is_list &= ~m.of_family("I", "we", "you") & (m.end - m.start <= _LONGEST_LIST)
    if not is_list.any():
        return found
    is_plural = (agreement.number == PLURAL) & (agreement.type != kinds.TIME)
    is_plural = (is_plural | m.coordinated) & ~m.of_family("we", "you")
    for pronoun, before in _in_view(m):
        for listed in before[is_list[before]][-1:].tolist():
            outside = (m.head[before] < m.start[listed]) | (m.head[before] >= m.end[listed])
            if not (is_plural[before] & outside).any() and _may_take_up(m, listed, pronoun):
                found[pronoun] = listed
    return found


@once_per_batch
def _in_view(m: Mentions) -> list[tuple[int, Ints]]:
    """Each "they", with the mentions before it in its own sentence and the last."""
    pronouns = np.flatnonzero(m.of_family("they") & ~m.reflexive & ~m.coordinated)
    first = np.searchsorted(m.sentence, m.sentence[pronouns] - 1)
    first = np.maximum(first, m.doc_starts[m.doc[pronouns]])
    return [
        (pronoun, start + np.flatnonzero(m.end[start:pronoun] <= m.start[pronoun]))
        for start, pronoun in zip(first.tolist(), pronouns.tolist(), strict=True)
        if pronoun - start <= _MOST_IN_VIEW
    ]


def _is_in_reach(m: Mentions, mentions: list[int], pronoun: int) -> bool:
    """Whether all are in the pronoun's paragraph and voice, and not far before it."""
    return all(
        m.tokens.block[m.head[mention]] == m.tokens.block[m.head[pronoun]]
        and m.parties.segment[mention] == m.parties.segment[pronoun]
        and m.head[pronoun] - m.end[mention] <= _REACH
        for mention in mentions
    )


def _may_take_up(m: Mentions, listed: int, pronoun: int) -> bool:
    syntax = m.syntax
    is_subject = syntax.role[pronoun] == kinds.SUBJECT
    is_own_object = syntax.is_argument[pronoun] and not is_subject
    is_own_object &= syntax.governor[pronoun] == syntax.governor[listed]
    leads = is_subject or m.sentence[pronoun - 1] != m.sentence[pronoun]
    return bool(
        _is_in_reach(m, [listed], pronoun)
        and not is_own_object
        and (m.sentence[listed] == m.sentence[pronoun] or leads)
        and {"i", "me", "you", "or"}.isdisjoint(m.tokens.words[m.start[listed] : m.end[listed]])
    )


@once_per_batch
def find_split_plurals(m: Mentions) -> dict[int, list[int]]:
    """As in "Ines met Paulo. They left.": two people have just acted together, and no group has.

    Each such pronoun, with the singular mentions before it. Several may be one entity.
    """
    if not _in_view(m):
        return {}
    agreement, role = m.agreement, m.syntax.role
    # A name such as "Ines" at the start of a sentence is tagged as a plural noun.
    is_name = is_mistagged_name(m.tokens, m.lexicon)[m.head] & ~m.coordinated
    is_plural = (agreement.number == PLURAL) & (agreement.type != kinds.TIME) & ~is_name
    is_thing = (m.kind == kinds.NOUN) & (agreement.animacy == kinds.INANIMATE) & ~m.coordinated
    is_thing &= agreement.type != kinds.ORGANIZATION
    is_collective = (m.kind == kinds.NOUN) & (agreement.type == kinds.ORGANIZATION)
    is_collective &= (role == kinds.SUBJECT) | (role == kinds.OBJECT)
    is_group = (is_plural & ~is_thing) | is_collective
    is_member = _may_be_member(m) | (
        is_name & (role == kinds.SUBJECT) & (neighbours(m.head + 1)[0] < 0)
    )
    found = {}
    for pronoun, before in _in_view(m):
        members = before[is_member[before]].tolist()
        is_plain = len(members) > 1 and not is_group[before].any()
        if is_plain and _is_in_reach(m, members, pronoun) and _act_together(m, members):
            found[pronoun] = members
    return found


def find_members(mentions: Mentions, labels: Ints) -> dict[int, list[int]]:
    """For a cluster that begins as "they", the last mention of each of its two members."""
    members = {}
    for pronoun, singulars in find_split_plurals(mentions).items():
        entities = dict(zip(labels[singulars].tolist(), singulars, strict=True))
        if labels[pronoun] == pronoun and len(entities) == 2:
            members[pronoun] = list(entities.values())
    return members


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
