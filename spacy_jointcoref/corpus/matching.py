"""Matches mentions by their heads, as the CorefUD scorer does."""

from collections import defaultdict
from collections.abc import Iterator

from .annotated_text import Range
from .document import Document

_Mention = tuple[int, int, int]
"""A start, an end and a head."""
_Clusters = list[list[_Mention]]


def needs_tree(key: Document, response: Document) -> bool:
    """Whether a mention has a head that neither file declares, and the key has no tree."""
    mentions = (m for side in (key, response) for cluster in side.clusters for m in cluster)
    return not key.heads and any(_declared(m, key, response) is None for m in mentions)


def match_heads(key: Document, response: Document) -> tuple[_Clusters, _Clusters]:
    """Both sides' clusters, in which mentions are equal if they match.

    Mentions with one span and one head pair first. The others pair one to one within a head, so
    that they cover as much of the key's mentions as they can.
    """

    def with_head(mention: Range, own: Document, other: Document) -> _Mention:
        head = _declared(mention, own, other)
        return *mention, key.head_of(mention) if head is None else head

    ours, theirs = (
        [[with_head(mention, own, other) for mention in cluster] for cluster in own.clusters]
        for own, other in ((key, response), (response, key))
    )
    wanted, given = (set().union(*clusters) for clusters in (ours, theirs))
    by_head: dict[int, tuple[list[_Mention], list[_Mention]]] = defaultdict(lambda: ([], []))
    for mention in sorted(wanted ^ given):
        by_head[mention[2]][mention in given].append(mention)
    matches = dict(pair for sides in by_head.values() if all(sides) for pair in _assign(*sides))
    return ours, [[matches.get(mention, mention) for mention in cluster] for cluster in theirs]


def _declared(mention: Range, own: Document, other: Document) -> int | None:
    if mention[1] - mention[0] == 1:
        return mention[0]
    return own.mention_heads.get(mention, other.mention_heads.get(mention))


def _assign(wanted: list[_Mention], given: list[_Mention]) -> Iterator[tuple[_Mention, _Mention]]:
    from scipy.optimize import linear_sum_assignment

    covered = [[(min(b, d) - max(a, c)) / (b - a) for c, d, _ in given] for a, b, _ in wanted]
    for row, column in zip(*linear_sum_assignment(covered, maximize=True), strict=True):
        yield given[column], wanted[row]
