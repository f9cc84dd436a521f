"""What the scorers fill in: each pair's and each root's score, as a sum of named terms."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Floats, Ints
from ..errors import CorefError
from .features.space import Graph

Contributions = dict[str, float]


class Terms(Protocol):
    """Splits a scorer's part of some scores by name."""

    def of_pairs(self, pairs: Ints) -> list[Contributions]: ...

    def of_roots(self, mentions: Ints) -> list[Contributions]: ...


class Member(NamedTuple):
    """The scores with one network of an ensemble alone, or the gradient of a loss by them."""

    pairs: Floats
    roots: Floats
    first_pass: Floats
    """The pairs' scores before entities are seen."""


@dataclass
class Gradient:
    """Of the loss, by each pair's and each root's score."""

    pairs: Floats
    roots: Floats
    members: Sequence[Member] = ()

    @classmethod
    def of(cls, members: Sequence[Member]) -> "Gradient":
        pairs, roots, first_pass = (np.sum(own, axis=0) for own in zip(*members, strict=True))
        return cls(pairs + first_pass, roots, members)


@dataclass
class Scores:
    graph: Graph
    pairs: Floats
    roots: Floats
    """For each mention, the score of starting a new entity."""
    terms: list[Terms] = field(default_factory=list)
    deviations: Sequence[Member] = ()
    """In training, how each network alone differs from the sum. Each gets its own loss."""
    corrections: Floats | None = None
    """The part of `pairs` that helps to decode, and is left out of the probabilities."""
    boundaries: tuple[Ints, Ints] | None = None
    """The start and end rows of the mentions, from a scorer that knows better than the finder."""

    @classmethod
    def zeros(cls, graph: Graph) -> "Scores":
        pairs, roots = (np.zeros(len(x), np.float32) for x in (graph.i, graph.mentions))
        return cls(graph, pairs, roots)

    @property
    def gains(self) -> Floats:
        """How far each pair outscores its anaphor's root."""
        return self.pairs - self.roots[self.graph.i]

    @property
    def members(self) -> list[Member]:
        total = Member(self.pairs, self.roots, self.pairs)
        return [Member(*map(np.add, total, own)) for own in self.deviations] or [total]

    def add(self, name: str, *, pairs: Floats | None = None, roots: Floats | None = None) -> None:
        """Adds a term, with one value for each pair, or for each mention's root."""
        for total, values in ((self.pairs, pairs), (self.roots, roots)):
            if values is not None:
                if np.shape(values) != total.shape:
                    raise CorefError(
                        f"The term {name!r} has the shape {np.shape(values)}, and needs "
                        f"{total.shape}: one value a pair, or a mention. Correct its scorer."
                    )
                total += values
        self.terms.append(_Term(name, pairs, roots))


class _Term(NamedTuple):
    name: str
    pairs: Floats | None
    roots: Floats | None

    def of_pairs(self, pairs: Ints) -> list[Contributions]:
        return self._named(self.pairs, pairs)

    def of_roots(self, mentions: Ints) -> list[Contributions]:
        return self._named(self.roots, mentions)

    def _named(self, values: Floats | None, which: Ints) -> list[Contributions]:
        own = np.zeros(len(which)) if values is None else np.asarray(values, float)[which]
        return [{self.name: value} if value else {} for value in own.tolist()]
