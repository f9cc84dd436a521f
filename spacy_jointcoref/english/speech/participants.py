"""Who is there to speak: the cast, a narrator, people known by a description, and strangers."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, Ints
from ...text.tokens import Tokens
from ..names.finder import Cast
from ..words import lists as words
from ..words.labels import DEP, TAG
from ..words.lists import FEMININE, MASCULINE, gender_of_word
from ..words.speech_words import ANYONE_NOUNS
from .cues import Utterance
from .tags import spoken_words

N_STRANGERS = 4
NARRATOR = N_STRANGERS
"""Strangers and the narrator have the first numbers among any participants."""
_FIRST_PERSON = words.PRONOUNS[0].forms
_THIRD_PERSON = words.PRONOUNS[3].forms | words.PRONOUNS[4].forms
NOBODY_IN_PARTICULAR = words.word_set("we us you they them it")
_BEFORE, _AFTER = 1500, 600
"""The tokens round an utterance in which a mention shows that someone is there."""
_LONGEST_SPEECH = 40
"""Tokens. Nobody leaves the room during a speech, so a longer one counts as no longer."""
_FEW_TAGS = 15
_FRESH = 25
"""For so many tokens, "he" goes on meaning the last subject although another man is named."""
_NOT_SUBJECT, _PRONOUN, _DESCRIBED, _EPITHET = 0.3, 0.5, 0.4, 0.1
"""What such mentions are worth beside a name that is a subject."""
_STRANGER = 0.01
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
    introductions: list[int] = field(default_factory=list)
    """Those that bring in someone new, as "a man" does."""

    def is_introduced(self, row: int) -> bool:
        """Whether "the man" at this row may be "a man" of some lines before."""
        place = bisect_right(self.introductions, row)
        return place > 0 and row - self.introductions[place - 1] < _BEFORE


@dataclass(slots=True)
class _Focus:
    """Whom "he", or "she", would mean now. Each is a participant and the row that named them."""

    subject: tuple[int, int]
    latest: tuple[int, int]
    used_at: int


class PeopleInText:
    """The rows of a batch that may mention one person."""

    def __init__(self, tokens: Tokens, cast: Cast) -> None:
        self.tokens, self.cast, self.words = tokens, cast, spoken_words(tokens)
        self.person: list[int] = cast.person.tolist()
        spelling = cast.spelling
        is_name = cast.name_end == np.arange(1, len(tokens) + 1)
        is_noun = spelling.is_person_noun[tokens.word] & TAG.among(tokens.tag, "NN NNP")
        is_noun &= DEP.among(tokens.dep, "nsubj nsubjpass dobj pobj poss") & (cast.person == 0)
        is_pronoun = tokens.among(tokens.word, _FIRST_PERSON | _THIRD_PERSON)
        self.rows: Ints = np.flatnonzero(is_name | is_noun | is_pronoun)
        self.is_subject: list[bool] = spelling.is_subject.tolist()
        articles = tokens.among(tokens.word, ("a", "an", "another", "one"))
        is_likeness = tokens.among(tokens.word[tokens.head], ("like", "as"))
        self.is_agent: list[bool] = (~is_likeness & ~DEP.among(tokens.dep, "attr appos")).tolist()
        self.is_bare: list[bool] = (tokens.child(DEP.among(tokens.dep, "det poss")) < 0).tolist()
        self.descriptions = _descriptions(tokens, cast)
        self.is_indefinite: list[bool] = (tokens.child(articles) >= 0).tolist()

    def gender_of_noun(self, row: int) -> int:
        by_table = self.cast.spelling.noun_gender[self.tokens.word[row]]
        return gender_of_word(self.words[row]) or int(by_table)


def _descriptions(tokens: Tokens, cast: Cast) -> dict[int, set[str]]:
    """The nouns that the text gives each person, as in "Lee, the lawyer" or "Lee was a lawyer"."""
    subject = tokens.child(cast.spelling.is_subject)
    rows = np.flatnonzero(DEP.among(tokens.dep, "appos attr"))
    heads = tokens.head[rows]
    others = np.where(tokens.dep[rows] == DEP["attr"], subject[heads], heads)
    rows, others = rows[others >= 0], others[others >= 0]
    found: dict[int, set[str]] = {}
    for names, nouns in ((rows, others), (others, rows)):
        people = cast.person[names]
        fits = (people > 0) & (cast.person[nouns] == 0) & (tokens.tag[nouns] == TAG["NN"])
        for person, noun in zip(people[fits].tolist(), nouns[fits].tolist(), strict=True):
            found.setdefault(person, set()).add(tokens.words[noun])
    return found


class Participants:
    """Those who may speak the quotations of one Doc, turn or quotation."""

    def __init__(self, text: PeopleInText, narrators: list[int]) -> None:
        self.text = text
        self.members = [Participant(gender=g) for g in (MASCULINE, FEMININE) * (N_STRANGERS // 2)]
        narrator = narrators[0] if narrators else 0
        gender = text.cast.people[narrator].gender
        self.members.append(Participant(narrator, gender=gender, is_gender_sure=False))
        self._numbers: dict[int | str, int] = dict.fromkeys(narrators, NARRATOR)
        self.referents: dict[int, list[tuple[int, int]]] = {}
        """For a pronoun's row, the last subject and the last person of its gender, each with the
        row that named them."""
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
                else Participant(noun=word, gender=text.gender_of_noun(row))
            )
        return self._numbers[person or word]

    def tagged(self, utterance: Utterance) -> set[int]:
        """Those whom the words beside an utterance name or describe."""
        rows = (*utterance.tags, *utterance.listeners, *utterance.actors)
        return {
            self.number_of(row)
            for row in rows
            if not self.is_pronoun(row) and self.text.words[row] not in NOBODY_IN_PARTICULAR
        }

    def is_pronoun(self, row: int) -> bool:
        return self.text.words[row] in _THIRD_PERSON

    def read_narration(self, rows: list[int], utterances: list[Utterance]) -> None:
        """Notes who is mentioned where. A pronoun goes to the last subject of its gender."""
        text = self.text
        tags = {row for utterance in utterances for row in utterance.tags}
        starts = [utterance.start for utterance in utterances]
        focus: dict[int, _Focus] = {}
        # A narrator who never says "said I" tells the story from outside.
        takes_part = any(text.words[row] == "i" for row in tags) or len(tags) < _FEW_TAGS
        for row in sorted(tags.union(rows)):
            word, is_tag = text.words[row], row in tags
            place = bisect_left(starts, row - _AFTER)
            is_far = place == len(starts) or starts[place] - row > _BEFORE
            if word in NOBODY_IN_PARTICULAR or (is_far and not is_tag):
                continue
            is_subject = is_tag or text.is_subject[row]
            weight = 1.0 if is_subject else _NOT_SUBJECT
            if word in _THIRD_PERSON:
                if current := focus.get(gender_of_word(word)):
                    self.referents[row] = [current.subject, current.latest]
                    current.used_at = row
                    self._events.append((row, current.subject[0], _PRONOUN * weight, False))
                continue
            number = self.number_of(row)
            member = self.members[number]
            member.rows += [row] * (text.tokens.words[row] != "i.")
            if text.is_indefinite[row] and member.noun and text.is_agent[row]:
                member.introductions.append(row)
            # "The girl" is mostly someone who has a name as well.
            is_epithet = word in ANYONE_NOUNS and not member.is_introduced(row)
            weight *= _EPITHET if is_epithet else _DESCRIBED if member.noun else 1
            if number != NARRATOR or takes_part:
                self._events.append((row, number, weight, is_tag))
            if number == NARRATOR or is_epithet or (member.noun and not is_subject):
                continue
            place = bisect_left(starts, row)
            last_quotation = starts[place - 1] if place else 0
            for gender in [member.gender] if member.gender else (MASCULINE, FEMININE):
                current = focus.setdefault(gender, _Focus((number, row), (number, row), row))
                current.latest = (number, row)
                is_idle = current.used_at < max(row - _FRESH, last_quotation)
                is_sure = is_subject and (member.gender or is_tag)
                if is_sure or is_idle or current.subject[0] == number:
                    current.subject, current.used_at = (number, row), row

    def note_call(self, row: int) -> None:
        """Whoever is called by name is there."""
        is_name = bool(self.text.person[row])
        if is_name or self.text.words[row] in words.KIN_NOUNS:
            self._events.append((row, self.number_of(row), 1.0 if is_name else 0.2, True))

    def presences(self, utterances: list[Utterance]) -> list[Floats]:
        """For each utterance, how much the text round it is about each participant."""
        table = np.array(sorted(self._events), dtype=float).reshape(-1, 4)
        bounds = np.array([(utterance.start, utterance.end) for utterance in utterances])
        cut = np.maximum(bounds[:, 1] - bounds[:, 0] - _LONGEST_SPEECH, 0)
        skipped = np.column_stack((np.cumsum(cut) - cut, np.cumsum(cut)))
        rows = (table[:, 0] - np.interp(table[:, 0], bounds.ravel(), skipped.ravel())).astype(int)
        numbers, starts = table[:, 1].astype(int), bounds[:, 0] - skipped[:, 0]
        places = rows + _BEFORE + table[:, 3].astype(int) * (_BEFORE + _AFTER)
        windows = np.searchsorted(rows, (starts - _BEFORE, starts + _AFTER)).T.tolist()
        talkative = self._talkativeness(utterances)
        found = []
        for start, (first, last) in zip(starts.tolist(), windows, strict=True):
            weights = table[first:last, 2] * _DECAY[places[first:last] - start]
            presence = np.bincount(numbers[first:last], weights, len(self.members)) * talkative
            presence[:N_STRANGERS] = _STRANGER * np.array([1.0, 0.9, 0.5, 0.45])
            found.append(presence)
        return found

    def _talkativeness(self, utterances: list[Utterance]) -> Floats:
        """Those whom the tags often name are the likelier to say the other lines too."""
        rows = [row for utterance in utterances for row in utterance.tags[:1]]
        text = self.text
        named = [self.number_of(row) for row in rows if text.person[row] or text.words[row] == "i"]
        counts = np.bincount(np.array(named, dtype=int), minlength=len(self.members)) + 1
        return (counts / np.sqrt(counts.max())) ** 0.25
