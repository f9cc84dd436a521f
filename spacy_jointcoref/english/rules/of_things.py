"""Rules about the names and descriptions of things."""

import numpy as np

from ...decoders.problem import Constraints
from ..mentions.table import Mentions
from . import contrasts, spellings
from .registry import rule


@rule
def same_spelling(m: Mentions) -> Constraints:
    """Spaces, hyphens, stops and accents change no name: "TideWorks", "Tide Works"."""
    return Constraints(must_links=spellings.spelled_two_ways(m))


@rule
def shortened_name(m: Mentions) -> Constraints:
    """A firm is called by the first word of its name: "Orvex Energy", "Orvex"."""
    return Constraints(must_links=spellings.shortened_firms(m))


@rule
def different_things(m: Mentions) -> Constraints:
    """Names that only share a word name two things: "Orvex Energy", "Pellam Energy"."""
    links = (spellings.sharing_a_word(m), spellings.words_inside_names(m))
    return Constraints(cannot_links=np.concatenate(links))


@rule
def different_modifiers(m: Mentions) -> Constraints:
    """One noun under other modifiers is two things: "the test server", "the mail server"."""
    return Constraints(cannot_links=contrasts.with_other_modifiers(m))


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
