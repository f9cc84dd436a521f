"""What a decoder takes and returns. Both objects may gain fields, so build them by keyword."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

import numpy as np

from ..arrays import Floats, Ints

EVERY_KIND = ("must_links", "cannot_links", "agreement")


def _no_links() -> Ints:
    return np.empty((0, 2), dtype=np.int64)


@dataclass(frozen=True, kw_only=True)
class Constraints:
    """Hard rules over mention numbers. A decoder never receives rules that conflict."""

    must_links: Ints = field(default_factory=_no_links)
    """Rows of (earlier, later) that share a cluster. They need not be candidate pairs."""
    cannot_links: Ints = field(default_factory=_no_links)
    """Rows of (earlier, later) that no chain of links may join."""
    agreement: tuple[Ints, ...] = ()
    """One array an attribute, with a code for each mention and 0 for unknown.

    A cluster holds at most one code other than 0 of each attribute.
    """

    def only(self, kinds: Collection[str]) -> "Constraints":
        return Constraints(**{kind: getattr(self, kind) for kind in kinds})


@dataclass(frozen=True, kw_only=True)
class Problem:
    """One document's scored graph. Mentions are numbered from 0 in text order."""

    antecedents: Ints
    anaphors: Ints
    """With `antecedents`, the distinct candidate pairs, sorted by anaphor and then antecedent."""
    scores: Floats
    root_scores: Floats
    """The score of starting a new entity. Minus infinity forces a link, but the ILP refuses it."""
    constraints: Constraints = field(default_factory=Constraints)

    @property
    def n_mentions(self) -> int:
        return len(self.root_scores)

    @property
    def gains(self) -> Floats:
        """How far each pair outscores its anaphor's root. A link is worth making above 0."""
        return self.scores - self.root_scores[self.anaphors]


@dataclass(frozen=True, kw_only=True)
class Solution:
    """What a decoder returns. It may gain fields, so build it by keyword."""

    labels: Ints
    """The partition: mentions with equal labels corefer."""
    antecedents: Ints | None = None
    """Each mention's antecedent, or -1, from a decoder that builds a tree."""
    optimal: bool | None = None
    """Whether the whole result was proved optimal, from a decoder that proves it."""
    gap: float | None = None
    """The relative distance to the best bound."""
    pieces: int = 1
    """How many pieces a long document was solved in."""
    optimal_pieces: int | None = None


@runtime_checkable
class Decoder(Protocol):
    honours_constraints: bool
    """Whether every constraint holds through every chain of links, as the user's own must."""

    def __call__(self, problem: Problem) -> Solution: ...


def kinds_kept(decoder: Decoder) -> Collection[str]:
    """The constraints that it is given. One that keeps only some lists them in `keeps`."""
    return EVERY_KIND if decoder.honours_constraints else getattr(decoder, "keeps", ())
