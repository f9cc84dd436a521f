"""English coreference resolution for spaCy: `nlp.add_pipe("joint_coref")`."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import ConstraintError, CorefError, FormatError, ModelError, SolverError

if TYPE_CHECKING:
    from .decoders.problem import Problem, Solution
    from .entities.entity import find_entities
    from .entities.resolved import resolve_text
    from .features.registry import mention_feature, pair_feature
    from .mentions.filters import mention_filter
    from .render.html import render_html

__version__ = "0.1.0"
__all__ = [
    "ConstraintError",
    "CorefError",
    "FormatError",
    "ModelError",
    "Problem",
    "Solution",
    "SolverError",
    "find_entities",
    "mention_feature",
    "mention_filter",
    "pair_feature",
    "render_html",
    "resolve_text",
]

# Every spaCy process imports this package, so its names load on first use.
_HOMES = {
    "Problem": "decoders.problem",
    "Solution": "decoders.problem",
    "mention_feature": "features.registry",
    "pair_feature": "features.registry",
    "mention_filter": "mentions.filters",
    "find_entities": "entities.entity",
    "render_html": "render.html",
    "resolve_text": "entities.resolved",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


# For a program that reads a DocBin. Only if spaCy is loaded, so that the command starts quickly.
if "spacy.tokens.doc" in sys.modules:
    import_module(".pipeline.extensions", __name__)
