"""Rules by name, and the helpers that build their links."""

from collections.abc import Callable, Sequence

import numpy as np

from ...arrays import Ints, neighbours
from ...decoders.problem import Constraints
from ...errors import CorefError
from ..mentions.table import Mentions

Rule = Callable[[Mentions], Constraints]
RULES: dict[str, Rule] = {}


def rule(function: Rule) -> Rule:
    RULES[function.__name__] = function
    return function


def check_rules(names: Sequence[str]) -> tuple[str, ...]:
    for name in names:
        if name not in RULES:
            raise CorefError(f"There is no rule named {name!r}. Choose from {', '.join(RULES)}.")
    return tuple(names)


def links_to(others: Ints) -> Ints:
    """Rows of (earlier, later), from a column that gives each mention another or -1."""
    linked = np.flatnonzero(others >= 0)
    return np.sort(np.column_stack((others[linked], linked)), axis=1)


def chain(keys: Ints) -> Ints:
    """Links each mention to the last with the same key."""
    return links_to(neighbours(keys)[0])
