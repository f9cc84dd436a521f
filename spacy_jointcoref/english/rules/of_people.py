"""Rules about people's names and genders."""

import numpy as np

from ...arrays import Ints, gather, neighbours
from ...decoders.problem import Constraints
from ..mentions import kinds
from ..mentions.table import Mentions
from ..words.lists import NEUTER
from .registry import links_to, rule


@rule
def same_name(m: Mentions) -> Constraints:
    """The names of one member of the cast: "Anna Lee", "Ms Lee", "Annie"."""
    # A name that modifies a noun often names a thing: "the Lee Street bus".
    previous = neighbours(m.names.person * m.names.is_main * (m.syntax.role != kinds.MODIFIER))[0]
    # The second link keeps a person whole where another rule forbids the first.
    links = np.concatenate((links_to(previous), links_to(gather(previous, previous, -1))))
    return Constraints(must_links=links)


@rule
def gender(m: Mentions) -> Constraints:
    """Only what is certain: "he" and "she", titles, and nouns such as "sister"."""
    agreement = m.agreement
    certain = (agreement.certainty == kinds.CERTAIN) & (
        (agreement.gender != NEUTER) | (m.kind != kinds.PRONOUN)
    )
    # A character whom a whole book calls "he" is as certain as one who is "Mr".
    of_cast: Ints = np.array([p.gender * p.is_gender_sure for p in m.names.cast.people])
    by_name = of_cast[m.names.person]
    return Constraints(agreement=(np.where(certain, agreement.gender, by_name),))


@rule
def different_names(m: Mentions) -> Constraints:
    """Two members of the cast are two people, whatever pronouns stand between their names."""
    people = m.names.person.copy()
    for first, *others in m.parties.attribution.narrators.values():
        people[np.isin(people, others)] = first
    return Constraints(agreement=(people,))
