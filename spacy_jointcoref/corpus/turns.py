"""The speakers' turns that a JSON record lists."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..files.records import Record

TURN_LISTS = ("turns", "messages", "utterances", "dialogue", "conversation")
MACHINE_ROLES = ("system", "developer", "tool", "function")
_SPEAKER_FIELDS = ("speaker", "name", "role")
_TEXT_FIELDS = ("text", "content", "utterance")
_BETWEEN = "\n\n"
"""A blank line ends a sentence, even where the speaker left out the full stop."""

Turn = tuple[int, int, str]
"""Offsets into the text, and the speaker."""


def listed_turns(record: Record) -> list[Any] | None:
    return next((record[name] for name in TURN_LISTS if isinstance(record.get(name), list)), None)


def read_turn(turn: Any) -> tuple[str, str] | None:
    """The speaker and what is said, or None for something that is no turn."""
    if isinstance(turn, dict):
        speaker, said = (
            next((turn[name] for name in names if turn.get(name) is not None), None)
            for names in (_SPEAKER_FIELDS, _TEXT_FIELDS)
        )
        turn = [speaker, text_of(said) if "role" in turn else said]
    match turn:
        case [str() | int() | None as speaker, str() as said]:
            return "" if speaker is None else str(speaker).strip(), said
    return None


def field_of(item: Any, name: str) -> Any:
    """The clients of chat APIs give objects, where their users write dicts."""
    return item.get(name) if isinstance(item, Mapping) else getattr(item, name, None)


def text_of(content: Any) -> str | None:
    """Of a chat message's content, without its images and calls. None for any other value."""
    if isinstance(content, list | tuple):
        parts = (part if isinstance(part, str) else field_of(part, "text") for part in content)
        return _BETWEEN.join(part for part in parts if isinstance(part, str))
    return content or "" if isinstance(content, str | None) else None


def join_turns(turns: list[tuple[str, str]]) -> tuple[str, list[Turn]]:
    text = _BETWEEN.join(said for _, said in turns)
    return text, locate_turns(text, turns) or []


def locate_turns(text: str, turns: Iterable[tuple[str, str]]) -> list[Turn] | None:
    """None if the text lacks one of them."""
    spans, end = [], 0
    for speaker, said in turns:
        if (start := text.find(said, end)) < 0:
            return None
        end = start + len(said)
        spans.append((start, end, speaker))
    return spans
