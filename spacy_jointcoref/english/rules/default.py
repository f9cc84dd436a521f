"""The default rules, after Lassalle and Denis (2015), "Constraints"."""

from . import (
    of_definitions,
    of_grammar,
    of_people,
    of_speakers,
    of_things,
    strict,  # noqa: F401 (importing declares them)
)
from .registry import RULES

# Of two must-links that conflict, the one whose rule comes first is kept.
DEFAULT_RULES = tuple(
    name
    for module in (of_definitions, of_people, of_speakers, of_grammar, of_things)
    for name, function in RULES.items()
    if function.__module__ == module.__name__
)
