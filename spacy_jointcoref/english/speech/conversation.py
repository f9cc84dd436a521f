"""Follows who has the floor through a conversation, as a hidden Markov model.

A state is a speaker and an addressee. From one utterance to the next the speaker goes on, the
addressee replies, a third person breaks in, or a new exchange begins. Evidence flows both ways,
so a late tag corrects the turns before it.
"""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats

_BREAKS_IN = 0.35
"""The share of changes of speaker at which anyone present may speak, and not just the addressee."""
_TURNS_AWAY = 0.2
"""How often a speaker addresses someone other than the expected person."""
_WITHOUT_CUES = 0.1
"""Both are this much rarer at a bare quotation, as a writer says so when the pattern breaks."""
_ATTENTION_SPAN = 200
"""Tokens of narration over which an exchange is forgotten."""


class Step(NamedTuple):
    """One utterance. Each array has a value for each participant."""

    stays: float
    pause: int
    is_bare: bool
    presence: Floats
    """Sums to 1."""
    as_speaker: Floats
    as_addressee: Floats


class Exchange(NamedTuple):
    speaker: int
    addressee: int
    speaker_probability: float
    addressee_probability: float


def follow_conversation(steps: list[Step]) -> list[Exchange]:
    size = len(steps[0].presence)
    apart = 1.0 - np.eye(size)
    evidence = [np.outer(step.as_speaker, step.as_addressee) * apart for step in steps]
    future = [apart]
    for step, fit in zip(steps[:0:-1], evidence[:0:-1], strict=True):
        future.append(_normalised(_backward(future[-1] * fit, step)))
    exchanges = []
    belief = chosen = np.zeros((size, size))
    for step, fit, ahead in zip(steps, evidence, reversed(future), strict=True):
        belief = _normalised(_forward(belief, step) * fit)
        posterior = _normalised(belief * ahead)
        # Where two choices are as good, as among strangers, the last choice breaks the tie.
        scores = posterior + 0.3 * _normalised(_forward(chosen, step) * fit * ahead)
        speaker = int(scores.sum(axis=1).argmax())
        addressee = int(scores[speaker].argmax())
        chosen = np.zeros((size, size))
        chosen[speaker, addressee] = 1.0
        sureness = float(posterior[speaker].sum()), float(posterior[:, addressee].sum())
        exchanges.append(Exchange(speaker, addressee, *sureness))
    return exchanges


def _moves(step: Step) -> tuple[float, float, float, float, float]:
    """The probabilities of going on, replying, breaking in, beginning anew and turning away."""
    rarity = _WITHOUT_CUES if step.is_bare else 1.0
    remembered = (1 - 0.005 * rarity) * math.exp(-step.pause / _ATTENTION_SPAN)
    goes_on, changes = remembered * step.stays, remembered * (1 - step.stays)
    breaks_in = changes * _BREAKS_IN * rarity
    return goes_on, changes - breaks_in, breaks_in, 1 - remembered, _TURNS_AWAY * rarity


def _forward(belief: Floats, step: Step) -> Floats:
    goes_on, replies, breaks_in, begins, turns = _moves(step)
    spoke, listened, anyone = belief.sum(axis=1), belief.sum(axis=0), step.presence
    expected = (1 - turns) * (goes_on * belief + replies * belief.T)
    turns_away = turns * (goes_on * spoke + replies * listened) + begins * anyone
    broken_in_on = breaks_in * (0.7 * spoke + 0.3 * listened)
    return expected + turns_away[:, None] * anyone + anyone[:, None] * broken_in_on


def _backward(ahead: Floats, step: Step) -> Floats:
    """The transpose of `_forward`."""
    goes_on, replies, breaks_in, begins, turns = _moves(step)
    speaks, is_addressed = ahead @ step.presence, step.presence @ ahead
    expected = (1 - turns) * (goes_on * ahead + replies * ahead.T)
    spoke = turns * goes_on * speaks + 0.7 * breaks_in * is_addressed
    listened = turns * replies * speaks + 0.3 * breaks_in * is_addressed
    return expected + spoke[:, None] + (listened + begins * (step.presence @ speaks))


def _normalised(values: Floats) -> Floats:
    return values / values.sum()
