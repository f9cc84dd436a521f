"""Follows who has the floor through a run of quotations.

Each quotation keeps the speaker, hands over to the listener, or brings in a third party. A small
beam weighs these against tags, actions and vocatives, so a late tag corrects earlier guesses.
"""

from dataclasses import dataclass
from typing import NamedTuple

_BEAM = 3
# Log odds, tuned on LitBank's training documents.
_IMPOSSIBLE = -20.0
_TAG_FITS = 2.8
_ACTOR_FITS = 2.0
_VOCATIVE_FITS = 1.0
_THIRD_PARTY_SPEAKS = -2.5
_THIRD_PARTY_ACTS = -0.5
_TALKS_TO_SELF = -4.0


class Party(NamedTuple):
    """What is known of someone in a conversation."""

    key: int
    """Stays the same while more is learnt."""
    row: int = -1
    name: tuple[str, ...] = ()
    noun: tuple[str, ...] = ()
    """A description, such as "old man"."""
    person: str = ""
    """he, she, i, we, you or they."""


@dataclass(slots=True)
class Cues:
    """The evidence around one quotation."""

    stays: float
    """The log odds that the speaker is that of the quotation before."""
    begins: bool
    """It opens a new conversation."""
    tagged: Party | None
    actor: Party | None
    addressed: Party | None


class _Path(NamedTuple):
    score: float
    speaker: Party
    listener: Party
    before: "_Path | None"


def follow_conversation(quotations: list[Cues]) -> list[tuple[Party, Party]]:
    """The speaker and listener of each quotation."""
    beam = [_Path(0.0, Party(0), Party(0), None)]
    for number, cues in enumerate(quotations):
        stranger = Party(-2 * number - 1)
        if cues.begins:
            paths = [_step(beam[0], cues, stranger, Party(-2 * number - 2), 0.0)]
        else:
            paths = [path for before in beam for path in _choices(before, cues, stranger)]
            paths.sort(key=lambda path: -path.score)
        beam = [path for path in paths[:_BEAM] if path.score > paths[0].score - 4]
    exchanges = []
    path = beam[0]
    while path.before is not None:
        exchanges.append((path.speaker, path.listener))
        path = path.before
    return exchanges[::-1]


def _choices(before: _Path, cues: Cues, stranger: Party) -> list[_Path]:
    paths = [
        _step(before, cues, before.speaker, before.listener, cues.stays),
        _step(before, cues, before.listener, before.speaker, 0.0),
    ]
    if cues.tagged or (cues.actor and _is_person(cues.actor)):
        odds = _THIRD_PARTY_SPEAKS if cues.tagged else _THIRD_PARTY_ACTS
        paths.append(_step(before, cues, stranger, before.speaker, odds))
    return paths


def _step(before: _Path, cues: Cues, speaker: Party, listener: Party, score: float) -> _Path:
    if cues.tagged:
        fit = _likeness(cues.tagged, speaker)
        score += _IMPOSSIBLE if fit <= -1 else fit * _TAG_FITS
        if _is_named_alike(cues.tagged, listener):
            score += _TALKS_TO_SELF
        speaker = _learn(speaker, cues.tagged)
    elif cues.actor:
        fit = _likeness(cues.actor, speaker)
        score += fit * _ACTOR_FITS
        if fit > 0 or (
            fit == 0 and _is_person(cues.actor) and _likeness(cues.actor, listener) <= 0
        ):
            speaker = _learn(speaker, cues.actor)
    if cues.addressed:
        fit = _likeness(cues.addressed, listener)
        score += _VOCATIVE_FITS * (fit if fit > 0 else fit / 3)
        if _is_named_alike(cues.addressed, speaker):
            score += _TALKS_TO_SELF
        listener = _learn(listener, cues.addressed) if fit > -1 else cues.addressed
    return _Path(before.score + score, speaker, listener, before)


def _is_person(party: Party) -> bool:
    return bool(party.name or party.person)


def _is_named_alike(one: Party, other: Party) -> bool:
    return bool(one.name and other.name) and _likeness(one, other) == 1


def _likeness(new: Party, known: Party) -> float:
    """From -1, surely two people, to 1, surely one."""
    if new.person and known.person and new.person != known.person:
        return -1
    if new.name and known.name:
        return 1 if new.name[-1] in known.name or known.name[-1] in new.name else -1
    if new.noun and known.noun and new.noun[-1] == known.noun[-1]:
        return 1 if set(new.noun) <= set(known.noun) or set(known.noun) <= set(new.noun) else -1
    if new.person and new.person == known.person:
        return 1 if new.person == "i" else 0.5
    if known.row < 0:
        return 0
    if "i" in (new.person, known.person):
        return -0.6
    if new.noun and known.noun:
        return -0.6
    return -0.4 if new.name or new.noun else 0


def _learn(known: Party, new: Party) -> Party:
    name = max(new.name, known.name, key=len)
    return Party(known.key, new.row, name, new.noun or known.noun, new.person or known.person)
