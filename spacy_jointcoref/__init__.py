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
    from .english.mentions.filters import mention_filter
    from .english.mentions.table import Mentions
    from .model.features.registry import mention_feature, pair_feature
    from .model.scores import Gradient, Scores
    from .pipeline.resolver import Resolver
    from .render.html import render_html
    from .resolving.explanation import Candidate, Explanation
    from .results.chunks import Chunk, resolve_chunks
    from .results.entity import Entity, find_entities
    from .results.quotations import Quotation
    from .results.resolved import Edit, ResolvedText, resolve_text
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
    "Chunk": "results.chunks",
    "Edit": "results.resolved",
    "Entity": "results.entity",
    "Explanation": "resolving.explanation",
    "Gradient": "model.scores",
    "Mentions": "english.mentions.table",
    "Problem": "decoders.problem",
    "Quotation": "results.quotations",
    "ResolvedText": "results.resolved",
    "Resolver": "pipeline.resolver",
    "Scores": "model.scores",
    "Solution": "decoders.problem",
    "find_entities": "results.entity",
    "mention_feature": "model.features.registry",
    "mention_filter": "english.mentions.filters",
    "pair_feature": "model.features.registry",
    "parse_and_resolve": "text.long_texts",
    "render_html": "render.html",
    "resolve_chunks": "results.chunks",
    "resolve_text": "results.resolved",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


# For a program that reads a DocBin. Only if spaCy is loaded, so that the command starts quickly.
if "spacy.tokens.doc" in sys.modules:
    import_module(".pipeline.extensions", __name__)
