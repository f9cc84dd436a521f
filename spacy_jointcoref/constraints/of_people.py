"""Rules about people's names and genders."""

from ..decoders.problem import Constraints
from ..english.labels import ENTITY
from ..english.tables import key_of
from ..english.words import NEUTER
from ..mentions import kinds
from ..mentions.phrases import PHRASE
from ..mentions.table import Mentions
from .registry import chain, rule


@rule
def same_name(m: Mentions) -> Constraints:
    """A person's full or titled name, repeated word for word."""
    names = m.names
    sure = (m.kind == kinds.NAME) & (m.agreement.type == kinds.PERSON) & ~m.coordinated
    sure &= ((names.length > 1) | (names.title != 0)) & (m.phrases.source == PHRASE)
    sure &= m.syntax.role != kinds.APPOSITION
    return Constraints(must_links=chain(m.wording.text_key * sure))


@rule
def gender(m: Mentions) -> Constraints:
    """Only what is certain: "he" and "she", titles, and nouns such as "sister"."""
    agreement = m.agreement
    certain = (agreement.certainty == kinds.CERTAIN) & (
        (agreement.gender != NEUTER) | (m.kind != kinds.PRONOUN)
    )
    return Constraints(agreement=(agreement.gender * certain,))


@rule
def different_names(m: Mentions) -> Constraints:
    """Full names with another surname, or another given name, are other people."""
    names = m.names
    full = (names.entity_type == ENTITY["PERSON"]) & (names.length > 1) & (m.kind == kinds.NAME)
    full &= (m.phrases.source == PHRASE) & (m.look_up("name_gender", names.first) > 0)
    # "Tom" and "Thomas" differ, but "Chris" and "Christopher" do not.
    stem = m.tokens.look_up(names.first, lambda word: 1 + key_of(word[:3]))
    return Constraints(agreement=(names.last * full, stem * full))
