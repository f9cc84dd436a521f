"""Rules about the names and descriptions of things."""

from ..decoders.problem import Constraints
from ..mentions.table import Mentions
from . import contrasts
from .registry import rule


@rule
def contrasting_modifiers(m: Mentions) -> Constraints:
    """One noun under rival modifiers names two things: "the first train", "the second train"."""
    return Constraints(cannot_links=contrasts.with_rival_modifiers(m))


@rule
def different_owners(m: Mentions) -> Constraints:
    """One noun with two owners is two things: "Anna's house", "Tom's house"."""
    return Constraints(cannot_links=contrasts.with_other_owners(m))


@rule
def different_places(m: Mentions) -> Constraints:
    """A place is not the one that its name extends: "South Sudan", "Sudan"."""
    return Constraints(cannot_links=contrasts.qualified_places(m))
