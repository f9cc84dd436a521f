"""The decoder that a setting names."""

from typing import Any

from spacy.util import registry

from ..errors import CorefError
from .problem import Decoder

_DECODERS = {"best_first": "BestFirst.v1", "constrained": "Constrained.v1", "ilp": "Ilp.v1"}


def decoder_from(setting: Any) -> Decoder:
    if isinstance(setting, str) and setting in _DECODERS:
        return registry.get("misc", f"spacy_jointcoref.{_DECODERS[setting]}")()
    if isinstance(setting, Decoder):
        return setting
    raise CorefError(
        f"{setting!r} is not a decoder. Choose {', '.join(map(repr, _DECODERS))}, or a block that "
        'names a registered function, such as {"@misc": "spacy_jointcoref.Ilp.v1"}. Your own '
        "decoder must be callable and have an attribute `honours_constraints`."
    )
