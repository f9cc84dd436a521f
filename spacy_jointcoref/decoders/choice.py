"""The decoder that a setting names."""

from typing import Any

from ..errors import CorefError
from .best_first import BestFirst
from .constrained import Constrained
from .ilp import Ilp
from .problem import Decoder

_DECODERS: dict[str, Any] = {"best_first": BestFirst, "constrained": Constrained, "ilp": Ilp}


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
