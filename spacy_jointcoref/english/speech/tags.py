"""Reads the narration beside a quotation: who "said she" or "Tom told Ann" names.

The parser often takes an inverted subject for an object, so word order comes first here.
"""

from dataclasses import dataclass

from ...text.tokens import Tokens
from ..names.finder import Cast
from ..words.labels import DEP, TAG
from ..words.lists import HONORIFICS, OBJECT_PRONOUNS, REFLEXIVES, SUBJECT_PRONOUNS
from ..words.speech_words import (
    ADDRESSING_VERBS,
    DETERMINERS,
    SPEECH_VERB_FORMS,
    SPEECH_VERBS,
    UTTERANCE_NOUNS,
)
from .direct_speech import FULL_STOPS

_REACH = 40
"""Tokens. No search goes further, which keeps text without sentence ends linear."""
_LONGEST_PHRASE = 8
_FARTHEST_VERB = 30
_NOUNS = frozenset(TAG[name] for name in ("NN", "NNS", "NNP", "NNPS"))
_MODIFIERS = frozenset(TAG[name] for name in ("JJ", "JJR", "JJS", "CD", "HYPH", "POS"))
_FINITE = frozenset(TAG[name] for name in ("VBD", "VBZ", "VBP", "MD"))
_SUBORDINATE = (DEP["advcl"], DEP["relcl"])
_OWNERS = ("my", "his", "her")
_SUBJECTS = (DEP["nsubj"], DEP["nsubjpass"])


@dataclass(frozen=True, slots=True)
class Tag:
    speaker: int
    addressee: int = -1
    verb: str = ""
    is_to_self: bool = False


def spoken_words(tokens: Tokens) -> list[str]:
    """The tokenizer takes the end of "said I." for an initial."""
    return [word if word != "i." else "i" for word in tokens.words]


class Narration:
    """The batch's columns as lists, which are faster than arrays one item at a time."""

    def __init__(self, tokens: Tokens, cast: Cast) -> None:
        self.words = spoken_words(tokens)
        self._ends_sentence = tokens.among(tokens.word, FULL_STOPS | {"i."}).tolist()
        self.strings = tokens.strings
        self.lemma: list[int] = tokens.lemma.tolist()
        self.tag: list[int] = tokens.tag.tolist()
        self.dep: list[int] = tokens.dep.tolist()
        self.head: list[int] = tokens.head.tolist()
        self.block: list[int] = tokens.block.tolist()
        self.capitalised: list[bool] = tokens.capitalised.tolist()
        self.subject: list[int] = tokens.child(DEP.among(tokens.dep, "nsubj nsubjpass")).tolist()
        self.name_end: list[int] = cast.name_end.tolist()
        is_person = cast.spelling.is_person_noun[tokens.word] & TAG.among(tokens.tag, "NN NNP")
        is_person |= tokens.among(tokens.word, ("i", "i.", "he", "she")) | (cast.person > 0)
        self.is_person: list[bool] = is_person.tolist()

    def is_speech_verb(self, row: int) -> bool:
        if self.words[row] in SPEECH_VERB_FORMS:
            return True
        return self.strings[self.lemma[row]] in SPEECH_VERBS and self.tag[row] not in _NOUNS

    def is_call(self, row: int) -> bool:
        """Whether a name begins here that ends a speech, as in "Sit down, Anna,"."""
        end = self.name_end[row]
        return end > 0 and self.words[row - 1] == "," and '"' in self.words[end : end + 2]

    def sentence_end(self, start: int, limit: int) -> int:
        """The row after the first full stop from `start`, or the limit."""
        for row in range(start, min(limit, start + 3 * _REACH)):
            if self.block[row] != self.block[start]:
                return row
            if self._ends_sentence[row]:
                return row + 1
        return min(limit, start + 3 * _REACH)

    def sentence_start(self, limit: int, end: int) -> int:
        """The first row of the sentence that ends just before `end`."""
        for row in range(end - 2, max(limit, end - 2 * _REACH) - 1, -1):
            if self._ends_sentence[row] or self.block[row] != self.block[end - 1]:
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
        if is_verb and (not self.capitalised[verb] or self.words[verb] in SPEECH_VERB_FORMS):
            after = verb + 1
            while after < end and self.tag[after] in (TAG["RP"], TAG["RB"]):
                after += 1
            speaker = self._phrase_head(after, end, SUBJECT_PRONOUNS)
            is_thing = self.words[verb] in ("was", "were", "came") and not self.is_person[speaker]
            if speaker >= 0 and (is_thing or self.words[speaker] in UTTERANCE_NOUNS):
                speaker = self._owner(after, speaker, end)
            return self._tag(speaker, verb, end) if speaker >= 0 else None
        speaker = self._phrase_head(start, end, SUBJECT_PRONOUNS)
        if speaker >= 0 and self.words[speaker] in UTTERANCE_NOUNS:
            speaker = self._owner(start, speaker, end)
        if speaker < 0:
            return None
        for verb in range(speaker + 1, end):
            if self.words[verb] == "heard":  # The hearer is not the speaker.
                break
            if self.is_speech_verb(verb) or (any_verb and self.tag[verb] in _FINITE):
                reports = not any_verb and self.words[verb + 1 : verb + 2] == ["that"]
                return None if reports else self._tag(speaker, verb, end)
            if self.tag[verb] in _FINITE and self.subject[verb] == speaker:
                break
        return None

    def tag_before(self, start: int, end: int) -> Tag | None:
        """The tag of a sentence that leads into a quotation."""
        for verb in range(end - 1, max(start, end - _FARTHEST_VERB) - 1, -1):
            # In "said in a low voice", the verb has the speaker.
            is_utterance = self.words[verb] in UTTERANCE_NOUNS
            is_utterance &= {"in", "with"}.isdisjoint(self.words[max(start, verb - 5) : verb])
            if is_utterance and (owner := self._owner(max(start, verb - 3), verb, end)) >= 0:
                return Tag(owner)
            if not self.is_speech_verb(verb) and self.words[verb : verb + 2] != ["went", "on"]:
                continue
            speaker = self._subject_of(verb, start, end)
            if speaker < 0 or not (self.is_person[speaker] or self.head[speaker] == verb):
                speaker = self._person_beside(verb, start, end)
            if speaker >= 0:
                return self._tag(speaker, verb, end)
        return None

    def _tag(self, speaker: int, verb: int, end: int) -> Tag:
        last = max(speaker, verb)
        listener = -1
        if speaker < verb and self.strings[self.lemma[verb]] in ADDRESSING_VERBS:
            listener = self._phrase_head(verb + 1, end, OBJECT_PRONOUNS)
        listener = listener if listener >= 0 else self._listener(last + 1, end)
        is_to_self = self.words[verb] in ("thought", "mused", "reflected") or any(
            self.words[row] in REFLEXIVES and (self.words[row - 1] == "to" or row == verb + 1)
            for row in range(last + 1, min(last + 5, end))
        )
        return Tag(speaker, listener, self.words[verb], is_to_self)

    def _person_beside(self, verb: int, start: int, end: int) -> int:
        """Where the parse fails: the person after the verb, or else the last subject before it."""
        after = self._phrase_head(verb + 1, end, SUBJECT_PRONOUNS)
        word = self.words[verb]
        is_inverted = word in SPEECH_VERB_FORMS and word not in ADDRESSING_VERBS
        if is_inverted and after >= 0 and self.is_person[after]:
            return after
        for row in range(verb - 1, start - 1, -1):
            owns_verb = self.dep[row] == DEP["poss"] and self.head[row] == verb
            if self.is_person[row] and (owns_verb or self.dep[row] in _SUBJECTS):
                return row
        return -1

    def actor(self, start: int, end: int) -> int:
        """The person who is the subject of a sentence's main clause, or whose face or voice is."""
        for row in range(start, end):
            if self.dep[row] not in _SUBJECTS or self.dep[self.head[row]] in _SUBORDINATE:
                continue
            if self.is_person[row]:
                return row
            before = range(max(row - 4, start), row)
            owners = (r for r in before if self.head[r] == row and self.dep[r] == DEP["poss"])
            return next((r for r in owners if self.is_person[r] or self.words[r] in _OWNERS), -1)
        return -1

    def last_actor(self, limit: int, end: int) -> int:
        """The actor of the last of a paragraph's closing sentences that has one."""
        block = self.block[end - 1]
        for _ in range(3):
            start = self.sentence_start(limit, end)
            actor = self.actor(start, end)
            if actor >= 0 or start <= limit or self.block[start - 1] != block:
                return actor
            end = start
        return -1

    def _owner(self, start: int, noun: int, end: int) -> int:
        """Whose words they are in "Ann's reply", "his answer" or "the voice of Ann"; or -1."""
        if noun + 2 < end and self.words[noun + 1] == "of":
            return self._phrase_head(noun + 2, end, frozenset())
        for row in range(noun - 1, start - 1, -1):
            if self.words[row] in _OWNERS or (self.is_person[row] and self.words[row + 1] == "'s"):
                return row
        return noun if self.words[noun] == "voice" else -1

    def _subject_of(self, verb: int, start: int, end: int) -> int:
        for _ in range(4):
            if self.words[self.head[verb]] in ("hear", "heard") and self.is_person[verb - 1]:
                return verb - 1
            if start <= self.subject[verb] < end:
                subject = self.subject[verb]
                is_relative = self.words[subject] == "who" and self.dep[verb] == DEP["relcl"]
                subject = self.head[verb] if is_relative else subject
                speaks = self.tag[subject] in _NOUNS or self.words[subject] in SUBJECT_PRONOUNS
                speaks |= self.is_person[subject]
                return subject if speaks and start <= subject < end else -1
            if not start <= self.head[verb] < end:
                break
            verb = self.head[verb]
        return -1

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
            if row < self.name_end[row] <= end and (head < 0 or not self.name_end[head]):
                name_end = self.name_end[row]
                if name_end == end or self.words[name_end] != "'s":
                    return name_end - 1
                head = name_end - 1
            elif row == start and word in pronouns:
                head = row
                if word != "her":
                    break
            elif (row == start and word in DETERMINERS) or row < head:
                continue
            elif head >= 0 and self.is_speech_verb(row) and not self.capitalised[row]:
                break
            elif tag in _NOUNS or word in HONORIFICS or self._is_name(row, start):
                if head >= 0 and self._ends_name(head, row):
                    break
                head = row
            elif word in ("other", "latter", "former"):
                head = row
            elif word == "." and self.words[row - 1] in ("mr", "mrs", "ms", "dr", "st"):
                continue
            elif tag not in _MODIFIERS or (head >= 0 and tag == TAG["JJ"] and head == row - 1):
                break
        return head

    def _is_name(self, row: int, start: int) -> bool:
        """A capital in mid-sentence, whatever the tagger made of it."""
        in_sentence = row > start or (row > 0 and self.words[row - 1].isalpha())
        return self.capitalised[row] and in_sentence and self.words[row] != "i"

    def _ends_name(self, head: int, row: int) -> bool:
        """In "said Tom yesterday", the name is over."""
        is_name = self.tag[head] == TAG["NNP"] and self.capitalised[head]
        return is_name and head == row - 1 and not self.capitalised[row]
