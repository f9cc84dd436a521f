"""Finds the speech in a batch: given turns, transcript lines and quotations."""

import re
from dataclasses import dataclass

import numpy as np

from ...arrays import Ints
from ...errors import CorefError
from ...text.clusters import SPEAKERS_KEY
from ...text.quotations import find_quotations
from ...text.tokens import Tokens
from ..words.lists import HONORIFICS
from ..words.speech_words import GREETINGS
from .direct_speech import is_speech
from .segments import GIVEN, TRANSCRIPT, Segment

_LONGEST_TAG = 6


@dataclass
class Speech:
    segments: list[Segment]
    """Sorted by start, each before those inside it. A quotation includes its marks, and a
    transcript turn leaves out its label."""
    segment: Ints
    """For each token row, the innermost segment that holds it, or -1 in narration."""
    narrations: list[Segment]
    """Each Doc as a whole, holding the quotations that are in no turn."""
    label_ranges: list[tuple[int, int, int]]
    """The start row, end row and speaker of each transcript label."""


def find_speech(tokens: Tokens) -> Speech:
    segments: list[Segment] = []
    narrations = []
    label_ranges: list[tuple[int, int, int]] = []
    bounds = tokens.doc_starts.tolist()
    speakers: dict[tuple[int, str], int] = {}
    for number, doc in enumerate(tokens.docs):
        quotations = _quotations(tokens, number)
        turns = _given_turns(tokens, number, quotations) if SPEAKERS_KEY in doc.spans else []
        if not turns and tokens.layouts[number].turns:
            turns = _transcript_turns(tokens, number, speakers, label_ranges)
        for turn in turns:
            if not turn.speaker:
                turn.speaker = speakers.setdefault((number, turn.label), len(speakers) + 1)
        if turns and (turns[0].source == GIVEN or not tokens.layouts[number].is_mail):
            _address_turns(turns, tokens.words)
        narrations.append(whole := Segment(bounds[number], bounds[number + 1]))
        _nest(whole, turns, quotations)
        segments += turns
        for holder in (whole, *turns):
            segments += _keep_speech(holder, tokens)
    segments.sort(key=lambda segment: (segment.start, -segment.end))
    innermost = np.full(len(tokens), -1)
    for index, segment in enumerate(segments):
        innermost[segment.start : segment.end] = index
    return Speech(segments, innermost, narrations, sorted(label_ranges))


def _given_turns(tokens: Tokens, number: int, quotations: list[Segment]) -> list[Segment]:
    spans = sorted(tokens.docs[number].spans[SPEAKERS_KEY], key=lambda span: (span.start, span.end))
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        if not span.label_.strip():
            raise CorefError(
                f'The turn {span.text[:40]!r} in doc.spans["{SPEAKERS_KEY}"] has no label. '
                "Name its speaker with Span(doc, start, end, label=...)."
            )
        if following is not None and following.start < span.end:
            raise CorefError(
                f"The turns {span.text[:40]!r} and {following.text[:40]!r} in "
                f'doc.spans["{SPEAKERS_KEY}"] overlap. Give each token at most one speaker.'
            )
    positions = np.array([(span.start, span.end) for span in spans], dtype=np.int64)
    turns = [
        Segment(start, end, GIVEN, span.label_)
        for span, (start, end) in zip(spans, tokens.rows(number, positions).tolist(), strict=True)
        if start < end
    ]
    # A turn that is all of a quotation but its marks takes those in.
    ends = {quotation.start: quotation.end for quotation in quotations}
    edges = {turn.end - 1 for turn in turns} | {turn.start for turn in turns}
    for turn in turns:
        marks = (turn.start - 1, turn.end)
        if ends.get(marks[0]) == turn.end + 1 and edges.isdisjoint(marks):
            turn.start, turn.end = turn.start - 1, turn.end + 1
    return turns


def _transcript_turns(
    tokens: Tokens,
    number: int,
    speakers: dict[tuple[int, str], int],
    label_ranges: list[tuple[int, int, int]],
) -> list[Segment]:
    turns = tokens.layouts[number].turns
    written = [(turn.label_start, turn.label_start + len(turn.label)) for turn in turns]
    labels = tokens.rows_touched(number, written).tolist()
    bodies = tokens.rows_touched(number, [(turn.start, turn.end) for turn in turns]).tolist()
    segments, named = [], dict[str | None, Segment]()
    for turn, (first, last), (start, end) in zip(turns, labels, bodies, strict=True):
        speaker = speakers.setdefault((number, turn.label.lower()), len(speakers) + 1)
        label_ranges.append((first, last, speaker))
        segment = Segment(max(start, last), end, TRANSCRIPT, turn.label, last - 1, speaker)
        segment.addressed, named[turn.label] = named.get(turn.to), segment
        if segment.start < end and turn.start < turn.end:
            segments.append(segment)
    return segments


def _address_turns(turns: list[Segment], words: list[str]) -> None:
    """A turn is for whom it calls by name, or else the last other speaker, or else the next."""
    by_name: dict[str, Segment] = {}
    for turn in turns:
        by_name.setdefault(re.split(r"[ ._]", turn.label.lower())[0], turn)
        by_name.setdefault(turn.label.lower().split()[-1], turn)
    other = next((turn for turn in turns if turn.speaker != turns[0].speaker), None)
    for previous, turn in zip([turns[0], *turns], turns, strict=False):
        if previous.speaker != turn.speaker:
            other = previous
        called = next(filter(None, map(by_name.get, _vocatives(turn, words))), None)
        if called and called.speaker != turn.speaker:
            other = called
        if other:
            turn.addressed = other


def _vocatives(turn: Segment, words: list[str]) -> list[str]:
    """The words in the places of "Omar, ...", "@omar ...", "Thanks Omar, ..." and "..., Omar?"."""
    first = ["", *words[turn.start : min(turn.start + 4, turn.end)], "", "", "", ""]
    last = words[max(turn.start, turn.end - 3) : turn.end]
    found = [word[1:] for word in words[turn.start : turn.end] if word[0] == "@"]
    found += [
        word
        for before, word, after in zip(first[:3], first[1:], first[2:], strict=False)
        if (not before or before in GREETINGS) and after in (",", ":", "!", ".", "?")
    ]
    found += last[1:2] if last[0] == "," else []
    return [word for word in found if word not in HONORIFICS]


def _quotations(tokens: Tokens, number: int) -> list[Segment]:
    found = find_quotations(tokens.texts[number], tokens.layouts[number])
    rows = tokens.rows_touched(number, [(q.start, q.end) for q in found]).tolist() if found else []
    return [
        Segment(start, end, is_quotation=True, is_closed=quotation.is_closed)
        for quotation, (start, end) in zip(found, rows, strict=True)
    ]


def _nest(whole: Segment, turns: list[Segment], quotations: list[Segment]) -> None:
    """Files each quotation under what holds it, and cuts it where that ends or a turn begins."""
    holders = [whole]
    for segment in sorted(turns + quotations, key=lambda segment: segment.start):
        if segment.label:
            for holder in holders[1:]:
                holder.end = min(holder.end, segment.start)
            holders = [whole, segment]
            continue
        # One token can hold the end of a quotation and the start of the next.
        while len(holders) > 1 and holders[-1].end <= segment.start + (not holders[-1].label):
            segment.start = max(segment.start, holders.pop().end)
        segment.end = min(segment.end, holders[-1].end)
        if segment.start < segment.end:
            holders[-1].inner.append(segment)
            holders.append(segment)


def _keep_speech(holder: Segment, tokens: Tokens) -> list[Segment]:
    """Drops the quotations that are not speech, and gives the rest at every depth."""
    waiting, holder.inner = holder.inner[::-1], []
    while waiting:
        quotation = waiting.pop()
        if quotation.start < quotation.end and is_speech(quotation, holder, tokens):
            holder.inner.append(quotation)
        else:
            waiting += quotation.inner[::-1]
    if _is_quoted_turn(holder, tokens.words):
        for quotation in holder.inner:
            quotation.source, quotation.label = holder.source, holder.label
            quotation.label_row, quotation.speaker = holder.label_row, holder.speaker
            quotation.addressed = holder.addressed
    return [found for inner in holder.inner for found in (inner, *_keep_speech(inner, tokens))]


def _is_quoted_turn(turn: Segment, words: list[str]) -> bool:
    """Whether the marks in a turn set off its speaker's own words, and not another's."""
    if turn.is_quotation or not (turn.label and turn.inner) or turn.inner[0].start > turn.start:
        return False
    # A given turn may take in a short tag as well.
    edges = zip(turn.inner, [*(inner.start for inner in turn.inner[1:]), turn.end], strict=True)
    outside = sum(word.isalnum() for inner, end in edges for word in words[inner.end : end])
    return outside <= _LONGEST_TAG * (turn.source == GIVEN)
