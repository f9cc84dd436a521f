"""Adds a filter, a feature and a decoder. Train with them:

python -m spacy train examples/extension.cfg --code examples/extension.py --output training/extended
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Span

from spacy_jointcoref import Problem, Solution, mention_filter, pair_feature


@mention_filter("weekdays")
def is_weekday(phrase: Span) -> bool:
    return phrase.text in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")


@pair_feature()
def same_length(mentions: Any, j: np.ndarray, i: np.ndarray) -> np.ndarray:
    lengths = mentions.end - mentions.start
    return lengths[j] == lengths[i]


@dataclass
class ClosestFirst:
    """Links each mention to the nearest antecedent that beats the root by a margin."""

    margin: float
    honours_constraints = False

    def __call__(self, problem: Problem) -> Solution:
        labels = np.arange(problem.n_mentions)
        good = problem.gains > self.margin
        # Pairs come in text order, so the nearest antecedent is the last to be written.
        for j, i in zip(problem.antecedents[good], problem.anaphors[good], strict=True):
            labels[i] = labels[j]
        return Solution(labels=labels)


@spacy.registry.misc("example.ClosestFirst.v1")
def make_closest_first(margin: float = 0.0) -> ClosestFirst:
    return ClosestFirst(margin)
