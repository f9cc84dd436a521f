"""Every step of resolving a batch, kept for those who write or explain the result."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from spacy.tokens import Span

from ..arrays import Bools, Floats, Ints
from ..decoders.problem import Solution
from ..english.mentions.finder import span_rows
from ..english.mentions.phrases import Phrases
from ..model.features.space import Graph
from ..model.scores import Scores
from .gathering import BatchConstraints


@dataclass
class Analysis:
    """Mention numbers run over the whole batch."""

    scores: Scores
    constraints: BatchConstraints
    solutions: list[Solution]
    labels: Ints
    """The first mention of each mention's cluster."""
    antecedents: Ints
    confidences: Floats
    types: Ints
    """The type of each mention's entity."""
    withdrawn: Bools
    """The mentions that gave way to another boundary for the same head."""
    extents: Phrases
    """The mentions' boundaries as the user sees them, which a scorer may have corrected."""
    is_foreign: Bools
    """For each Doc, whether it is in another language."""

    @property
    def graph(self) -> Graph:
        return self.scores.graph

    @cached_property
    def spans(self) -> list[Span]:
        return self.graph.mentions.spans_of(self.extents)

    def find(self, span: Span) -> int:
        """The number of the first Doc's mention with this span, as shown or as found; or -1."""
        start, end = span_rows(self.graph.mentions.tokens, 0, [span])
        shown = np.flatnonzero((self.extents.start == start) & (self.extents.end == end))
        return int(shown[0]) if len(shown) else self.graph.mentions.find(0, span)
