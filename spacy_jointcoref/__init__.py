"""English coreference resolution for spaCy: `nlp.add_pipe("joint_coref")`."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import (
    ConstraintError,
    CorefError,
    FormatError,
    ModelError,
    NotEnglishWarning,
    SolverError,
)

if TYPE_CHECKING:
    from .decoders.problem import Problem, Solution
    from .entities.chunks import Chunk, resolve_chunks
    from .entities.entity import Entity, find_entities
    from .entities.quotations import Quotation
    from .entities.resolved import Edit, ResolvedText, resolve_text
    from .features.registry import mention_feature, pair_feature
    from .mentions.filters import mention_filter
    from .mentions.table import Mentions
    from .models.scores import Gradient, Scores
    from .pipeline.resolver import Resolver
    from .render.html import render_html
    from .resolving.explanation import Candidate, Explanation
    from .text.long_texts import parse_and_resolve

__version__ = "0.2.0"
__all__ = [
    "Candidate",
    "Chunk",
    "ConstraintError",
    "CorefError",
    "Edit",
    "Entity",
    "Explanation",
    "FormatError",
    "Gradient",
    "Mentions",
    "ModelError",
    "NotEnglishWarning",
    "Problem",
    "Quotation",
    "ResolvedText",
    "Resolver",
    "Scores",
    "Solution",
    "SolverError",
    "find_entities",
    "mention_feature",
    "mention_filter",
    "pair_feature",
    "parse_and_resolve",
    "render_html",
    "resolve_chunks",
    "resolve_text",
]

# Every spaCy process imports this package, so its names load on first use.
_HOMES = {
    "Candidate": "resolving.explanation",
    "Chunk": "entities.chunks",
    "Edit": "entities.resolved",
    "Entity": "entities.entity",
    "Explanation": "resolving.explanation",
    "Gradient": "models.scores",
    "Mentions": "mentions.table",
    "Problem": "decoders.problem",
    "Quotation": "entities.quotations",
    "ResolvedText": "entities.resolved",
    "Resolver": "pipeline.resolver",
    "Scores": "models.scores",
    "Solution": "decoders.problem",
    "find_entities": "entities.entity",
    "mention_feature": "features.registry",
    "mention_filter": "mentions.filters",
    "pair_feature": "features.registry",
    "parse_and_resolve": "text.long_texts",
    "render_html": "render.html",
    "resolve_chunks": "entities.chunks",
    "resolve_text": "entities.resolved",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


# For a program that reads a DocBin. Only if spaCy is loaded, so that the command starts quickly.
if "spacy.tokens.doc" in sys.modules:
    import_module(".pipeline.extensions", __name__)
