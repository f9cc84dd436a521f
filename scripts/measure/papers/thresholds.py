"""Tunes the score above which a pair is linked, so that no system wins by calibration alone."""

from collections.abc import Callable, Sequence
from typing import Any

from spacy.language import Language
from spacy.training import Example

from spacy_jointcoref.papers.maxent import shift_pair_scores

from .experiment import PIPE, measure

_STEP = 0.2
_MOST_STEPS = 20
_MOST_DOCUMENTS = 60


def tune_threshold(nlp: Language, train: Sequence[Example]) -> float:
    """The best threshold on the training documents. It is left in the model's bias."""
    resolver: Any = nlp.get_pipe(PIPE)
    model, sample = resolver.model, train[:: -(-len(train) // _MOST_DOCUMENTS)]
    current = 0.0

    def set_threshold(threshold: float) -> None:
        nonlocal current
        shift_pair_scores(model, current - threshold)
        current = threshold

    def conll_at(steps: int) -> float:
        set_threshold(steps * _STEP)
        return measure(nlp, sample, 0).conll

    best = climb(conll_at) * _STEP
    set_threshold(best)
    return best


def climb(height_at: Callable[[int], float]) -> int:
    """The nearest peak to 0. It walks on over level ground, of which a small corpus has much."""
    best, height = 0, height_at(0)
    for direction in (-1, 1):
        for steps in range(direction, direction * _MOST_STEPS, direction):
            if (reached := height_at(steps)) < height:
                break
            if reached > height:
                best, height = steps, reached
        if best:
            break
    return best
