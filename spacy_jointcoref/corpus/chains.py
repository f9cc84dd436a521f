"""Clusters from the formats that list links."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

_Mention = TypeVar("_Mention", bound=Hashable)


def join_chains(groups: Iterable[Iterable[_Mention]]) -> list[set[_Mention]]:
    """The groups, with those that share a mention joined."""
    from scipy.cluster.hierarchy import DisjointSet

    chains = DisjointSet()
    for first, *others in groups:
        chains.add(first)
        for other in others:
            chains.add(other)
            chains.merge(first, other)
    return chains.subsets()
