"""Clusters that grow one link at a time and refuse a link that breaks a constraint."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..arrays import Ints, follow


def first_members(labels: Ints) -> Ints:
    """Relabel each cluster by its first member. Labels must be below their number."""
    first = np.full(len(labels), len(labels), dtype=np.int64)
    np.minimum.at(first, labels, np.arange(len(labels)))
    return first[labels]


class Partition:
    """A union-find that keeps each cluster's cannot-links and agreement codes at its root."""

    __slots__ = ("_codes", "_enemies", "_parents")

    def __init__(self, size: int, cannot_links: Ints, agreement: Sequence[Ints]) -> None:
        self._parents = list(range(size))
        # Equal tuples are shared: a book's worth of them would set off the garbage collector.
        shared: dict[tuple[int, ...], tuple[int, ...]] = {}
        rows = zip(*(row.tolist() for row in agreement), strict=True) if agreement else [()] * size
        self._codes = [shared.setdefault(codes, codes) for codes in rows]
        # Roots name roots, so that a refusal costs one look-up however large the clusters are.
        enemies: defaultdict[int, set[int]] = defaultdict(set)
        for one, other in zip(*cannot_links.reshape(-1, 2).T.tolist(), strict=True):
            enemies[one].add(other)
            enemies[other].add(one)
        self._enemies = enemies

    def find(self, member: int) -> int:
        parents = self._parents
        while (parent := parents[member]) != member:
            parents[member] = member = parents[parent]
        return member

    def join(self, one: int, other: int) -> bool:
        """Merge two members' clusters if that is allowed, and say whether they now share one."""
        kept, gone = self.find(one), self.find(other)
        if kept == gone:
            return True
        enemies = self._enemies
        if kept in enemies.get(gone, ()):
            return False
        codes = self._codes[kept]
        if codes != self._codes[gone]:
            merged = []
            for mine, theirs in zip(codes, self._codes[gone], strict=True):
                if mine and theirs and mine != theirs:
                    return False
                merged.append(mine or theirs)
            codes = tuple(merged)
        if gone in enemies:
            # Moving the shorter list keeps the total work near linear.
            if len(enemies[gone]) > len(enemies.get(kept, ())):
                kept, gone = gone, kept
            for enemy in enemies.pop(gone, ()):
                enemies[enemy].remove(gone)
                enemies[enemy].add(kept)
                enemies[kept].add(enemy)
        self._parents[gone] = kept
        self._codes[kept] = codes
        return True

    def labels(self) -> Ints:
        """Each member's cluster, named by its first member."""
        return first_members(follow(np.array(self._parents, dtype=np.int64)))
