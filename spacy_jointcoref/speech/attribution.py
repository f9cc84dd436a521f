"""Gathers the cues beside each quotation, and gives it a speaker and an addressee."""

from ..english.speech_words import ANSWERS, PARTICIPANT_PRONOUNS, PERSON_OF
from ..english.words import FEMININE_NOUNS, FEMININE_TITLES, MASCULINE_NOUNS, MASCULINE_TITLES
from .conversation import Cues, Party, follow_conversation
from .segments import INFERRED, TAGGED, Segment, SpeakerIds
from .tags import FULL_STOPS, Narration, Tag

_LEADS_IN = frozenset(",;:-—–")
_ENDS_SPEECH = _LEADS_IN | FULL_STOPS | {"…"}
_LONGEST_PAUSE = 50
"""Tokens of narration after which a conversation is over."""
_CERTAIN = 8.0
_PERSON_OF = (
    dict.fromkeys(MASCULINE_NOUNS | MASCULINE_TITLES, "he")
    | dict.fromkeys(FEMININE_NOUNS | FEMININE_TITLES, "she")
    | PERSON_OF
)


class Attributor:
    """Works on the quotations that lie directly in one Doc, turn or quotation."""

    def __init__(self, narration: Narration, holder: Segment) -> None:
        self.text = narration
        self.start, self.end = holder.start, holder.end
        self.quotations = [quotation for quotation in holder.inner if self._is_speech(quotation)]
        # Without paragraphs, two quotations in a block are as likely two speakers as one.
        self.has_paragraphs = narration.block[self.start] != narration.block[self.end - 1]

    def attribute(self, ids: SpeakerIds) -> list[Segment]:
        """The quotations that are speech, filled in."""
        exchanges = follow_conversation(self._cues())
        first_rows: dict[int, int] = {}
        latest: dict[int, Party] = {}
        for exchange in exchanges:
            for party in exchange:
                latest[party.key] = party
                if party.row >= 0:
                    first_rows.setdefault(party.key, party.row)
        numbers = {key: self._number(party, ids) for key, party in latest.items()}
        speaking = {speaker.key for speaker, _ in exchanges}
        for quotation, (speaker, listener) in zip(self.quotations, exchanges, strict=True):
            quotation.speaker = numbers[speaker.key]
            quotation.speaker_row = max(speaker.row, first_rows.get(speaker.key, -1))
            if quotation.source != TAGGED and quotation.speaker_row >= 0:
                quotation.source = INFERRED
            is_present = listener.key in speaking or listener.key in first_rows
            if is_present and numbers[listener.key] != quotation.speaker:
                quotation.addressee = numbers[listener.key]
                quotation.addressee_row = max(listener.row, first_rows.get(listener.key, -1))
        return self.quotations

    def _number(self, party: Party, ids: SpeakerIds) -> int:
        if party.person == "i":
            return ids.named(("i", str(self.start)))
        return ids.named(party.name or party.noun) if party.name or party.noun else ids.new()

    def _is_speech(self, quotation: Segment) -> bool:
        """Scare quotes and titles are not."""
        text, start, end = self.text, quotation.start, quotation.end
        rows = [row for row in range(start, min(end, start + 16)) if text.words[row][-1].isalnum()]
        if not rows:
            return False
        in_sentence = start > self.start and self._same_block(start - 1, start)
        in_sentence = in_sentence and text.words[start - 1].isalnum()
        if not in_sentence and self._last_character(quotation) in _ENDS_SPEECH:
            return True
        if in_sentence and text.is_speech_verb(start - 1) and "call" not in text.words[start - 1]:
            return True
        later_words = [row for row in rows[1:] if len(text.words[row]) > 3]
        is_title = bool(later_words) and all(text.capitalised[row] for row in later_words)
        is_personal = any(text.words[row] in PARTICIPANT_PRONOUNS for row in rows)
        if in_sentence:
            return not is_title and (is_personal or len(rows) > 7) and len(rows) > 2
        if not quotation.is_closed or any(map(text.is_speech_verb, range(end, self.end)[:4])):
            return True
        return not is_title and (is_personal or len(rows) > 4)

    def _last_character(self, quotation: Segment) -> str:
        for row in range(quotation.end - 1, max(quotation.start, quotation.end - 4) - 1, -1):
            if word := self.text.words[row].rstrip("\"'»"):
                return word[-1]
        return ""

    def _cues(self) -> list[Cues]:
        cues = []
        previous, tag_end = None, self.start
        limits = [*(quotation.start for quotation in self.quotations[1:]), self.end]
        for quotation, limit in zip(self.quotations, limits, strict=False):
            before = self._tag_before(quotation, tag_end)
            after, next_tag_end = self._tag_after(quotation, limit, has_tag=before is not None)
            tag = after or before
            addressed = self.text.vocative(quotation.start, quotation.end)
            if tag:
                quotation.source = TAGGED
                addressed = tag.addressee if addressed < 0 else addressed
            stays = self._stays(previous, quotation, tag_end, tag) if previous else 0.0
            actor = -1 if tag or stays == _CERTAIN else self._actor(quotation, tag_end, limit)
            begins = previous is None or quotation.start - previous.end > _LONGEST_PAUSE
            speaker = self._party(tag.speaker if tag else -1)
            cues.append(Cues(stays, begins, speaker, self._party(actor), self._party(addressed)))
            previous, tag_end = quotation, next_tag_end
        return cues

    def _party(self, row: int) -> Party | None:
        if row < 0:
            return None
        word = self.text.words[row]
        if word in PERSON_OF:
            return Party(row, row, person=PERSON_OF[word])
        phrase = self.text.name(row)
        person = _PERSON_OF.get(phrase[0]) or _PERSON_OF.get(word, "")
        if self.text.capitalised[row] and word not in _PERSON_OF:
            return Party(row, row, name=phrase, person=person)
        return Party(row, row, noun=phrase, person=_PERSON_OF.get(word, ""))

    def _tag_before(self, quotation: Segment, limit: int) -> Tag | None:
        text, last = self.text, quotation.start - 1
        if last < limit or text.words[last] in FULL_STOPS:
            return None
        leads_in = text.words[last][-1] in _LEADS_IN
        if not leads_in and not self._same_block(last, last + 1):
            return None
        return text.tag_before(text.sentence_start(limit, last + 1), last + 1, any_verb=leads_in)

    def _tag_after(self, quotation: Segment, limit: int, has_tag: bool) -> tuple[Tag | None, int]:
        """The tag, and the row where it ends."""
        text, start = self.text, quotation.end
        if start >= limit or not self._same_block(start - 1, start):
            return None, start
        end = text.sentence_end(start, limit)
        last = self._last_character(quotation)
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
            return -4.0 if previous.is_closed else _CERTAIN
        if not self._same_block(previous.end - 1, quotation.start):
            return -3.0 if self._same_block(previous.end - 1, before) else -0.3
        has_own_lead = tag is not None and tag.speaker < quotation.start
        one_sentence = text.sentence_end(previous.end, quotation.start) == quotation.start
        if one_sentence and text.words[before] not in FULL_STOPS:
            return -1.0 if has_own_lead else _CERTAIN
        if self.has_paragraphs:
            return 3.0
        if tag_end != quotation.start:
            return 0.1
        if tag:
            return -1.5
        last = self._last_character(previous)
        odds = 0.8 if last != "?" else 0.7 if self._last_character(quotation) == "?" else -0.4
        if text.words[min(quotation.start + 1, quotation.end - 1)] in ANSWERS:
            odds -= 1.5 if last == "?" else 0.7
        # A tag tends to follow a speech's first few words.
        return odds - 0.5 if previous.end - previous.start > 12 else odds

    def _actor(self, quotation: Segment, earliest: int, limit: int) -> int:
        """Who acts in the sentence beside the quotation, in its paragraph."""
        text, start, end = self.text, quotation.start, quotation.end
        if start > earliest and self._same_block(start - 1, start):
            return text.actor(text.sentence_start(earliest, start), start)
        if self.has_paragraphs and end < limit and self._same_block(end - 1, end):
            return text.actor(end, text.sentence_end(end, limit))
        return -1

    def _same_block(self, row: int, other: int) -> bool:
        return self.text.block[row] == self.text.block[other]
