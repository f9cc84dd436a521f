"""Weighs each cue for each participant of a scene, as a factor on their probability."""

import numpy as np

from ...arrays import Floats
from ..words.lists import ALL_TITLES, KIN_NOUNS, gender_of_word, word_set
from ..words.personal_names import MARRIED_TITLES, UNMARRIED_TITLES, read_name
from ..words.speech_words import ANYONE_NOUNS
from .cues import Utterance
from .participants import N_STRANGERS, NARRATOR, NOBODY_IN_PARTICULAR, Participants
from .vocatives import Calls

_RULED_OUT = 1e-5
_ACTS = 12.0
"""The odds for whoever acts in a quotation's paragraph, where no tag names anyone."""
_ACTS_AFTER = 3.0
_IS_CALLED = 50.0
_JUST_NAMED = (4.0, 2.0)
"""The odds that "she" is the last subject, and the last woman, named since the last quotation."""
_IS_SPOKEN_OF = 0.15
_NARRATOR_UNTAGGED, _NARRATOR_AT_LENGTH = 0.6, 0.05
"""Narrators mostly tag their own lines, and sum up their own long speeches."""
_UNNAMED_BY_PRONOUN = 0.6
_NEW_BY_PRONOUN = 0.1
"""A narrator seldom brings in someone new as "he"."""
_NEW_BY_EPITHET = 0.2
_NAMED_BY_OCCUPATION = 0.04
"""That "the porter" is someone with a name."""
_ELDERS = word_set(
    "aunt dad daddy father grandfather grandma grandmother grandpa granny husband mama mamma mom "
    "mother mum papa uncle wife"
)
_FAMILY_TITLES = MARRIED_TITLES | word_set("aunt colonel doctor lady lord mr monsieur sir uncle")


class Scene:
    """Some participants, with the strangers and the narrator first."""

    def __init__(self, participants: Participants, numbers: list[int]) -> None:
        self.participants, self.text = participants, participants.text
        self.members = [participants.members[number] for number in numbers]
        self.places = {number: place for place, number in enumerate(numbers)}
        self._by_person = {m.person: place for place, m in enumerate(self.members) if m.person}
        self._fits: dict[str, Floats] = {}

    def weigh(self, utterance: Utterance, calls: Calls) -> tuple[Floats, Floats]:
        """The evidence for each participant as the speaker, and as the addressee."""
        speaker, addressee = np.ones((2, len(self.members)))
        since = utterance.start - utterance.pause
        for row in utterance.tags[:2]:
            speaker *= self._fit(row, since)
        if not utterance.tags:
            speaker[NARRATOR] *= _NARRATOR_AT_LENGTH if utterance.is_tale else _NARRATOR_UNTAGGED
        for row in utterance.listeners[:1]:
            addressee *= 0.02 + self._fit(row, since)
        for row, odds in ((utterance.actor, _ACTS), (utterance.later_actor, _ACTS_AFTER)):
            if row >= 0 and not (utterance.tags and self.participants.is_pronoun(row)):
                fit = self._fit(row, since)
                speaker *= 1 + (odds - 1) * fit / max(fit.max(), 1.0)
        for row in () if utterance.is_to_self else calls.called[:2]:
            word, is_name = self.text.words[row], self.text.person[row] > 0
            is_telling = is_name or word in KIN_NOUNS
            fit = self._fit(row, since) if is_telling else self._of_gender(gender_of_word(word))
            speaker *= 1 - 0.98 * fit * is_name
            # Any of several sisters may be called "Miss Lee".
            is_clear = is_name and self.text.words[row - 1] != "miss"
            addressee *= 1 + (_IS_CALLED if is_clear else _IS_CALLED / 5) * fit
        for person in calls.spoken_of:
            if (place := self._by_person.get(person)) is not None:
                speaker[place] *= _IS_SPOKEN_OF
                addressee[place] *= _IS_SPOKEN_OF
        if (place := self._by_person.get(calls.introduced)) is not None:
            speaker[place] *= _ACTS
        return speaker, addressee

    def _fit(self, row: int, since: int) -> Floats:
        """How well the word at a row suits each participant."""
        word, participants = self.text.words[row], self.participants
        if participants.is_pronoun(row):
            fit = self._of_pronoun(word).copy()
            referents = participants.referents.get(row, ())
            for (number, named_at), odds in zip(referents, _JUST_NAMED, strict=False):
                if number in self.places:
                    fit[self.places[number]] *= odds if named_at >= since else odds**0.25
            return fit
        if word in NOBODY_IN_PARTICULAR:
            return np.where(np.arange(len(self.members)) < N_STRANGERS, 1.0, 0.01)
        place = self.places.get(participants.number_of(row))
        is_capitalised = bool(self.text.tokens.capitalised[row])
        is_title = word in KIN_NOUNS or word in ALL_TITLES
        is_bare_name = is_capitalised and self.text.is_bare[row] and not is_title
        is_named = self.text.person[row] or place == NARRATOR or is_bare_name
        if is_named or self.text.is_indefinite[row]:
            fit = np.full(len(self.members), _RULED_OUT if is_named else 0.02)
        else:
            fit = self._of_description(row, is_capitalised).copy()
        if place is not None:
            is_epithet = word in ANYONE_NOUNS and not self.members[place].is_introduced(row)
            fit[place] = _NEW_BY_EPITHET if is_epithet and not is_named else 1.0
        return fit

    def _of_gender(self, gender: int) -> Floats:
        own, is_sure = np.array([(m.gender, m.is_gender_sure) for m in self.members]).T
        fits = (own == gender) | (gender == 0)
        return np.select([fits, own == 0, is_sure > 0], [1.0, 0.5, 0.002], 0.05)

    def _of_pronoun(self, word: str) -> Floats:
        if word not in self._fits:
            fit = self._fits[word] = self._of_gender(gender_of_word(word))
            fit *= [
                1.0 if member.person else _UNNAMED_BY_PRONOUN if member.noun else _NEW_BY_PRONOUN
                for member in self.members
            ]
            fit[NARRATOR] = _RULED_OUT
        return self._fits[word]

    def _of_description(self, row: int, is_capitalised: bool) -> Floats:
        noun = self.text.words[row]
        if noun not in self._fits:
            suits = [self._suits(noun, member.person, is_capitalised) for member in self.members]
            fit = self._fits[noun] = self._of_gender(self.text.gender_of_noun(row)) * suits
            fit[:N_STRANGERS] = 0.001
            fit[NARRATOR] *= 0.001
        return self._fits[noun]

    def _suits(self, noun: str, number: int, is_capitalised: bool) -> float:
        if not number:
            return 0.5 if noun in ANYONE_NOUNS else 0.03
        titles = self.text.cast.people[number].titles
        is_stated = noun in self.text.descriptions.get(number, ()) and noun not in ANYONE_NOUNS
        if is_stated or read_name([noun]).title in titles:
            return 3.0
        if noun in _ELDERS:
            is_spouse = noun in ("husband", "wife") and titles.isdisjoint(UNMARRIED_TITLES)
            return 1.5 if titles & _FAMILY_TITLES else 0.3 if is_spouse else 0.02
        if noun in KIN_NOUNS or noun in ("girl", "boy", "lad"):
            return 0.2 if titles & MARRIED_TITLES else 1.0
        return 1.0 if noun in ANYONE_NOUNS else 0.01 if is_capitalised else _NAMED_BY_OCCUPATION
