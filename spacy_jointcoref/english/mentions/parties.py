"""Whom "I", "you" and "we" stand for."""

import numpy as np

from ...arrays import Floats, Ints, gather, select
from ..names.finder import Cast
from ..speech.attribution import Attribution, Party, attribute
from ..speech.segments import TAGGED
from .columns import MentionColumns
from .phrases import LABEL

VOICES = ("narration", "given", "transcript", "tagged", "inferred", "unknown")
NARRATION, GIVEN_TURN, TRANSCRIPT_TURN, TAGGED_QUOTE, INFERRED_QUOTE, UNKNOWN_QUOTE = range(6)


class Parties:
    def __init__(self, mentions: MentionColumns, cast: Cast) -> None:
        speech = mentions.speech
        self.attribution: Attribution = attribute(mentions.tokens, speech, cast)
        speakers, addressees = self.attribution.speakers, self.attribution.addressees
        self.segment: Ints = speech.segment[mentions.head]
        self.voice: Ints = gather(np.array(self.attribution.sources, np.int64) + 1, self.segment)
        narrator = 1 + max(
            [
                0,
                *(party.id for party in speakers + addressees),
                *(speaker for _, _, speaker in speech.label_ranges),
            ]
        )
        self.speaker: Ints = self._column(speakers, "id", narrator)
        self.addressee: Ints = self._column(addressees, "id", narrator + 1)
        first, second = mentions.of_family("I"), mentions.of_family("you")
        party = select([first, second], [self.speaker, self.addressee])
        if speech.label_ranges:
            starts, _, labelled = np.array(speech.label_ranges).T
            is_label = mentions.phrases.source == LABEL
            party[is_label] = labelled[np.searchsorted(starts, mentions.start[is_label])]
        self.party: Ints = mentions.in_doc(party)
        """Equal for an "I", a "you" and a transcript label that stand for one participant."""
        self.speaker_mention: Ints = mentions.headed_by(self._column(speakers, "row", -1))
        self.addressee_mention: Ints = mentions.headed_by(self._column(addressees, "row", -1))
        self.named_by: Ints = select(
            [first, second], [self.speaker_mention, self.addressee_mention], -1
        )
        """For an "I" or a "you", the mention outside the speech that names that party, or -1."""
        self.person: Ints = select(
            [first, second], [self._column(side, "person", 0) for side in (speakers, addressees)]
        )
        """For an "I", a "you" or a tag's "she", the number in the cast of whom it stands for."""
        self.confidence: Floats = select(
            [first, second],
            [self._column(side, "confidence", 0) for side in (speakers, addressees)],
        )
        """The probability that `person` is right."""
        tagged = [p for p, s in zip(speakers, self.attribution.sources, strict=True) if s == TAGGED]
        self.tags: Ints = mentions.headed_by(np.array([party.row for party in tagged], np.int64))
        """The mention in each quotation's tag, or -1."""
        self.confidence = self.confidence.astype(float)
        for speaker, tag in zip(tagged, self.tags.tolist(), strict=True):
            if tag >= 0:
                self.person[tag], self.confidence[tag] = speaker.person, speaker.confidence
        for doc, (person, *_) in self.attribution.narrators.items():
            tells = first & (self.segment < 0) & (mentions.doc == doc)
            self.person[tells], self.confidence[tells] = person, 1.0

    def _column(self, parties: list[Party], field: str, in_narration: int) -> Ints:
        return np.array([*(getattr(party, field) for party in parties), in_narration])[self.segment]
