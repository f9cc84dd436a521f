"""Small array idioms that numpy has no name for.

A short text spends its time in the Python round each array operation, so these keep that thin.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[Any]
Floats = NDArray[Any]
Bools = NDArray[np.bool_]
Links = tuple[Ints, Ints]
"""Antecedents and anaphors."""


def expand_ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every value of every half-open range, as (number of the range, value)."""
    lengths = np.maximum(ends - starts, 0)
    owners = np.arange(len(starts)).repeat(lengths)
    return owners, np.arange(len(owners)) + (starts - lengths.cumsum() + lengths)[owners]


def range_holding(length: int, starts: Ints, ends: Ints) -> Ints:
    """For each value below `length`, the number of the last range that holds it, or -1."""
    owners, values = expand_ranges(starts, ends)
    numbers = np.full(length, -1)
    numbers[values] = owners
    return numbers


def run_starts(values: Ints) -> Ints:
    """The index at which each run of equal values begins."""
    return is_run_start(values).nonzero()[0]


def is_run_start(values: Ints) -> Bools:
    changes = np.empty(len(values), dtype=bool)
    changes[:1], changes[1:] = True, values[1:] != values[:-1]
    return changes


def running_count(flags: Bools) -> Ints:
    """`counts[b] - counts[a]` is how many of `flags[a:b]` are set."""
    return np.concatenate(([0], flags.cumsum()))


def follow(parents: Ints) -> Ints:
    """The root of each node of a forest in which a root is its own parent."""
    for _ in range(len(parents).bit_length()):
        grandparents = parents[parents]
        if (grandparents == parents).all():
            break
        parents = grandparents
    return parents


def gather(column: Ints, rows: Ints, missing: int = 0) -> Ints:
    """`column[rows]`, where row -1 gives `missing`."""
    return np.concatenate((column, np.array([missing], column.dtype)))[rows]


def places_in(keys: Ints, wanted: Ints) -> Ints:
    """Where each wanted value stands among the sorted keys, or -1."""
    found = keys.searchsorted(wanted)
    return np.where((found < len(keys)) & (gather(keys, found) == wanted), found, -1)


def bucket(values: Ints, edges: tuple[int, ...]) -> Ints:
    """How many of the rising edges each value has reached."""
    return _bucket_table(edges).take(values, mode="clip")


@cache
def _bucket_table(edges: tuple[int, ...]) -> Ints:
    return np.searchsorted(edges, np.arange(edges[-1] + 1), side="right")


def first_true(*conditions: Bools) -> Ints:
    """The number, from 1, of the first condition that holds, or 0."""
    codes = np.zeros(len(conditions[0]), dtype=np.int64)
    for code in range(len(conditions), 0, -1):
        codes[conditions[code - 1]] = code
    return codes


def select(conditions: Sequence[Bools], choices: Sequence[Any], default: Any = 0) -> Ints:
    """As `np.select`, which is slow on short arrays."""
    for condition, choice in zip(conditions[::-1], choices[::-1], strict=True):
        default = np.where(condition, choice, default)
    return default


def rolled(values: Ints, step: int) -> Ints:
    """As `np.roll`, which is slow on short arrays."""
    return np.concatenate((values[-step:], values[:-step]))


def pad_groups(owners: Ints, values: Ints, n_owners: int, width: int) -> Ints:
    """The first values of each owner as a row, padded with 0. Owners are sorted."""
    rank = np.arange(len(owners)) - owners.searchsorted(owners)
    table = np.zeros((n_owners, width), dtype=np.int32)
    table[owners[rank < width], rank[rank < width]] = values[rank < width]
    return table


def nearest_before(
    keys: Ints, places: Ints, wanted: Ints, limits: Ints, count: int
) -> tuple[Ints, Ints]:
    """For each wanted key, its last `count` places below a limit, as (query number, place)."""
    width = max(places.max(initial=0), limits.max(initial=0)) + 1
    entries = np.sort(keys * width + places)
    end = entries.searchsorted(wanted * width + limits)
    start = np.maximum(entries.searchsorted(wanted * width), end - count)
    queries, found = expand_ranges(start, end)
    return queries, entries[found] % width


def neighbours(keys: Ints) -> tuple[Ints, Ints]:
    """The previous and the next item with the same key, or -1. Key 0 matches nothing."""
    order = keys.argsort(kind="stable")
    keys = keys[order]
    same = (keys[1:] == keys[:-1]) & (keys[1:] != 0)
    earlier, later = order[:-1][same], order[1:][same]
    previous, following = np.full((2, len(keys)), -1)
    previous[later], following[earlier] = earlier, later
    return previous, following


def choice_probabilities(i: Ints, scores: Floats, roots: Floats) -> tuple[Floats, Floats, Floats]:
    """A softmax over each mention's pairs and its root; also the log of its normaliser."""
    best = roots.copy()
    np.maximum.at(best, i, scores)
    best[np.isinf(best)] = 0
    pairs, new = np.exp(scores - best[i]), np.exp(roots - best)
    total = np.maximum(new + np.bincount(i, pairs, len(roots)).astype(roots.dtype), 1e-30)
    return pairs / total[i], new / total, best + np.log(total)


def nearest(offered: list[Ints], wanted: list[Ints], count: int) -> Links:
    """For each mention, the last few that offer a key which it wants. Key 0 matches nothing."""
    keys, wants = np.concatenate(offered), np.concatenate(wanted)
    n = max(len(offered[0]), 1)
    places, anaphors = keys.nonzero()[0], wants.nonzero()[0]
    if not (len(places) and len(anaphors)):
        return places[:0], anaphors[:0]
    query, antecedents = nearest_before(
        keys[places], places % n, wants[anaphors], anaphors % n, count
    )
    return antecedents, anaphors[query] % n
