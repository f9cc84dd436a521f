"""Checks the resolver's settings, so that a mistake fails when the component is added."""

from typing import Any

from ..clusters import CANNOT_LINK_PREFIX, MUST_LINK_PREFIX
from ..decoders.problem import Decoder
from ..errors import CorefError
from .registered import make_best_first, make_constrained, make_ilp

_DECODERS = {"best_first": make_best_first, "constrained": make_constrained, "ilp": make_ilp}


def decoder_from(setting: Any) -> Decoder:
    if isinstance(setting, str) and setting in _DECODERS:
        return _DECODERS[setting]()
    if isinstance(setting, Decoder):
        return setting
    raise CorefError(
        f"{setting!r} is not a decoder. Choose {', '.join(map(repr, _DECODERS))}, or a block that "
        'names a registered function, such as {"@misc": "spacy_jointcoref.Ilp.v1"}. Your own '
        "decoder must be callable and have an attribute `honours_constraints`."
    )


def check_prefix(prefix: str) -> str:
    if not prefix.strip() or prefix.startswith((MUST_LINK_PREFIX, CANNOT_LINK_PREFIX)):
        raise CorefError(
            f"The prefix {prefix!r} is empty or is kept for the user's links. "
            'Use another, such as "coref_clusters".'
        )
    return prefix


def check_confidence(min_confidence: float) -> float:
    if not 0 <= min_confidence <= 1:
        raise CorefError(f"min_confidence is {min_confidence}. Give a number from 0 to 1.")
    return float(min_confidence)
