"""Whom "I", "you" and "we" stand for."""

import numpy as np

from ..arrays import Ints, gather
from .columns import MentionColumns
from .phrases import LABEL

VOICES = ("narration", "given", "transcript", "tagged", "inferred", "unknown")
NARRATION, GIVEN_TURN, TRANSCRIPT_TURN, TAGGED_QUOTE, INFERRED_QUOTE, UNKNOWN_QUOTE = range(6)


class Parties:
    def __init__(self, mentions: MentionColumns) -> None:
        speech = mentions.speech
        self.segment: Ints = speech.segment[mentions.head]
        self.voice: Ints = gather(speech.source + 1, self.segment)
        narrator = 1 + max(
            speech.speaker.max(initial=0),
            speech.addressee.max(initial=0),
            *(speaker for _, _, speaker in speech.label_ranges),
        )
        narrated = self.segment < 0
        self.speaker: Ints = np.where(narrated, narrator, gather(speech.speaker, self.segment))
        self.addressee: Ints = np.where(
            narrated, narrator + 1, gather(speech.addressee, self.segment)
        )
        first, second = mentions.of_family("I"), mentions.of_family("you")
        party = np.select([first, second], [self.speaker, self.addressee])
        if speech.label_ranges:
            starts, _, speakers = np.array(speech.label_ranges).T
            is_label = mentions.phrases.source == LABEL
            party[is_label] = speakers[np.searchsorted(starts, mentions.start[is_label])]
        self.party: Ints = mentions.in_doc(party)
        """Equal for an "I", a "you" and a transcript label that stand for one participant."""
        self.speaker_mention: Ints = mentions.headed_by(
            gather(speech.speaker_row, self.segment, -1)
        )
        self.addressee_mention: Ints = mentions.headed_by(
            gather(speech.addressee_row, self.segment, -1)
        )
        self.named_by: Ints = np.select(
            [first, second], [self.speaker_mention, self.addressee_mention], -1
        )
        """For an "I" or a "you", the mention outside the speech that names that party, or -1."""
