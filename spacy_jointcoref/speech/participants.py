"""Who is there to speak: the cast, a narrator, people known by a description, and strangers."""

from bisect import bisect_left
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Ints
from ..cast.finder import Cast
from ..english import words
from ..english.labels import DEP, TAG
from ..english.speech_words import ANYONE_NOUNS
from ..english.words import FEMININE, MASCULINE, gender_of_word
from ..text.tokens import Tokens
from .cues import Utterance

N_STRANGERS = 4
NARRATOR = N_STRANGERS
"""Strangers and the narrator have the first numbers among any participants."""
_FIRST_PERSON = words.PRONOUNS[0].forms
_THIRD_PERSON = words.PRONOUNS[3].forms | words.PRONOUNS[4].forms
_BEFORE, _AFTER = 1500, 600
"""The tokens round an utterance in which a mention shows that someone is there."""
_FRESH = 40
"""For so many tokens, "he" goes on meaning the last subject although another man is named."""
_STRANGER = 0.02
"""A stranger's presence, where a subject that was just named has about 1."""


def _decay() -> Floats:
    """By distance, what a mention in narration is worth, and then what a tag or vocative is."""
    offsets = np.arange(-_BEFORE, _AFTER)
    distance, is_past = np.abs(offsets), offsets < 0
    recalled = np.exp(-distance / 50) + 0.15 * np.exp(-distance / 400)
    narrated = np.where(is_past, recalled, 0.15 * np.exp(-distance / 150))
    return np.concatenate((narrated, np.exp(-distance / 300) * np.where(is_past, 1.0, 0.6)))


_DECAY = _decay()


@dataclass(slots=True)
class Participant:
    person: int = 0
    """The number in the cast, or 0."""
    noun: str = ""
    gender: int = 0
    is_gender_sure: bool = True
    rows: list[int] = field(default_factory=list)
    """The heads of the names and descriptions that show them to be there, in order."""


class PeopleInText:
    """The rows of a batch that may mention one person."""

    def __init__(self, tokens: Tokens, cast: Cast) -> None:
        self.tokens, self.cast, self.words = tokens, cast, tokens.words
        self.person: list[int] = cast.person.tolist()
        spelling = cast.spelling
        is_name = cast.name_end == np.arange(1, len(tokens) + 1)
        is_noun = spelling.is_person_noun[tokens.word] & TAG.among(tokens.tag, "NN NNP")
        is_noun &= DEP.among(tokens.dep, "nsubj nsubjpass dobj pobj poss") & (cast.person == 0)
        is_pronoun = tokens.among(tokens.word, _FIRST_PERSON | _THIRD_PERSON)
        self.rows: Ints = np.flatnonzero(is_name | is_noun | is_pronoun)
        self.is_subject: list[bool] = spelling.is_subject.tolist()
        articles = tokens.among(tokens.word, ("a", "an", "another", "one"))
        self.descriptions = _descriptions(tokens, cast)
        self.is_indefinite: list[bool] = (tokens.child(articles) >= 0).tolist()


def _descriptions(tokens: Tokens, cast: Cast) -> dict[int, set[str]]:
    """The nouns that the text gives each person, as in "Lee, the lawyer" or "Lee was a lawyer"."""
    subject = tokens.child(cast.spelling.is_subject)
    rows = np.flatnonzero(DEP.among(tokens.dep, "appos attr"))
    others = np.where(
        tokens.dep[rows] == DEP["attr"], subject[tokens.head[rows]], tokens.head[rows]
    )
    rows, others = rows[others >= 0], others[others >= 0]
    found: dict[int, set[str]] = {}
    for names, nouns in ((rows, others), (others, rows)):
        fits = (
            (cast.person[names] > 0) & (cast.person[nouns] == 0) & (tokens.tag[nouns] == TAG["NN"])
        )
        for person, noun in zip(
            cast.person[names[fits]].tolist(), nouns[fits].tolist(), strict=True
        ):
            found.setdefault(person, set()).add(tokens.words[noun])
    return found


class Participants:
    """Those who may speak the quotations of one Doc, turn or quotation."""

    def __init__(self, text: PeopleInText, narrators: list[int]) -> None:
        self.text = text
        self.members = [Participant(gender=g) for g in (MASCULINE, FEMININE) * (N_STRANGERS // 2)]
        self.members.append(Participant(narrators[0] if narrators else 0, is_gender_sure=False))
        if narrators:
            self.members[NARRATOR].gender = text.cast.people[narrators[0]].gender
        self._numbers: dict[int | str, int] = dict.fromkeys(narrators, NARRATOR)
        self.referent: dict[int, tuple[int, int]] = {}
        """For a pronoun's row, whom it most likely means, and the row that last named them."""
        self._events: list[tuple[int, int, float, bool]] = []

    def number_of(self, row: int) -> int:
        """The participant that a name, an "I" or a description stands for."""
        text = self.text
        person, word = text.person[row], text.words[row]
        if not person and word in _FIRST_PERSON:
            return NARRATOR
        if (person or word) not in self._numbers:
            self._numbers[person or word] = len(self.members)
            known = text.cast.people[person]
            self.members.append(
                Participant(person, gender=known.gender, is_gender_sure=known.is_gender_sure)
                if person
                else Participant(noun=word, gender=gender_of_word(word))
            )
        return self._numbers[person or word]

    def tagged(self, utterance: Utterance) -> set[int]:
        """Those whom the words beside an utterance name or describe."""
        rows = (*utterance.tags, *utterance.listeners, utterance.actor)
        keys = (self.text.person[row] or self.text.words[row] for row in rows if row >= 0)
        return {self._numbers[key] for key in keys if key in self._numbers}

    def is_pronoun(self, row: int) -> bool:
        return self.text.words[row] in _THIRD_PERSON

    def read_narration(self, rows: list[int], utterances: list[Utterance]) -> None:
        """Notes who is mentioned where. A pronoun goes to the last subject of its gender."""
        text = self.text
        tags = {row for utterance in utterances for row in utterance.tags}
        starts = [utterance.start for utterance in utterances]
        focus: dict[int, tuple[int, int, int]] = {}
        for row in sorted(tags.union(rows)):
            place = bisect_left(starts, row - _AFTER)
            if row not in tags and (place == len(starts) or starts[place] - row > _BEFORE):
                continue
            word, is_tag = text.words[row], row in tags
            is_subject = is_tag or text.is_subject[row]
            if word in _THIRD_PERSON:
                gender = gender_of_word(word)
                if gender in focus:
                    number, named_at, _ = focus[gender]
                    focus[gender], self.referent[row] = (number, named_at, row), (number, named_at)
                    self._events.append((row, number, 0.6 if is_subject else 0.3, False))
                continue
            if is_tag and word in ("we", "you", "they"):
                continue
            number = self.number_of(row)
            member = self.members[number]
            member.rows.append(row)
            weight = 1.0 if is_subject else 0.4
            is_passing = word in ANYONE_NOUNS or word in words.KIN_NOUNS
            if member.noun:
                is_passing &= not text.is_indefinite[row]
                weight *= 0.15 if is_passing or not is_subject else 0.5
            self._events.append((row, number, weight, is_tag))
            if number == NARRATOR or (member.noun and not is_subject):
                continue
            for gender in [member.gender] if member.gender else (MASCULINE, FEMININE):
                idle = row - focus[gender][2] if gender in focus else _BEFORE
                if (
                    member.noun
                    and is_passing
                    and idle < _BEFORE // 3
                    and word not in words.KIN_NOUNS
                ):
                    continue
                is_sure = is_subject and (member.gender or is_tag)
                if is_sure or idle > _FRESH or focus[gender][0] == number:
                    focus[gender] = (number, row, row)

    def note_call(self, row: int) -> None:
        """Whoever is called by name is there."""
        is_name = bool(self.text.person[row])
        if is_name or self.text.words[row] in words.KIN_NOUNS:
            self._events.append((row, self.number_of(row), 1.0 if is_name else 0.2, True))

    def presences(self, utterances: list[Utterance]) -> list[Floats]:
        """For each utterance, how much the text round it is about each participant."""
        table = np.array(sorted(self._events), dtype=float).reshape(-1, 4)
        rows, numbers = table[:, 0].astype(int), table[:, 1].astype(int)
        places = rows + _BEFORE + table[:, 3].astype(int) * (_BEFORE + _AFTER)
        starts = np.array([utterance.start for utterance in utterances])
        windows = np.searchsorted(rows, (starts - _BEFORE, starts + _AFTER)).T.tolist()
        found = []
        for start, (first, last) in zip(starts.tolist(), windows, strict=True):
            weights = table[first:last, 2] * _DECAY[places[first:last] - start]
            presence = np.bincount(numbers[first:last], weights, len(self.members)).astype(float)
            presence[:N_STRANGERS] = _STRANGER * np.array([1.0, 0.9, 0.5, 0.45])
            found.append(presence)
        return found
