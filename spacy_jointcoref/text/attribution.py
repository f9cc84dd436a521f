"""Gives quotations their speakers: by tag, by continuation, by alternation and by action."""

from dataclasses import dataclass

from .segments import INFERRED, TAGGED, Segment, SpeakerIds
from .speech_tags import FULL_STOPS, Narration, Tag
from .words import OBJECT_PRONOUNS, PARTICIPANT_PRONOUNS, SUBJECT_PRONOUNS

_MARKS = frozenset(('"', "'", "``", "''", "`", "«", "»", "„"))
_LEADS_IN = frozenset((",", ":", ";", "-", "--", "—", "–"))
_BREAKS_OFF = frozenset(",;:-—–")
_ENDS_SPEECH = _BREAKS_OFF | FULL_STOPS | {"…"}
_LONGEST_PAUSE = 60
"""Tokens of narration after which a conversation is over."""


@dataclass(slots=True)
class _Utterance:
    """The quotations that one speaker says in one turn."""

    parts: list[Segment]
    tag: Tag | None = None
    follows: bool = False
    """It answers the utterance before."""
    speaker: int = 0
    row: int = -1


class Attributor:
    def __init__(self, narration: Narration, ids: SpeakerIds) -> None:
        self.text = narration
        self.ids = ids

    def attribute(self, quotations: list[Segment], start: int, end: int) -> list[Segment]:
        """Those of these sibling quotations that are speech, filled in.

        Rows `start` to `end` hold them: the Doc, or the turn or quotation that they are in.
        """
        quotations = [quotation for quotation in quotations if self._is_speech(quotation, start)]
        if not quotations:
            return []
        self._start, self._end = start, end
        # Without paragraphs, two quotations in a block are as likely two speakers as one.
        self._has_paragraphs = self.text.block[start] != self.text.block[end - 1]
        utterances = self._utterances(quotations)
        self._name_tagged(utterances)
        self._infer_untagged(utterances)
        for number, utterance in enumerate(utterances):
            self._fill(utterance, self._partner(utterances, number))
        return quotations

    def _is_speech(self, quotation: Segment, limit: int) -> bool:
        """Scare quotes and titles are not."""
        text, start, end = self.text, quotation.start, quotation.end
        rows = [row for row in range(start, min(end, start + 30)) if text.words[row][-1].isalnum()]
        if not rows:
            return False
        before = start - 1 if start > limit and text.block[start - 1] == text.block[start] else -1
        if before >= 0 and text.is_speech_verb(before) and "call" not in text.words[before]:
            return True
        long_words = [row for row in rows[1:] if len(text.words[row]) > 3]
        is_title = bool(long_words) and all(text.capitalised[row] for row in long_words)
        is_personal = any(text.words[row] in PARTICIPANT_PRONOUNS for row in rows)
        if before >= 0 and text.words[before].isalnum():
            return not is_title and (is_personal or len(rows) > 7) and len(rows) > 2
        if self._last_character(quotation) in _ENDS_SPEECH or not quotation.is_closed:
            return True
        tag_follows = any(map(text.is_speech_verb, range(end, min(end + 4, len(text.words)))))
        return tag_follows or (not is_title and (is_personal or len(rows) > 4))

    def _last_character(self, quotation: Segment) -> str:
        for row in range(quotation.end - 1, max(quotation.start, quotation.end - 4) - 1, -1):
            if word := self.text.words[row].rstrip("\"'»"):
                return word[-1]
        return ""

    def _utterances(self, quotations: list[Segment]) -> list[_Utterance]:
        utterances: list[_Utterance] = []
        previous, used_to = None, self._start
        limits = [*(quotation.start for quotation in quotations[1:]), self._end]
        for quotation, limit in zip(quotations, limits, strict=True):
            before = self._tag_before(quotation, used_to)
            after, tag_end = self._tag_after(quotation, limit)
            tag = after or before
            if previous and self._continues(previous, quotation, used_to, utterances[-1], tag):
                utterances[-1].parts.append(quotation)
                utterances[-1].tag = utterances[-1].tag or tag
            else:
                follows = previous is not None and quotation.start - previous.end <= _LONGEST_PAUSE
                utterances.append(_Utterance([quotation], tag, follows))
            if tag:
                quotation.source = TAGGED
            previous, used_to = quotation, tag_end
        return utterances

    def _tag_before(self, quotation: Segment, limit: int) -> Tag | None:
        text, last = self.text, quotation.start - 1
        if last < limit or text.words[last] in FULL_STOPS:
            return None
        if text.block[last] != text.block[last + 1] and text.words[last][-1] not in _LEADS_IN:
            return None
        start = self._block_start(text.sentence_start(limit, last + 1), last)
        return text.tag_before(start, last + 1, any_verb=text.words[last] in _LEADS_IN)

    def _tag_after(self, quotation: Segment, limit: int) -> tuple[Tag | None, int]:
        """The tag, and the row where it ends."""
        text, start = self.text, quotation.end
        if start >= limit or text.block[start] != text.block[start - 1]:
            return None, start
        end = self._block_end(start, text.sentence_end(start, limit))
        last = self._last_character(quotation)
        runs_on = last == "," or not text.capitalised[start]
        leads_into_next = end == limit < self._end and text.words[end - 1] not in FULL_STOPS
        if not runs_on and (leads_into_next or (last == "." and end - start > 5)):
            return None, start
        tag = text.tag_after(start, end, any_verb=runs_on)
        return tag, end if tag else start

    def _continues(
        self, previous: Segment, quotation: Segment, tag_end: int, turn: _Utterance, tag: Tag | None
    ) -> bool:
        text = self.text
        if tag and turn.tag and text.name(tag.speaker) != text.name(turn.tag.speaker):
            return False
        if not previous.is_closed:
            return previous.end == quotation.start
        if text.block[previous.end - 1] != text.block[quotation.start]:
            return False
        if previous.end == quotation.start:
            return False
        if text.sentence_end(previous.end, quotation.start) == quotation.start:
            if text.words[quotation.start - 1] not in FULL_STOPS:
                return True
            if tag_end == quotation.start and not tag:
                return self._has_paragraphs or self._last_character(previous) != "?"
        return self._has_paragraphs and quotation.start - previous.end <= _LONGEST_PAUSE

    def _name_tagged(self, utterances: list[_Utterance]) -> None:
        for utterance in utterances:
            if utterance.tag:
                utterance.row = utterance.tag.speaker
                utterance.speaker = self._id_of(utterance.row)

    def _id_of(self, row: int) -> int:
        word = self.text.words[row]
        if word == "i":
            return self.ids.named((word, str(self._start)))
        if word in SUBJECT_PRONOUNS or word in ("other", "latter", "former"):
            return self.ids.new()
        return self.ids.named(self.text.name(row))

    def _infer_untagged(self, utterances: list[_Utterance]) -> None:
        for number, utterance in enumerate(utterances):
            if utterance.speaker:
                continue
            earlier = utterances[number - 1] if number else None
            actor = self._actor(utterance, earlier)
            if actor >= 0:
                utterance.speaker, utterance.row = self._id_of(actor), actor
            elif earlier and utterance.follows and earlier.follows:
                twin = utterances[number - 2]
                if twin.speaker != earlier.speaker:
                    utterance.speaker, utterance.row = twin.speaker, twin.row
            utterance.speaker = utterance.speaker or self.ids.new()
        # A tag late in an exchange names the untagged turns before it.
        named: dict[int, _Utterance] = {}
        for first, second, third in zip(utterances, utterances[1:], utterances[2:], strict=False):
            alternates = second.follows and third.follows and second.speaker != third.speaker
            if first.row < 0 <= third.row and alternates:
                named.setdefault(first.speaker, third)
        for utterance in utterances:
            if utterance.row < 0 and (twin_turn := named.get(utterance.speaker)):
                utterance.speaker, utterance.row = twin_turn.speaker, twin_turn.row

    def _actor(self, utterance: _Utterance, earlier: _Utterance | None) -> int:
        """Who acts in the sentence beside the quotation, in its paragraph."""
        text, first = self.text, utterance.parts[0]
        limit = earlier.parts[-1].end if earlier else self._start
        last = first.start - 1
        if last >= limit and text.block[last] == text.block[first.start]:
            start = self._block_start(text.sentence_start(limit, first.start), last)
            is_earlier_tag = start == limit and earlier is not None and earlier.tag is not None
            return -1 if is_earlier_tag else text.actor(start, first.start)
        after = first.end
        if self._has_paragraphs and after < self._end and text.block[after] == text.block[last + 1]:
            end = self._block_end(after, text.sentence_end(after, self._end))
            if _MARKS.isdisjoint(text.words[after:end]):
                return text.actor(after, end)
        return -1

    def _partner(self, utterances: list[_Utterance], number: int) -> _Utterance | None:
        utterance = utterances[number]
        neighbours = [utterances[number - 1]] if utterance.follows else []
        neighbours += [later for later in utterances[number + 1 : number + 2] if later.follows]
        others = [other for other in neighbours if other.speaker != utterance.speaker]
        return min(others, key=lambda other: other.row < 0, default=None)

    def _fill(self, utterance: _Utterance, partner: _Utterance | None) -> None:
        addressee, row = (partner.speaker, partner.row) if partner else (0, -1)
        if utterance.tag and utterance.tag.addressee >= 0:
            row = utterance.tag.addressee
            if self.text.words[row] in OBJECT_PRONOUNS:
                addressee = addressee or self.ids.new()
            else:
                addressee = self._id_of(row)
        for part in utterance.parts:
            part.speaker, part.speaker_row = utterance.speaker, utterance.row
            part.addressee, part.addressee_row = addressee, row
            if part.source != TAGGED and utterance.row >= 0:
                part.source = INFERRED

    def _block_start(self, start: int, last: int) -> int:
        while self.text.block[start] != self.text.block[last]:
            start += 1
        return start

    def _block_end(self, start: int, end: int) -> int:
        while self.text.block[end - 1] != self.text.block[start]:
            end -= 1
        return end
