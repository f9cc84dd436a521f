"""Whom an utterance calls by name, whom it speaks of, and the name of a story's narrator."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from ...arrays import Ints
from ..words.labels import DEP, TAG
from ..words.lists import HONORIFICS, word_set
from ..words.speech_words import ENDEARMENTS, EXCLAMATIONS, FORMS_OF_ADDRESS, GREETINGS
from .cues import Utterance
from .participants import PeopleInText
from .segments import Segment

_PAUSES = frozenset((",", ";", ":", ".", "!", "?", '"', "'", "--", "—", "―", "-", "...", "…"))
_BEFORE_CALL = (
    ENDEARMENTS | EXCLAMATIONS | GREETINGS | word_set("yes no well now but you bye night")
)
_INTRODUCTIONS = (" i am", " i 'm", " my name is", " my name 's", " call me", " called myself")
_ADJECTIVES = (TAG["JJ"], TAG["JJS"])
_LONGEST_EXCHANGE = 100
"""Tokens of narration between an utterance and its reply."""


class Calls(NamedTuple):
    called: list[int]
    """The rows of vocatives, as in "Go, Tom!"."""
    spoken_of: set[int]
    introduced: int
    """The person of "I am Tom", or 0."""


class CallReader:
    def __init__(self, text: PeopleInText, voice: Ints) -> None:
        self.text, tokens, cast = text, text.tokens, text.cast
        self._starts = {use.end - 1: use.start for person in cast.people for use in person.uses}
        is_name = cast.name_end == np.arange(1, len(tokens) + 1)
        is_address = tokens.among(tokens.word, FORMS_OF_ADDRESS) & (cast.person == 0)
        self._rows: dict[int, list[int]] = {}
        rows = np.flatnonzero((is_name | is_address) & (voice >= 0))
        for row, segment in zip(rows.tolist(), voice[rows].tolist(), strict=True):
            self._rows.setdefault(segment, []).append(row)
        self._voice = voice

    def calls(self, utterance: Utterance) -> Calls:
        words, person = self.text.words, self.text.person
        called, spoken_of, introduced = [], set(), 0
        for quotation in utterance.quotations:
            for row in self._rows.get(self._voice[quotation.start], ()):
                start = self._starts.get(row, row)
                if self._is_vocative(start, row, quotation.start, quotation.end):
                    called.append(row)
                elif _introduces(words, start) and words[row + 1 : row + 2] != ["'s"]:
                    introduced = person[row]
                else:
                    spoken_of.add(person[row])
        called.sort(key=lambda row: not person[row])
        spoken_of -= {0, introduced, *(person[row] for row in called)}
        return Calls(called, spoken_of, introduced)

    def _is_vocative(self, start: int, head: int, first: int, end: int) -> bool:
        words, person, tokens = self.text.words, self.text.person, self.text.tokens
        after = words[head + 1 : min(head + 4, end)]
        after = after[1:] if after[:1] in (["dear"], ["darling"]) else after
        if after and (after[0] not in _PAUSES or after[1:2] in (["who"], ["whom"], ["whose"])):
            return False
        row = start - 1
        if "my" in words[max(row - 2, first) : row] and tokens.tag[row] in _ADJECTIVES:
            row -= 1
        while row > first and start - row < 5 and words[row] in _BEFORE_CALL:
            row -= 1
        if (row > first and words[row] not in _PAUSES) or "poor" in words[row + 1 : start]:
            return False
        if row > first and words[row] == ",":
            # A list or an apposition: "Ann, Tom and Sue", "my brother, Tom".
            is_listed = tokens.dep[head] == DEP["conj"] and after[1:2] == ["and"]
            return not (person[row - 1] or is_listed or self._is_apposed(head, row - 1))
        # A name that is a sentence by itself is mostly an answer, or an echo.
        return row < start - 1 or not after or after[0] not in (".", "?")

    def _is_apposed(self, head: int, noun: int) -> bool:
        tokens = self.text.tokens
        is_person = self.text.cast.spelling.is_person_noun[tokens.word[noun]]
        is_person &= self.text.words[noun] not in ENDEARMENTS | HONORIFICS - {"father", "mother"}
        return bool(is_person and tokens.tag[noun] == TAG["NN"] and tokens.head[head] == noun)


def _introduces(words: list[str], start: int) -> bool:
    return " ".join(["", *words[max(start - 3, 0) : start]]).endswith(_INTRODUCTIONS)


def narrator_names(
    text: PeopleInText, holder: Segment, utterances: list[Utterance], calls: list[Calls]
) -> list[int]:
    """The cast's names for an "I" who tells the story: others use them, and the narration not."""
    is_own = [any(text.words[row] == "i" for row in u.tags) for u in utterances]
    if not any(is_own):
        return []
    is_reply = [False, *(u.pause < _LONGEST_EXCHANGE for u in utterances[1:]), False]
    votes: Counter[int] = Counter()
    other_calls: Counter[int] = Counter()
    for place, (utterance, call) in enumerate(zip(utterances, calls, strict=True)):
        called = {text.person[row] for row in call.called}
        if is_own[place]:
            votes.subtract(dict.fromkeys(called, 2))
            votes[call.introduced] += 2
            continue
        answers = is_reply[place] and is_own[place - 1]
        is_answered = is_reply[place + 1] and is_own[place + 1]
        if answers or is_answered or any(text.words[row] == "me" for row in utterance.listeners):
            votes.update(called)
        else:
            other_calls.update(called)
    for number in set(text.person[holder.start : holder.end]) - {0}:
        for use in text.cast.people[number].uses:
            if not use.is_spoken and _introduces(text.words, use.start):
                return [number]
    least = min(max(sum(is_own) / 8, 1), 3)
    found: list[int] = []
    for number, sure in votes.most_common():
        # A narrator seldom tags their own lines, so the other calls bear out the sure ones.
        count = sure + min(other_calls[number] / 2, 2 * sure)
        uses = text.cast.people[number].uses
        narrated = sum(not use.is_spoken for use in uses)
        is_untold = narrated <= 0.2 * len(uses) and not any(use.speaks for use in uses)
        if number and is_untold and count >= max(least, len(uses) / 25, 3 * bool(found)):
            found.append(number)
    return found
