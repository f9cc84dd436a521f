"""Rules of grammar within a sentence."""

import numpy as np

from ...arrays import Bools, Ints, gather, select
from ...decoders.problem import Constraints
from ..mentions import kinds
from ..mentions.plurals import find_listed_names, find_split_plurals
from ..mentions.table import Mentions
from ..words.labels import DEP, TAG
from ..words.lists import REFLEXIVES
from .of_definitions import definition_codes
from .registry import chain, links_to, rule


@rule
def i_within_i(m: Mentions) -> Constraints:
    """A phrase is not its own part: "her brother" is not "her", nor "Anna and Tom" Anna."""
    syntax = m.syntax
    part = (syntax.role != kinds.APPOSITION) & (
        (m.kind != kinds.PRONOUN) | (syntax.governor == gather(m.head, syntax.container, -1))
    )
    defined = definition_codes(m)[0]
    part &= (defined == 0) | (defined != gather(defined, syntax.container))
    # In "the people that they met", the people are the object.
    described = m.tokens.head[syntax.clause]
    opens_clause = (syntax.clause_dep == DEP["relcl"]) & (m.head - described <= 2)
    opens_clause &= _is_plain(m) & (syntax.role == kinds.SUBJECT)
    outer = select([part, opens_clause], [syntax.container, m.headed_by(described)], -1)
    links = (links_to(outer), chain(m.head + 1))
    return Constraints(cannot_links=np.concatenate(links))


@rule
def own_subject(m: Mentions) -> Constraints:
    """In "the workers poll them", "them" is others: only a reflexive repeats its verb's subject.

    An understood subject does not count, since the parse too often gives the wrong one.
    """
    syntax, tokens, subject = m.syntax, m.tokens, _spoken_subjects(m)
    is_object = syntax.is_argument & ((syntax.role == kinds.OBJECT) | (syntax.role == kinds.DATIVE))
    is_oblique = syntax.is_argument & (syntax.role == kinds.OBLIQUE)
    is_oblique &= (subject < m.number_in_batch) & ~tokens.among(syntax.preposition, ("as",))
    # "She wrote to Anna" is about two women, though "Anna took it with her" is about one.
    after_pronoun = gather(_is_plain(m), subject, False) & (m.kind != kinds.PRONOUN)
    named = tokens.child(tokens.dep == DEP["dobj"])[syntax.governor]
    names_another = (tokens.dep[m.head] == DEP["oprd"]) & (m.kind == kinds.NAME) & (named >= 0)
    names_another &= ~tokens.among(gather(tokens.word, named), REFLEXIVES)
    is_other = (is_object & _is_plain(m) & ~m.possessive) | (
        (is_object | is_oblique) & after_pronoun
    )
    # The parse makes the "him" of "she saw him leave" a subject.
    is_caused = tokens.among(tokens.word[m.head], ("him", "her", "them")) & ~m.possessive
    is_caused &= (syntax.role == kinds.SUBJECT) & (tokens.tag[syntax.clause] == TAG["VB"])
    is_caused &= (syntax.parent_clause == m.head - 1) & ~tokens.capitalised[syntax.parent_clause]
    others = select([is_other | names_another, is_caused], [subject, syntax.outer_subject], -1)
    return Constraints(cannot_links=links_to(others))


@rule
def reflexive_subject(m: Mentions) -> Constraints:
    """In "Ann thinks that Eve blames herself", "herself" is the nearer subject."""
    if not m.reflexive.any():
        return Constraints()
    syntax, subject, own = m.syntax, _spoken_subjects(m), m.number_in_batch
    is_bound = m.reflexive & syntax.is_argument & (subject < own) & _agrees(m, own, subject)
    is_bound &= np.isin(syntax.role, (kinds.OBJECT, kinds.DATIVE, kinds.OBLIQUE))
    return Constraints(must_links=links_to(np.where(is_bound, subject, -1)))


@rule
def they_for_list(m: Mentions) -> Constraints:
    """After "Hugo and Celia", and with no other plural in view, "they" is those two."""
    return Constraints(must_links=links_to(find_listed_names(m)))


@rule
def they_for_two(m: Mentions) -> Constraints:
    """In "Hugo met Celia. They laughed.", "they" is neither. A noun may take a singular "they"."""
    links = [
        (member, pronoun)
        for pronoun, members in find_split_plurals(m).items()
        for member in members
        if m.kind[member] != kinds.NOUN
    ]
    return Constraints(cannot_links=np.array(links, dtype=np.int64).reshape(-1, 2))


def _is_plain(m: Mentions) -> Bools:
    return m.of_family("he/she", "it", "they") & ~m.reflexive & ~m.coordinated


def _spoken_subjects(m: Mentions) -> Ints:
    """The subject of the verb that each mention is an argument of, if that verb has its own."""
    syntax, subject = m.syntax, m.syntax.subject
    is_spoken = gather(syntax.role, subject) == kinds.SUBJECT
    is_spoken &= gather(syntax.governor, subject, -1) == syntax.governor
    return np.where(is_spoken, subject, -1)


def _agrees(m: Mentions, pronouns: Ints, others: Ints) -> Bools:
    """Whether each pronoun could stand for the other mention. A name's type is often wrong."""
    gender, number = m.agreement.gender, m.agreement.number
    is_person = m.agreement.type[others] == kinds.PERSON
    is_gendered = is_person & (gender[others] != 0)
    fits = select(
        [m.of_family(family)[pronouns] for family in ("he/she", "it", "they")],
        [is_person & (~is_gendered | (gender[others] == gender[pronouns])), ~is_gendered, True],
        False,
    )
    fits &= number[others] == number[pronouns]
    is_same = m.pronoun[others] == m.pronoun[pronouns]
    return np.where(m.kind[others] == kinds.PRONOUN, is_same, fits) & (others >= 0)
