"""Reads what stands beside each quotation: its tag, who acts there, and whom it calls."""

import math
from dataclasses import dataclass

from ..words.labels import TAG
from ..words.speech_words import ANSWERS, CONTINUING_VERBS, REPLYING_VERBS
from .direct_speech import FULL_STOPS, LEADS_IN, last_character
from .segments import Segment
from .tags import Narration, Tag

_CERTAIN = 8.0
_SIGNS_OF_TALK = frozenset(("?", "!", "you", "your", "thou", "sir"))
_TALKING_SHARE = 0.3
_STAYS_IN_REPORT = 0.97
_NARRATORS_SHARE = 0.02
_TALE = 300
"""Tokens. A speech so long is a story within the story."""


@dataclass(slots=True)
class Utterance:
    """Quotations that are surely one speaker's, and the rows of the words that say whose."""

    quotations: list[Segment]
    stays: float
    """The probability that the speaker is that of the utterance before."""
    pause: int
    """The tokens of narration since that utterance."""
    tags: list[int]
    listeners: list[int]
    """Whom the tags address, as in "said to Tom"."""
    actor: int = -1
    """The subject of the sentence before it, in its paragraph or leading into it."""
    later_actor: int = -1
    """The subject of the sentence after it, in its paragraph."""
    is_to_self: bool = False
    is_reported: bool = False
    """It is said to a reporter, and not to the others who are quoted."""

    @property
    def actors(self) -> list[int]:
        return [row for row in (self.actor, self.later_actor) if row >= 0]

    @property
    def is_bare(self) -> bool:
        return not self.tags and not self.actors

    @property
    def is_tale(self) -> bool:
        return self.end - self.start > _TALE

    @property
    def start(self) -> int:
        return self.quotations[0].start

    @property
    def end(self) -> int:
        return self.quotations[-1].end


class CueReader:
    """Works on the quotations that lie directly in one Doc, turn or quotation."""

    def __init__(self, narration: Narration, holder: Segment) -> None:
        self.text = narration
        self.start, self.end, self.quotations = holder.start, holder.end, holder.inner
        # Without paragraphs, two quotations in a block are as likely two speakers as one.
        blocks = narration.block[self.end - 1] - narration.block[self.start]
        self.has_paragraphs = blocks > 0 and self.end - self.start < 400 * (blocks + 1)

    def utterances(self) -> list[Utterance]:
        found: list[Utterance] = []
        previous, tag_end = None, self.start
        limits = [*(quotation.start for quotation in self.quotations[1:]), self.end]
        for quotation, limit in zip(self.quotations, limits, strict=True):
            before = self._tag_before(quotation, tag_end)
            if previous and not before and tag_end == quotation.start:
                before = self._second_tag(previous, quotation)
            after, next_tag_end = self._tag_after(quotation, limit, has_tag=before is not None)
            tag = after or before
            odds = self._stays(previous, quotation, tag_end, tag) if previous else 0.0
            if found and found[-1].is_tale and found[-1].end == quotation.start:
                # The marks of a tale often slip: one closes a paragraph, or leaves out a tag.
                if odds == _CERTAIN:
                    tag = None
                elif not tag and quotation.end - quotation.start > _TALE / 3:
                    odds = 1.5
            if odds == _CERTAIN:
                found[-1].quotations.append(quotation)
            else:
                verb = tag.verb if tag else ""
                odds += 2.5 * (verb in CONTINUING_VERBS) - 2.0 * (verb in REPLYING_VERBS)
                stays = 1 / (1 + math.exp(-odds))
                found.append(Utterance([quotation], stays, quotation.start - tag_end, [], []))
                if not tag and not (odds > 2 and found[-2].tags):
                    self._find_actors(found[-1], tag_end, limit)
                elif after and odds <= 2 and self.text.words[after.speaker] in ("he", "she"):
                    self._find_actors(found[-1], tag_end, quotation.end)
            if tag:
                found[-1].tags.append(tag.speaker)
                found[-1].is_to_self |= tag.is_to_self
                found[-1].listeners += [tag.addressee] * (tag.addressee >= 0)
            previous, tag_end = quotation, next_tag_end
        tagged = [utterance for utterance in found if utterance.tags]
        own = [utterance for utterance in tagged if self.text.words[utterance.tags[0]] == "i"]
        # A stray "said I" is that of a character whose tale has lost a quotation mark.
        for utterance in own if len(own) < _NARRATORS_SHARE * len(tagged) else ():
            utterance.tags = []
        if self._is_report(found):
            for utterance in found:
                utterance.is_reported = True
                least = _STAYS_IN_REPORT if utterance.is_bare else 0.5
                utterance.stays = max(utterance.stays, least)
        return found

    def _is_report(self, utterances: list[Utterance]) -> bool:
        """People who are quoted in the news do not ask, answer or address one another."""
        words, talking = self.text.words, 0
        for before, utterance in zip([None, *utterances], utterances, strict=False):
            said = [word for q in utterance.quotations for word in words[q.start : q.end]]
            speakers = [words[u.tags[0]] for u in (before, utterance) if u and u.tags]
            answers = len(set(speakers) - {"he", "she"}) > 1 and utterance.pause < 3
            is_narrators = any(words[row] == "i" for row in utterance.tags)
            first = min(utterance.start + 1, utterance.end - 1)
            opens = words[first] in ANSWERS or self.text.tag[first] == TAG["VB"]
            opens |= any(map(self.text.is_call, range(first, utterance.quotations[0].end - 1)))
            talking += answers or is_narrators or opens or not _SIGNS_OF_TALK.isdisjoint(said)
        return any(u.tags for u in utterances) and talking < _TALKING_SHARE * len(utterances)

    def _tag_before(self, quotation: Segment, limit: int) -> Tag | None:
        text, last = self.text, quotation.start - 1
        if last < limit or text.words[last] in FULL_STOPS:
            return None
        # The tag may end the paragraph before, unless that is a heading.
        mark = text.words[last][-1]
        runs_on = mark in LEADS_IN or (mark.isalpha() and not text.capitalised[last])
        if not (runs_on or self._same_block(last, last + 1)):
            return None
        return text.tag_before(text.sentence_start(limit, last + 1), last + 1)

    def _second_tag(self, previous: Segment, quotation: Segment) -> Tag | None:
        """As in: "Go," said Ann; and Tom replied, "No."."""
        text = self.text
        rows = range(previous.end + 2, quotation.start)
        start = next((row for row in rows if text.words[row] in (";", "and", "but")), None)
        tag = self._tag_before(quotation, start) if start else None
        is_named = tag and text.is_person[tag.speaker] and text.tag[tag.speaker] != TAG["PRP"]
        return tag if is_named else None

    def _tag_after(self, quotation: Segment, limit: int, has_tag: bool) -> tuple[Tag | None, int]:
        """The tag, and the row where it ends."""
        text, start = self.text, quotation.end
        if start >= limit or not self._same_block(start - 1, start):
            return None, start
        end = text.sentence_end(start, limit)
        last = last_character(quotation, text.words)
        runs_on = last == "," or (not text.capitalised[start] and text.words[start] != "(")
        if not runs_on:
            leads_on = end == limit < self.end and text.words[end - 1] not in FULL_STOPS
            if has_tag or leads_on or (last == "." and "said" not in text.words[start : start + 3]):
                return None, start
        elif has_tag and text.words[start] in (".", "and"):
            return None, start
        tag = text.tag_after(start, end, any_verb=runs_on and not has_tag)
        return tag, end if tag else start

    def _stays(self, previous: Segment, quotation: Segment, tag_end: int, tag: Tag | None) -> float:
        """The log odds that one speaker says both, tuned on LitBank's training documents."""
        text, before = self.text, quotation.start - 1
        if previous.end == quotation.start:
            return -4.5 if previous.is_closed else _CERTAIN
        if not self._same_block(previous.end - 1, quotation.start):
            if not self._same_block(previous.end - 1, before):
                return -0.3
            return -3.5 if quotation.start - tag_end < 3 else -2.0
        has_own_lead = tag is not None and tag.speaker < quotation.start
        one_sentence = text.sentence_end(previous.end, quotation.start) == quotation.start
        if one_sentence and text.words[before] not in FULL_STOPS:
            return -1.0 if has_own_lead else _CERTAIN
        if self.has_paragraphs:
            return 4.0
        if tag_end != quotation.start:
            return 0.1
        if tag:
            return -1.5
        last = last_character(previous, text.words)
        odds = 0.8 if last != "?" else 0.7 if last_character(quotation, text.words) == "?" else -0.4
        if text.words[min(quotation.start + 1, quotation.end - 1)] in ANSWERS:
            odds -= 1.5 if last == "?" else 0.7
        # A tag tends to follow a speech's first few words.
        return odds - 0.5 if previous.end - previous.start > 12 else odds

    def _find_actors(self, utterance: Utterance, earliest: int, limit: int) -> None:
        text, start, end = self.text, utterance.start, utterance.end
        if end < limit and self.has_paragraphs and self._same_block(end - 1, end):
            utterance.later_actor = text.actor(end, text.sentence_end(end, limit))
        is_led_in = text.words[start - 1][-1] in LEADS_IN or self._same_block(start - 1, start)
        if start > earliest and is_led_in:
            utterance.actor = text.last_actor(earliest, start)

    def _same_block(self, row: int, other: int) -> bool:
        return self.text.block[row] == self.text.block[other]
