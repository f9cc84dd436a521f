"""Checks the resolver's settings, so that a mistake fails when the component is added."""

from ..errors import CorefError
from ..model.weight_names import ACCURATE, WEIGHTS
from ..text.clusters import CANNOT_LINK_PREFIX, MUST_LINK_PREFIX


def check_prefix(prefix: str) -> str:
    if not prefix.strip() or prefix.startswith((MUST_LINK_PREFIX, CANNOT_LINK_PREFIX)):
        raise CorefError(
            f"The prefix {prefix!r} is empty or is kept for the user's links. "
            'Use another, such as "coref_clusters".'
        )
    return prefix


def check_confidence(min_confidence: float | None) -> float | None:
    if min_confidence is None:
        return None
    if not 0 <= min_confidence <= 1:
        raise CorefError(f"min_confidence is {min_confidence}. Give a number from 0 to 1.")
    return float(min_confidence)


def check_weights(weights: str, encoder: str | None, threads: int) -> str:
    if weights not in WEIGHTS:
        raise CorefError(f"There are no weights {weights!r}. Choose from {', '.join(WEIGHTS)}.")
    if encoder and weights != ACCURATE:
        raise CorefError('Only the accurate model reads an `encoder`. Set weights to "accurate".')
    if threads < 1:
        raise CorefError(f"threads is {threads}. Give a number from 1.")
    return weights
