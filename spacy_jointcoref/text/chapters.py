"""Where a book's chapters begin."""

import numpy as np

from ..arrays import Ints, is_run_start
from .headings import DIVISIONS, NUMERAL
from .tokens import Tokens


def chapter_numbers(tokens: Tokens) -> Ints:
    """For each token, a number that rises at "Chapter 3", with or without a line of its own."""
    begins = np.zeros(len(tokens), dtype=bool)
    is_division = tokens.among(tokens.word, DIVISIONS) & tokens.capitalised
    for row in np.flatnonzero(is_division[:-2] & (tokens.doc[:-2] == tokens.doc[2:])).tolist():
        numeral, following = (tokens.strings[word] for word in tokens.word[row + 1 : row + 3])
        runs_on = tokens.block[row + 2] == tokens.block[row] and not tokens.capitalised[row + 2]
        # "Chapter 2 reviews the method" is prose.
        is_prose = runs_on and (following.isalpha() or following == ",")
        # A guide numbers its steps as "Part 2", and goes on about the same things.
        is_step = tokens.strings[tokens.word[row]] == "part" and numeral[0].isdigit()
        begins[row] = bool(NUMERAL.fullmatch(numeral)) and not (is_prose or is_step)
    opens_block = is_run_start(tokens.block)
    opens_block[1:] |= tokens.among(tokens.word[:-1], ("#",))
    return np.cumsum(begins & opens_block)
