"""Small array idioms that numpy has no name for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[Any]
Floats = NDArray[Any]
Bools = NDArray[np.bool_]


def expand_ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every value of every half-open range, as (number of the range, value)."""
    lengths = np.maximum(ends - starts, 0)
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(lengths) + lengths)[owners]


def run_starts(values: Ints) -> Ints:
    """The index at which each run of equal values begins."""
    return np.flatnonzero(is_run_start(values))


def is_run_start(values: Ints) -> Bools:
    changes = np.ones(len(values), dtype=bool)
    changes[1:] = values[1:] != values[:-1]
    return changes


def running_count(flags: Bools) -> Ints:
    """`counts[b] - counts[a]` is how many of `flags[a:b]` are set."""
    return np.concatenate(([0], np.cumsum(flags)))


def follow(parents: Ints) -> Ints:
    """The root of each node of a forest in which a root is its own parent."""
    for _ in range(len(parents).bit_length()):
        grandparents = parents[parents]
        if np.array_equal(grandparents, parents):
            break
        parents = grandparents
    return parents
