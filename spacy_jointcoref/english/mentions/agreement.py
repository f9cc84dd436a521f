"""Each mention's entity type, animacy, gender and number."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Ints, first_true, gather, nearest_before, select
from ..words import lists as words
from ..words.labels import ENTITY, TAG
from ..words.lists import FEMININE, MASCULINE, NEUTER, PLURAL, SINGULAR
from ..words.tables import NOUN_SUPERSENSES, SHARES
from .columns import MentionColumns
from .kinds import (
    ANIMATE,
    CERTAIN,
    INANIMATE,
    LIKELY,
    NAME,
    NOUN,
    ORGANIZATION,
    PERSON,
    PLACE,
    PRONOUN,
    THING,
    TIME,
    VERB,
    WEAK,
)
from .names import Names
from .phrases import LABEL

_ENTITY_TYPES = (
    "PERSON", "ORG NORP", "GPE LOC FAC", "DATE TIME", "EVENT LANGUAGE LAW PRODUCT WORK_OF_ART",
)  # fmt: skip
_SUPERSENSE_TYPES = {
    "unknown": 0,
    "person": PERSON,
    "group": ORGANIZATION,
    "location": PLACE,
    "time": TIME,
}
_TYPE_OF_SUPERSENSE = np.array([_SUPERSENSE_TYPES.get(name, THING) for name in NOUN_SUPERSENSES])
_GENDER_OF_NAME = np.array([0, MASCULINE, MASCULINE, 0, FEMININE, FEMININE])
_CERTAINTY_OF_NAME = np.array([0, LIKELY, WEAK, 0, WEAK, LIKELY])


@dataclass(frozen=True)
class Stated:
    """What the user says of each mention, which outranks every guess. 0 says nothing."""

    gender: Ints
    number: Ints
    type: Ints


class Agreement:
    def __init__(
        self,
        mentions: MentionColumns,
        names: Names,
        lemma: Ints,
        stated: Stated | None,
        follows_cast: bool,
    ) -> None:
        self._names, self._lemma = names, lemma
        self.supersense: Ints = np.where(
            mentions.kind == PRONOUN, 0, mentions.look_up("supersense", lemma)
        )
        self.animate_share: Ints = np.where(
            mentions.kind == PRONOUN, 0, mentions.look_up("animate_share", lemma)
        )
        self.type: Ints = self._types(mentions)
        self.number: Ints = _numbers(mentions)
        self.gender, self.certainty = self._genders(mentions)
        self._inherit_from_full_names(mentions)
        if follows_cast:
            self._inherit_from_cast(mentions)
        if stated:
            self._take_stated(stated)
        # An animal, or a noun such as "cleaner", may be "it" or "she".
        either = (self.supersense == NOUN_SUPERSENSES.index("animal")) | (
            mentions.look_up("can_be_person", lemma) > 0
        )
        either &= mentions.kind == NOUN
        self.animacy: Ints = select(
            [
                self.type == PERSON,
                mentions.of_family("it", "this", "that"),
                either | (self.type == 0),
            ],
            [ANIMATE, INANIMATE, 0],
            INANIMATE,
        )
        guessed_neuter = (self.animacy == INANIMATE) & (self.gender == 0)
        self.gender[guessed_neuter] = NEUTER
        self.certainty[guessed_neuter] = WEAK

    def _take_stated(self, stated: Stated) -> None:
        gender, number = stated.gender, stated.number
        self.gender = np.where(gender, gender, self.gender)
        self.certainty[gender != 0] = CERTAIN
        self.number = np.where(number, number, self.number)
        self.type[(gender == NEUTER) & (self.type <= PERSON)] = THING
        self.type[(gender == MASCULINE) | (gender == FEMININE)] = PERSON
        self.type = np.where(stated.type, stated.type, self.type)

    def _types(self, mentions: MentionColumns) -> Ints:
        tokens, names, lemma = mentions.tokens, self._names, self._lemma
        by_entity = first_true(*(ENTITY.among(names.entity_type, t) for t in _ENTITY_TYPES))
        animate = self.animate_share >= SHARES.index("mostly")
        by_noun = _TYPE_OF_SUPERSENSE[self.supersense]
        may_be_person = mentions.look_up("can_be_person", lemma) > 0
        people = words.MASCULINE_NOUNS | words.FEMININE_NOUNS | words.INDEFINITE_PEOPLE
        by_noun[(may_be_person & animate) | tokens.among(lemma, people | {"people"})] = PERSON
        # The entity recogniser often takes a rare personal name for a firm or a place.
        given_name = mentions.look_up("name_gender", names.first) > 0
        surely_person = (names.title != 0) | (self.animate_share == SHARES.index("always"))
        person_name = (surely_person & (names.length <= 3) & ~names.is_acronym) | (
            (by_entity == 0) & (animate | (given_name & (by_noun == 0)))
        )
        by_name = np.where(person_name, PERSON, by_entity)
        by_name = np.where((by_name == 0) & (by_noun != THING), by_noun, by_name)
        return select(
            [
                mentions.of_family("I", "we", "you", "he/she") | (mentions.phrases.source == LABEL),
                mentions.kind == PRONOUN,
                mentions.kind == VERB,
                mentions.kind == NAME,
                by_entity == TIME,
            ],
            [PERSON, 0, THING, by_name, TIME],
            by_noun,
        )

    def _genders(self, mentions: MentionColumns) -> tuple[Ints, Ints]:
        tokens, names, lemma = mentions.tokens, self._names, self._lemma
        single = ~mentions.coordinated & (self.number != PLURAL)
        person = single & (self.type == PERSON)
        by_pronoun = gather(np.array([p.gender for p in words.PRONOUNS]), mentions.pronoun)
        by_title = first_true(
            tokens.among(names.title, words.MASCULINE_TITLES),
            tokens.among(names.title, words.FEMININE_TITLES),
        )
        by_list = first_true(
            tokens.among(lemma, words.MASCULINE_NOUNS), tokens.among(lemma, words.FEMININE_NOUNS)
        )
        common = person & (mentions.kind == NOUN)
        by_table = mentions.look_up("noun_gender", lemma)
        # After a title, a lone name is a surname, and says nothing about gender.
        has_given_name = single & ((names.title == 0) | (names.length > 1))
        has_given_name &= person | (names.length <= 2)
        name_gender = mentions.look_up("name_gender", names.first) * has_given_name
        sources = [
            (by_pronoun, CERTAIN),
            (by_title * single, CERTAIN),
            (by_list * common, CERTAIN),
            (by_list * (person & (names.length == 1)), LIKELY),
            (by_table * common, LIKELY),
            (_GENDER_OF_NAME[name_gender] * person, _CERTAINTY_OF_NAME[name_gender]),
            (_GENDER_OF_NAME[name_gender] * (_CERTAINTY_OF_NAME[name_gender] == LIKELY), WEAK),
        ]
        known = [gender != 0 for gender, _ in sources]
        return (
            select(known, [gender for gender, _ in sources]),
            select(known, [certainty for _, certainty in sources]),
        )

    def _inherit_from_cast(self, mentions: MentionColumns) -> None:
        """The whole text knows better than the entity recogniser that "Tonie" is a man."""
        names = self._names
        gender = np.array([person.gender for person in names.cast.people])[names.person]
        is_sure = np.array([person.is_gender_sure for person in names.cast.people])[names.person]
        self.type[names.person > 0] = PERSON
        is_firm = names.cast.is_thing[mentions.head] & (self.type == PERSON) & (names.title == 0)
        is_firm &= (mentions.kind == NAME) & (self.gender == 0)
        self.type[is_firm] = ORGANIZATION
        takes = (is_sure | (self.gender == 0)) & (gender > 0) & (self.certainty != CERTAIN)
        self.gender[takes] = gender[takes]
        self.certainty[takes] = np.where(is_sure, LIKELY, WEAK)[takes]

    def _inherit_from_full_names(self, mentions: MentionColumns) -> None:
        """A lone "Hale" is a person like the last "Mr Hale" or "Anna Hale"."""
        names = self._names
        full = np.flatnonzero((self.type == PERSON) & ((names.length > 1) | (names.title != 0)))
        lone = np.flatnonzero((names.length == 1) & (names.title == 0) & (mentions.kind == NAME))
        last, first = mentions.in_doc(names.last), mentions.in_doc(names.first)
        query, source = nearest_before(
            np.concatenate((last[full], first[full])), np.tile(full, 2), last[lone], lone, 1
        )
        heir = lone[query]
        self.type[heir] = PERSON
        is_surname = names.last[source] == names.last[heir]
        heir, source = heir[is_surname], source[is_surname]
        self.gender[heir] = self.gender[source]
        self.certainty[heir] = np.minimum(self.certainty[source], WEAK)


def _numbers(mentions: MentionColumns) -> Ints:
    tokens, head = mentions.tokens, mentions.head
    tag = tokens.tag[head]
    plural = TAG.among(tag, "NNS NNPS") | tokens.among(tokens.word[head], words.PEOPLE_PLURALS)
    return select(
        [
            mentions.kind == PRONOUN,
            mentions.coordinated | plural,
            TAG.among(tag, "NN NNP") | (mentions.kind != NOUN),
        ],
        [gather(np.array([p.number for p in words.PRONOUNS]), mentions.pronoun), PLURAL, SINGULAR],
    )
