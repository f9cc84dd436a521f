"""Features from the cast, which groups a text's personal names before any pronoun is linked."""

import numpy as np

from ...arrays import Ints, bucket, gather
from ...english.mentions.kinds import CERTAIN
from ...english.mentions.table import Mentions
from .of_entities import Entities
from .of_pairs import AGREEMENTS, CLASH, compare
from .registry import entity_feature, mention_feature, pair_feature, ranges

_USES = (2, 3, 5, 9)


def _people(m: Mentions) -> Ints:
    """Whom a name names, or whom an "I" or a "you" likely stands for."""
    return np.where(m.names.person, m.names.person, m.parties.person * (m.parties.confidence > 0.5))


@mention_feature(("none", *ranges(_USES)))
def name_uses(m: Mentions) -> Ints:
    """How often the text names this person. Pronouns prefer the main characters."""
    uses = np.array([len(person.uses) for person in m.names.cast.people])[m.names.person]
    return (1 + bucket(uses, _USES)) * (m.names.person != 0)


@pair_feature(AGREEMENTS, says={"agree": "They name one person", "clash": "They name two people"})
def person_match(m: Mentions, j: Ints, i: Ints) -> Ints:
    """Whether the two stand for one member of the cast."""
    people = _people(m)
    return compare(people[j], people[i])


@pair_feature(says="Their genders seem to differ")
def cast_gender_clash(m: Mentions, j: Ints, i: Ints) -> Ints:
    """Whether "he" or "she" goes against all that the text shows of a person's gender."""
    of_person = np.array([person.gender for person in m.names.cast.people])[m.names.person]
    of_pronoun = m.agreement.gender * (m.of_family("he/she") & (m.agreement.certainty == CERTAIN))
    return compare(of_person[j] + of_pronoun[j], of_person[i] + of_pronoun[i]) == CLASH


@entity_feature(AGREEMENTS)
def entity_person(m: Mentions, e: Entities) -> Ints:
    """Whether the entity is the member of the cast that the anaphor stands for."""
    people = _people(m)
    return compare(gather(people, e.last(people != 0)), people[e.i])
