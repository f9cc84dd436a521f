"""Rules by name, and the helpers that build their links."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np

from ...arrays import Ints, expand_ranges, neighbours, run_starts
from ...decoders.problem import Constraints
from ...errors import CorefError
from ..mentions.table import Mentions
from ..words.lists import word_set

Rule = Callable[[Mentions], Constraints]
RULES: dict[str, Rule] = {}
_RETIRED = word_set(
    "conversation different_modifiers different_owners different_places different_quoted_speakers "
    "different_things pronoun_before_name same_label same_spelling shortened_name"
)
"""The config of a saved pipeline may name these."""


def rule(function: Rule) -> Rule:
    RULES[function.__name__] = function
    return function


def check_rules(names: Sequence[str]) -> tuple[str, ...]:
    for name in names:
        if name in _RETIRED:
            message = f"The rule {name!r} no longer exists. Remove it from the setting `rules`."
            warnings.warn(message, stacklevel=2)
        elif name not in RULES:
            raise CorefError(f"There is no rule named {name!r}. Choose from {', '.join(RULES)}.")
    return tuple(name for name in names if name in RULES)


def links_to(others: Ints) -> Ints:
    """Rows of (earlier, later), from a column that gives each mention another or -1."""
    (linked,) = (others >= 0).nonzero()
    return np.array((np.minimum(others[linked], linked), np.maximum(others[linked], linked))).T


def chain(keys: Ints) -> Ints:
    """Links each mention to the last with the same key."""
    return links_to(neighbours(keys)[0])


def mentions_for(m: Mentions, start: Ints, end: Ints, limit: Ints) -> Ints:
    """For each range, the widest mention that covers it and has its head in it; or -1.

    One that runs past the range's `limit` is taken only if there is no other.
    """
    by_head = np.argsort(m.head, kind="stable")
    owner, places = expand_ranges(*np.searchsorted(m.head[by_head], (start, end)))
    mention = by_head[places]
    has_article = m.tokens.among(m.tokens.word[start], ("the", "a", "an"))
    fits = (m.start[mention] <= (start + has_article)[owner]) & (m.end[mention] >= end[owner])
    fits &= ~m.coordinated[mention] | (m.end[mention] == end[owner])
    owner, mention = owner[fits], mention[fits]
    excess = np.maximum(m.end[mention] - limit[owner], 0)
    best = np.lexsort((mention, excess, owner))[run_starts(owner)]
    found = np.full(len(start), -1)
    found[owner[best]] = mention[best]
    return found
