"""The speakers' turns that a JSON record lists."""

from collections.abc import Iterable
from typing import Any

from ..files.records import Record

TURN_LISTS = ("turns", "messages", "utterances", "dialogue", "conversation")
_SPEAKER_FIELDS = ("speaker", "name", "role")
_TEXT_FIELDS = ("text", "content", "utterance")

Turn = tuple[int, int, str]
"""Offsets into the text, and the speaker."""


def listed_turns(record: Record) -> list[Any] | None:
    return next((record[name] for name in TURN_LISTS if isinstance(record.get(name), list)), None)


def read_turn(turn: Any) -> tuple[str, str] | None:
    """The speaker and what is said, or None for something that is no turn."""
    if isinstance(turn, dict):
        turn = [
            next((turn[name] for name in names if turn.get(name) is not None), None)
            for names in (_SPEAKER_FIELDS, _TEXT_FIELDS)
        ]
    match turn:
        case [str() | int() | None as speaker, str() as said]:
            return "" if speaker is None else str(speaker).strip(), said
    return None


def locate_turns(text: str, turns: Iterable[tuple[str, str]]) -> list[Turn] | None:
    """None if the text lacks one of them."""
    spans, end = [], 0
    for speaker, said in turns:
        if (start := text.find(said, end)) < 0:
            return None
        end = start + len(said)
        if speaker and said.strip():
            spans.append((start, end, speaker))
    return spans
