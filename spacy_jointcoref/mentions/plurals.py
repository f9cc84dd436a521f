"""Finds a "they" that stands for entities named apart: "Ines met Paulo. They shared a taxi."."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, neighbours, running_count
from ..english.labels import DEP
from ..english.rewriting_words import HUMAN_VERBS, RECIPROCAL_VERBS, RECIPROCAL_WORDS
from ..english.tables import FRAMES, VERB_SUPERSENSES
from ..english.words import PLURAL
from . import kinds
from .phrases import once_per_batch
from .refined import is_mistagged_name
from .table import Mentions

_MOST_MENTIONS_BACK = 14
_REACH = 25
"""In tokens. In longer sentences too many others are about."""


class SplitPlural(NamedTuple):
    """Mention numbers."""

    pronoun: int
    members: list[int]
    """The singular mentions before it. Several may turn out to be one entity."""
    rivals: list[int]
    """The plural things before it, which its verb rules out."""


@once_per_batch
def find_split_plurals(m: Mentions) -> list[SplitPlural]:
    """Only where two people have just taken part in one event, and no group of people has."""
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
    first = np.searchsorted(m.sentence, m.sentence[pronouns] - 1)
    first = np.maximum(first, m.doc_starts[m.doc[pronouns]])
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
