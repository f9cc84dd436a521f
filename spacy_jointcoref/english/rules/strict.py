"""Lassalle and Denis (2015), "Constraints", taken at their word. No default uses them."""

import numpy as np

from ...arrays import expand_ranges
from ...decoders.problem import Constraints
from ..mentions import kinds
from ..mentions.table import Mentions
from .registry import chain, links_to, rule


@rule
def speaker_patterns(m: Mentions) -> Constraints:
    """One speaker's "I" is one entity, and is whoever "said"; so is that speaker's "you"."""
    speaker, first_person = m.in_doc(m.parties.speaker), m.of_family("I")
    links = (
        chain(speaker * first_person),
        chain(speaker * m.of_family("you")),
        links_to(np.where(first_person, m.parties.named_by, -1)),
    )
    return Constraints(must_links=np.concatenate(links))


@rule
def repeated_proper_noun(m: Mentions) -> Constraints:
    return Constraints(must_links=chain(m.wording.text_key * (m.kind == kinds.NAME)))


@rule
def number_mismatch(m: Mentions) -> Constraints:
    return Constraints(agreement=(m.agreement.number,))


@rule
def gender_mismatch(m: Mentions) -> Constraints:
    return Constraints(agreement=(m.agreement.gender,))


@rule
def animacy_mismatch(m: Mentions) -> Constraints:
    return Constraints(agreement=(m.agreement.animacy,))


@rule
def nested_mentions(m: Mentions) -> Constraints:
    """i-within-i: a mention is none of those inside it, but for its apposition."""
    outer, inner = expand_ranges(m.number_in_batch + 1, np.searchsorted(m.start, m.end))
    apart = (m.end[inner] <= m.end[outer]) & (m.syntax.role[inner] != kinds.APPOSITION)
    return Constraints(cannot_links=np.column_stack((outer, inner))[apart])
