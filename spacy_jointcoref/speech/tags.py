"""Reads the narration beside a quotation: who "said she" or "Tom told Ann" names.

The parser often takes an inverted subject for an object, so word order comes first here.
"""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from ..english.labels import DEP, ENTITY, TAG
from ..english.speech_words import (
    ADDRESSING_VERBS,
    DETERMINERS,
    ENDEARMENTS,
    EXCLAMATIONS,
    FORMS_OF_ADDRESS,
    IRREGULAR_SPEECH_VERBS,
    OBJECT_PRONOUNS,
    SPEECH_VERBS,
    SUBJECT_PRONOUNS,
    TITLES,
    UTTERANCE_NOUNS,
)
from ..text.tokens import Tokens

FULL_STOPS = frozenset(".!?")
_REACH = 40
"""Tokens. No search goes further, which keeps text without sentence ends linear."""
_LONGEST_PHRASE = 8
_NOUNS = frozenset(TAG[name] for name in ("NN", "NNS", "NNP", "NNPS"))
_SINGULAR_NOUNS = (TAG["NN"], TAG["NNP"])
_OPENS_CLAUSE = FULL_STOPS | {",", '"', "'"}
_MODIFIERS = frozenset(TAG[name] for name in ("JJ", "JJR", "JJS", "CD", "HYPH", "POS"))
_FINITE = frozenset(TAG[name] for name in ("VBD", "VBZ", "VBP", "MD"))
_SUBJECTS = (DEP["nsubj"], DEP["nsubjpass"])


@dataclass(frozen=True, slots=True)
class Tag:
    speaker: int
    addressee: int = -1


class Narration:
    """The batch's columns as lists, which are faster than arrays one item at a time."""

    def __init__(self, tokens: Tokens) -> None:
        self.words = tokens.words
        self.strings = tokens.strings
        self.lemma: list[int] = tokens.lemma.tolist()
        self.tag: list[int] = tokens.tag.tolist()
        self.dep: list[int] = tokens.dep.tolist()
        self.head: list[int] = tokens.head.tolist()
        self.block: list[int] = tokens.block.tolist()
        self.capitalised: list[bool] = tokens.capitalised.tolist()
        self.subject: list[int] = tokens.child(DEP.among(tokens.dep, "nsubj nsubjpass")).tolist()
        is_place = ENTITY.among(tokens.ent_type, "DATE TIME GPE LOC FAC NORP")
        self.is_place: list[bool] = is_place.tolist()
        is_name = (tokens.tag == TAG["NNP"]) & tokens.capitalised & ~is_place
        may_address = (is_name & ~tokens.among(tokens.word, EXCLAMATIONS)) | tokens.among(
            tokens.word, FORMS_OF_ADDRESS
        )
        self._surely_person = (tokens.ent_type == ENTITY["PERSON"]) | (may_address & ~is_name)
        pauses = tokens.among(tokens.word, (",", ";", *FULL_STOPS))
        self._before_pause: list[int] = np.flatnonzero(may_address[:-1] & pauses[1:]).tolist()

    def is_speech_verb(self, row: int) -> bool:
        word = self.words[row]
        if word in IRREGULAR_SPEECH_VERBS or word == "says":
            return True
        if word.endswith("ed") and (word[:-2] in SPEECH_VERBS or word[:-1] in SPEECH_VERBS):
            return True
        return self.strings[self.lemma[row]] in SPEECH_VERBS and self.tag[row] not in _NOUNS

    def sentence_end(self, start: int, limit: int) -> int:
        """The row after the first full stop from `start`, or the limit."""
        for row in range(start, min(limit, start + 3 * _REACH)):
            if self.block[row] != self.block[start]:
                return row
            if self.words[row] in FULL_STOPS:
                return row + 1
        return min(limit, start + 3 * _REACH)

    def sentence_start(self, limit: int, end: int) -> int:
        """The first row of the sentence that ends just before `end`."""
        for row in range(end - 2, max(limit, end - 2 * _REACH) - 1, -1):
            if self.words[row] in FULL_STOPS or self.block[row] != self.block[end - 1]:
                return row + 1
        return max(limit, end - 2 * _REACH)

    def tag_after(self, start: int, end: int, any_verb: bool) -> Tag | None:
        """The tag that begins at `start`. After a comma, any verb serves: "Go," he smiled."""
        while start < end and self.words[start] in (",", "-", "--", "—"):
            start += 1
        end = min(end, start + _REACH)
        verb = start + (start + 1 < end and self.tag[start] == TAG["RB"])
        if verb >= end:
            return None
        is_verb = self.is_speech_verb(verb) or (any_verb and self.tag[verb] in _FINITE)
        if is_verb and not self.capitalised[verb]:
            after = verb + 1
            while after < end and self.tag[after] in (TAG["RP"], TAG["RB"]):
                after += 1
            speaker = self._phrase_head(after, end, SUBJECT_PRONOUNS)
            if speaker >= 0 and self.words[speaker] in UTTERANCE_NOUNS:
                return None
            return Tag(speaker, self._listener(speaker + 1, end)) if speaker >= 0 else None
        speaker = self._phrase_head(start, end, SUBJECT_PRONOUNS)
        if speaker < 0:
            return None
        for verb in range(speaker + 1, end):
            if self.words[verb] == "heard":  # The hearer is not the speaker.
                break
            if self.is_speech_verb(verb) or (any_verb and self.tag[verb] in _FINITE):
                reports = not any_verb and self.words[verb + 1 : verb + 2] == ["that"]
                return None if reports else Tag(speaker, self._addressee(verb, end))
            if self.tag[verb] in _FINITE and self.subject[verb] == speaker:
                break
        return None

    def tag_before(self, start: int, end: int, any_verb: bool) -> Tag | None:
        """The tag of a sentence that leads into a quotation."""
        for verb in range(end - 1, start - 1, -1):
            if not self.is_speech_verb(verb):
                continue
            speaker = self._subject_of(verb, start, end)
            if speaker < 0:
                speaker = self._phrase_head(verb + 1, end, SUBJECT_PRONOUNS)
            if speaker >= 0:
                addressee = self._addressee(verb, end)
                return Tag(speaker, addressee if addressee != speaker else -1)
        actor = self.actor(start, end) if any_verb else -1
        return Tag(actor) if actor >= 0 and self.tag[actor] != TAG["NN"] else None

    def actor(self, start: int, end: int) -> int:
        """The subject of a sentence's main clause, if it may be a person."""
        for row in range(start, end):
            verb = self.head[row]
            if self.dep[row] in _SUBJECTS and self.dep[verb] not in (DEP["advcl"], DEP["relcl"]):
                is_one = self.words[row] in ("i", "he", "she") or self.tag[row] in _SINGULAR_NOUNS
                return row if is_one and not self.is_place[row] else -1
        return -1

    def vocative(self, start: int, end: int) -> int:
        """The head of the first name or title set off by punctuation, as in "Go, Tom!"."""
        first = bisect_left(self._before_pause, start)
        for head in self._before_pause[
            first : min(first + 8, bisect_left(self._before_pause, end))
        ]:
            row = head - 1
            while row > max(start, head - 5) and (
                self.tag[row] == TAG["NNP"]
                or self.words[row] in TITLES
                or self.words[row] in ENDEARMENTS
            ):
                row -= 1
            if row < start or self.words[row] not in _OPENS_CLAUSE:
                continue
            if self.words[row] == ",":
                if self.tag[row - 1] != TAG["NNP"] and self.dep[head] != DEP["conj"]:
                    return head
            # The tagger takes many a sentence's first word for a name.
            elif self.words[head + 1] in ",!" and self._surely_person[head]:
                return head
        return -1

    def name(self, head: int) -> tuple[str, ...]:
        """The words of a phrase up to its head, without its determiner."""
        start = head
        while (
            start > max(head - _LONGEST_PHRASE, 0)
            and self.block[start - 1] == self.block[head]
            and (self.tag[start - 1] in _NOUNS | _MODIFIERS or self.words[start - 1] in TITLES)
            and not self.is_speech_verb(start - 1)
        ):
            start -= 1
        return tuple(self.words[start : head + 1])

    def _subject_of(self, verb: int, start: int, end: int) -> int:
        for _ in range(4):
            if start <= self.subject[verb] < end:
                subject = self.subject[verb]
                is_relative = self.words[subject] == "who" and self.dep[verb] == DEP["relcl"]
                subject = self.head[verb] if is_relative else subject
                speaks = self.tag[subject] in _NOUNS or self.words[subject] in SUBJECT_PRONOUNS
                return subject if speaks and start <= subject < end else -1
            if not start <= self.head[verb] < end:
                break
            verb = self.head[verb]
        return -1

    def _addressee(self, verb: int, end: int) -> int:
        if self.strings[self.lemma[verb]] in ADDRESSING_VERBS:
            listener = self._phrase_head(verb + 1, end, OBJECT_PRONOUNS)
            if listener >= 0:
                return listener
        return self._listener(verb + 1, end)

    def _listener(self, start: int, end: int) -> int:
        """The X of "to X", "softly to X" or ", turning to X"."""
        for row in range(start, min(start + 4, end)):
            if self.words[row] in ("to", "addressing"):
                return self._phrase_head(row + 1, end, OBJECT_PRONOUNS)
            if self.words[row] not in (",", "turning") and self.tag[row] != TAG["RB"]:
                break
        return -1

    def _phrase_head(self, start: int, end: int, pronouns: frozenset[str]) -> int:
        """The head of the noun phrase that begins at `start`, or -1."""
        head = -1
        for row in range(start, min(start + _LONGEST_PHRASE, end)):
            word, tag = self.words[row], self.tag[row]
            if row == start and word in pronouns:
                head = row
                if word != "her":
                    break
            elif row == start and word in DETERMINERS:
                continue
            elif head >= 0 and self.is_speech_verb(row) and not self.capitalised[row]:
                break
            elif tag in _NOUNS or word in TITLES or self._is_name(row, start):
                if head >= 0 and (word == "voice" or self._ends_name(head, row)):
                    break
                head = row
            elif word in ("other", "latter", "former") or (word == "." and self._is_title(row - 1)):
                head = row if word != "." else head
            elif tag not in _MODIFIERS or (head >= 0 and tag == TAG["JJ"] and head == row - 1):
                break
        return head

    def _is_title(self, row: int) -> bool:
        return self.words[row] in ("mr", "mrs", "ms", "dr", "st")

    def _is_name(self, row: int, start: int) -> bool:
        """A capital in mid-sentence, whatever the tagger made of it."""
        in_sentence = row > start or (row > 0 and self.words[row - 1].isalpha())
        return self.capitalised[row] and in_sentence and self.words[row] != "i"

    def _ends_name(self, head: int, row: int) -> bool:
        """In "said Tom yesterday", the name is over."""
        is_name = self.tag[head] == TAG["NNP"] and self.capitalised[head]
        return is_name and head == row - 1 and not self.capitalised[row]
