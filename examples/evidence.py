"""Adds a new kind of evidence: a suggester of pairs, and a scorer with one weight to learn.

In product reviews, "the X200" may take up "the Corvo X200 camera" after any distance. Train with:

python -m spacy train examples/evidence.cfg --code examples/evidence.py --output training/evidence
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import spacy
from thinc.api import Model

from spacy_jointcoref import Gradient, Mentions, Scores


def model_codes(mentions: Mentions) -> list[str]:
    """For each mention, its first word that mixes letters and digits, or ""."""
    words = (
        (t.lower_ for t in span if "d" in t.shape_ and not t.is_digit) for span in mentions.spans
    )
    return [next(own, "") for own in words]


def same_code_pairs(mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
    latest: dict[str, int] = {}
    pairs = []
    for anaphor, code in enumerate(model_codes(mentions)):
        if code and code in latest:
            pairs.append((latest[code], anaphor))
        latest[code] = anaphor
    antecedents, anaphors = np.array(pairs, dtype=int).reshape(-1, 2).T
    return antecedents, anaphors


def forward(model: Model, scores: Scores, is_train: bool) -> tuple[Scores, Callable[..., None]]:
    graph = scores.graph
    codes = np.array(model_codes(graph.mentions), dtype=str)
    same = ((codes[graph.j] == codes[graph.i]) & (codes[graph.i] != "")).astype("f")
    scores.add("same_code", pairs=same * model.get_param("weight"))

    def backprop(gradient: Gradient) -> None:
        model.inc_grad("weight", model.ops.asarray1f([same @ gradient.pairs]))

    return scores, backprop


def init(model: Model, X: Any = None, Y: Any = None) -> None:
    model.set_param("weight", model.ops.alloc1f(1))


@spacy.registry.misc("example.SameCodePairs.v1")
def make_suggester() -> Callable[[Mentions], tuple[np.ndarray, np.ndarray]]:
    return same_code_pairs


@spacy.registry.misc("example.SameCode.v1")
def make_scorer() -> Model:
    return Model("same_code", forward, init=init)
