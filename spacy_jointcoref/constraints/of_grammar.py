"""Rules of grammar that keep two mentions of a sentence apart."""

import numpy as np

from ..arrays import gather
from ..decoders.problem import Constraints
from ..mentions import kinds
from ..mentions.plurals import find_split_plurals
from ..mentions.table import Mentions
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
    links = (links_to(np.where(part, syntax.container, -1)), chain(m.head + 1))
    return Constraints(cannot_links=np.concatenate(links))


@rule
def own_subject(m: Mentions) -> Constraints:
    """In "the workers poll them", "them" is others: only a reflexive repeats its verb's subject.

    An understood subject does not count, since the parse too often gives the wrong one.
    """
    syntax, subject = m.syntax, m.syntax.subject
    is_object = syntax.is_argument & ((syntax.role == kinds.OBJECT) | (syntax.role == kinds.DATIVE))
    is_plain = m.of_family("he/she", "it", "they") & ~m.reflexive & ~m.coordinated
    is_spoken = (gather(syntax.role, subject) == kinds.SUBJECT) & (
        gather(syntax.governor, subject, -1) == syntax.governor
    )
    return Constraints(
        cannot_links=links_to(np.where(is_object & is_plain & is_spoken, subject, -1))
    )


@rule
def they_for_two(m: Mentions) -> Constraints:
    """In "Hugo brought Celia the plans. They laughed.", "they" is not Hugo, Celia or the plans."""
    links = [
        (other, plural.pronoun)
        for plural in find_split_plurals(m)
        for other in (*plural.members, *plural.rivals)
    ]
    return Constraints(cannot_links=np.array(links, dtype=np.int64).reshape(-1, 2))
