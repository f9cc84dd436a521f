"""The comparisons of wording that both papers use."""

import numpy as np

from ..arrays import Bools, Ints, expand_ranges
from ..english.mentions.table import Mentions
from ..english.words.labels import TAG

# Odd, so that it has an inverse modulo 2**64, where numpy's unsigned integers wrap.
_BASE = 0x9E3779B97F4A7C15


def head_keys(m: Mentions) -> Ints:
    return m.in_doc(m.tokens.word[m.head])


def one_holds_the_other(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Whether one mention's words, less a determiner and "'s", stand in a row in the other."""
    tokens = m.tokens
    start = m.start + ((tokens.tag[m.start] == TAG["DT"]) & (m.start < m.head))
    end = m.end - ((tokens.tag[m.end - 1] == TAG["POS"]) & (m.end - 1 > m.head))
    length = end - start
    powers, inverses = (
        np.cumprod(np.full(len(tokens), base, dtype=np.uint64))
        for base in (_BASE, pow(_BASE, -1, 1 << 64))
    )
    sums = np.append(np.uint64(0), np.cumsum(tokens.word.astype(np.uint64) * powers))

    def checksum(first: Ints, size: Ints) -> Ints:
        return (sums[first + size] - sums[first]) * inverses[first]

    short, long = np.where(length[j] <= length[i], (j, i), (i, j))
    pair, first = expand_ranges(start[long], end[long] - length[short] + 1)
    found = checksum(first, length[short[pair]]) == checksum(start, length)[short[pair]]
    return np.bincount(pair[found], minlength=len(j)) > 0
