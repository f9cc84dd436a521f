"""Gives each turn and quotation its speaker and its addressee."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from ...arrays import Floats
from ...text.tokens import Tokens
from ..names.finder import Cast
from .conversation import Step, follow_conversation
from .cues import CueReader, Utterance
from .evidence import Scene
from .finder import Speech
from .participants import N_STRANGERS, NARRATOR, Participant, Participants, PeopleInText
from .segments import INFERRED, TAGGED, UNKNOWN, Segment
from .tags import Narration
from .vocatives import CallReader, narrator_names

_LONGEST_PAUSE = 500
"""Tokens of narration after which a scene is over."""
_LIKELIEST = 5
"""How many of those present at each utterance join its scene."""
_LARGEST_SCENE = 30


@dataclass(slots=True)
class Party:
    """A segment's speaker or addressee."""

    id: int = 0
    """Unique across the batch, or 0 for nobody. Equal ids are believed to be one person."""
    row: int = -1
    """The head of the words nearby that stand for them, or -1."""
    person: int = 0
    """Their number in the cast, or 0."""
    confidence: float = 0.0


@dataclass
class Attribution:
    """Lists have one item a segment."""

    speakers: list[Party]
    addressees: list[Party]
    sources: list[int]
    narrators: dict[int, list[int]] = field(default_factory=dict)
    """For the number of a Doc that is told by an "I", the cast's names for that person."""


def attribute(tokens: Tokens, speech: Speech, cast: Cast) -> Attribution:
    segments = speech.segments
    speakers = [Party(s.speaker, s.label_row, 0, 1.0) for s in segments]
    addressed = (segment.addressed for segment in segments)
    addressees = [Party(s.speaker, s.label_row, 0, 1.0) if s else Party() for s in addressed]
    result = Attribution(speakers, addressees, [segment.source for segment in segments])
    holders = [(-1, whole) for whole in speech.narrations] + list(enumerate(segments))
    holders = [(n, holder) for n, holder in holders if holder.inner and not holder.inner[0].label]
    if holders:
        attributor = _Attributor(tokens, speech, cast, result)
        for number, holder in holders:
            attributor.attribute(holder, number)
    return result


class _Attributor:
    def __init__(self, tokens: Tokens, speech: Speech, cast: Cast, result: Attribution) -> None:
        self.voice, self.result = speech.segment, result
        self.text = PeopleInText(tokens, cast)
        self.narration = Narration(tokens, cast)
        self.call_reader = CallReader(self.text, speech.segment)
        self.places = {segment: place for place, segment in enumerate(speech.segments)}
        labelled = [s.speaker for s in speech.segments] + [r[2] for r in speech.label_ranges]
        self.new_ids = count(max(labelled) + 1)

    def attribute(self, holder: Segment, voice: int) -> None:
        """The quotations directly in a Doc, turn or quotation, whose own words have this voice."""
        text = self.text
        utterances = CueReader(self.narration, holder).utterances()
        calls = [self.call_reader.calls(utterance) for utterance in utterances]
        narrators = narrator_names(text, holder, utterances, calls) if voice < 0 else []
        if narrators:
            self.result.narrators[int(text.tokens.doc[holder.start])] = narrators
        participants = Participants(text, narrators)
        rows = text.rows[slice(*np.searchsorted(text.rows, (holder.start, holder.end)))]
        participants.read_narration(rows[self.voice[rows] == voice].tolist(), utterances)
        for call in calls:
            for row in call.called:
                participants.note_call(row)
        tagged = [participants.tagged(utterance) for utterance in utterances]
        presences = participants.presences(utterances)
        ids: dict[int, int] = {}

        def party(number: int, rows_here: list[int], utterance: Utterance) -> Party:
            member = participants.members[number]
            row = self._row_of(member, rows_here, utterance.start)
            return Party(ids.setdefault(number, next(self.new_ids)), row, member.person)

        for span, numbers in _scenes(utterances, tagged, presences):
            scene = Scene(participants, numbers)
            said = list(zip(utterances[span], calls[span], strict=True))
            shares = np.array(presences[span])[:, numbers] + 1e-4
            steps = [
                Step(u.stays, u.pause, u.is_bare, share / share.sum(), *scene.weigh(u, call))
                for (u, call), share in zip(said, shares, strict=True)
            ]
            exchanges = follow_conversation(steps)
            for stranger in range(N_STRANGERS):
                ids.pop(stranger, None)
                participants.members[stranger].rows = []
            for utterance, (member, *_) in zip(utterances[span], exchanges, strict=True):
                if member < N_STRANGERS:
                    scene.members[member].rows += utterance.tags
            speaking = {exchange.speaker for exchange in exchanges}
            for (utterance, call), exchange in zip(said, exchanges, strict=True):
                listeners = call.called + utterance.listeners
                speaker = party(numbers[exchange.speaker], utterance.tags, utterance)
                addressee = party(numbers[exchange.addressee], listeners, utterance)
                speaker.confidence, addressee.confidence = exchange[2:]
                is_present = addressee.row >= 0 or exchange.addressee in speaking
                is_present &= not utterance.is_reported or bool(listeners)
                is_present &= not utterance.is_to_self
                self._store(utterance, speaker, addressee if is_present else Party())

    def _row_of(self, member: Participant, rows_here: list[int], start: int) -> int:
        """The word in or beside the utterance, or else the last that named the participant."""
        for row in rows_here:
            if self.text.person[row] in (0, member.person) and self.text.tokens.words[row] != "i.":
                return row
        rows = member.rows
        if not rows and member.person:
            uses = self.text.cast.people[member.person].uses
            return uses[max(bisect_left(uses, (start,)) - 1, 0)].end - 1
        return rows[max(bisect_left(rows, start) - 1, 0)] if rows else -1

    def _store(self, utterance: Utterance, speaker: Party, addressee: Party) -> None:
        source = TAGGED if utterance.tags else INFERRED if speaker.row >= 0 else UNKNOWN
        for quotation in utterance.quotations:
            place = self.places[quotation]
            self.result.speakers[place], self.result.addressees[place] = speaker, addressee
            self.result.sources[place] = source


def _scenes(
    utterances: list[Utterance], tagged: list[set[int]], presences: list[Floats]
) -> Iterator[tuple[slice, list[int]]]:
    """Runs of utterances, each with the participants who may speak in it."""
    always = set(range(NARRATOR + 1))
    first, present = 0, set(always)
    for place, (utterance, presence) in enumerate(zip(utterances, presences, strict=True)):
        somebody = np.flatnonzero(presence)
        here = set(somebody[np.argsort(-presence[somebody], kind="stable")[:_LIKELIEST]].tolist())
        here |= tagged[place]
        if place and (utterance.pause > _LONGEST_PAUSE or len(present | here) > _LARGEST_SCENE):
            yield slice(first, place), sorted(present)
            first, present = place, set(always)
        present |= here
    yield slice(first, len(utterances)), sorted(present)
