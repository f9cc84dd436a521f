"""A batch's headings and chapters, token by token."""

import numpy as np

from ..arrays import Bools, Ints
from ..english.words.lists import PRONOUNS
from .headings import Heading, find_headings
from .tokens import Tokens

_ONE_PERSON = PRONOUNS[0].forms | PRONOUNS[3].forms | PRONOUNS[4].forms
_SHARE_IN_STORY = 0.03
"""At least so many of a story's tokens are "I", "he" or "she"."""


def read_headings(tokens: Tokens) -> tuple[Bools, Ints]:
    """Whether each token is in a heading, and a number that rises where a story begins afresh."""
    in_heading, begins = np.zeros((2, len(tokens) + 1), dtype=bool)
    for doc, (headings, chapters) in enumerate(map(find_headings, tokens.texts)):
        first, last = tokens.doc_starts[doc : doc + 2]
        starts = tokens.start_char[first:last]
        for heading in headings:
            in_heading[slice(*first + np.searchsorted(starts, heading[:2]))] = True
        told = tokens.word[first:last][~in_heading[first:last]]
        if chapters and (
            not _may_be_section(chapters[0])
            or tokens.among(told, _ONE_PERSON).sum() > _SHARE_IN_STORY * len(told)
        ):
            begins[first + np.searchsorted(starts, [chapter.start for chapter in chapters])] = True
    return in_heading[:-1], np.cumsum(begins[:-1])


def _may_be_section(heading: Heading) -> bool:
    """A contract's "2. Rent" and a guide's "Part 2: Baking" go on about the same things."""
    is_bare = heading.division in ("", "part") and not heading.is_titled
    return not (heading.division in ("chapter", "book", "volume") or is_bare)


def chapter_numbers(tokens: Tokens) -> Ints:
    return read_headings(tokens)[1]
