"""Packs a Doc's explanations for explanations.js, which unpacks them on the first click."""

import math
import zlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count, islice
from typing import Any

from spacy.tokens import Span

from .key import Extent
from .page import compact_json

_CANDIDATES_SHOWN = 4
_FEATURES_KEPT = 16
"""A link has over a hundred, most of them tiny."""


def pack_explanations(explanations: Iterable[Any]) -> str:
    """Compressed JSON, in which each feature's name stands once and values are hundredths."""
    feature_numbers: dict[str, int] = defaultdict(count().__next__)
    by_mention = {}
    for explanation in explanations:
        chosen = extent_of(explanation.antecedent)
        # A constraint can make the resolver pass over many better candidates.
        candidates = [
            {
                "at": extent_of(candidate.span),
                "chosen": extent_of(candidate.span) == chosen,
                "score": _hundredths(candidate.score),
                "constraint": candidate.constraint,
                **_largest_features(candidate.contributions, feature_numbers),
            }
            for rank, candidate in enumerate(explanation.candidates)
            if rank < _CANDIDATES_SHOWN or extent_of(candidate.span) == chosen
        ]
        mention = explanation.mention
        by_mention[f"{mention.start_char},{mention.end_char}"] = {
            "candidates": candidates,
            "constraint": explanation.constraint,
        }
    unpacked = compact_json({"features": list(feature_numbers), "mentions": by_mention})
    return b64encode(zlib.compress(unpacked.encode())).decode()


def extent_of(span: Span | None) -> Extent | None:
    return None if span is None else (span.start_char, span.end_char)


def _largest_features(
    contributions: Mapping[str, float], feature_numbers: dict[str, int]
) -> dict[str, Any]:
    largest = list(islice(contributions.items(), _FEATURES_KEPT))
    return {
        "features": [feature_numbers[name] for name, _ in largest],
        "values": [_hundredths(value) for _, value in largest],
        "smaller": len(contributions) - len(largest),
    }


def _hundredths(value: float) -> int | None:
    """JSON has no infinity."""
    return round(100 * float(value)) if math.isfinite(value) else None
