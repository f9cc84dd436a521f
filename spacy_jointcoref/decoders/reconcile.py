"""Merge the user's constraints with the built-in ones, so that a decoder sees no conflict."""

import numpy as np

from ..arrays import Ints
from ..errors import ConstraintError
from .partition import Partition
from .problem import Constraints


class Contradiction(ConstraintError):
    """The user's own constraints both join and separate the two `mentions`."""

    def __init__(self, mentions: tuple[int, int]) -> None:
        super().__init__(mentions)
        self.mentions = mentions


def reconcile(n_mentions: int, user: Constraints, built_in: Constraints) -> Constraints:
    """All the constraints, less each one that loses a conflict.

    The user's constraints outrank built-in cannot-links and agreement, which outrank built-in
    must-links, of which the one given first wins. The built-in agreement rows come first.
    """
    cannot_links, agreement = built_in.cannot_links, built_in.agreement
    must_links = built_in.must_links
    if len(user.must_links) or len(user.cannot_links):
        user_cannot_links = _ordered(user.cannot_links)
        user_must_links = _ordered(user.must_links)
        user_must_links = user_must_links[user_must_links[:, 0] != user_must_links[:, 1]]
        groups = _groups(n_mentions, user_must_links)
        _reject_contradictions(groups, user_cannot_links, user.agreement)
        cannot_links = cannot_links[groups[cannot_links[:, 0]] != groups[cannot_links[:, 1]]]
        cannot_links = np.concatenate((cannot_links, user_cannot_links))
        agreement = tuple(
            np.where(np.isin(groups, groups[_disagreements(groups, row)[:, 0]]), 0, row)
            for row in agreement
        )
        must_links = np.concatenate((user_must_links, must_links))
    agreement = (*agreement, *user.agreement)
    return Constraints(
        must_links=_allowed_must_links(n_mentions, must_links, cannot_links, agreement),
        cannot_links=cannot_links,
        agreement=agreement,
    )


def _ordered(links: Ints) -> Ints:
    return np.sort(np.asarray(links, dtype=np.int64).reshape(-1, 2), axis=1)


def _groups(n_mentions: int, must_links: Ints) -> Ints:
    partition = Partition(n_mentions, must_links[:0], ())
    for earlier, later in must_links.tolist():
        partition.join(earlier, later)
    return partition.labels()


def _disagreements(groups: Ints, codes: Ints) -> Ints:
    """Pairs of mentions of one group whose codes differ; at least one for each such group."""
    known = np.flatnonzero(codes)
    known = known[np.argsort(groups[known], kind="stable")]
    earlier, later = known[:-1], known[1:]
    differ = (groups[earlier] == groups[later]) & (codes[earlier] != codes[later])
    return np.column_stack((earlier[differ], later[differ]))


def _reject_contradictions(groups: Ints, cannot_links: Ints, agreement: tuple[Ints, ...]) -> None:
    joined = cannot_links[groups[cannot_links[:, 0]] == groups[cannot_links[:, 1]]]
    for pairs in (joined, *(_disagreements(groups, row) for row in agreement)):
        if len(pairs):
            raise Contradiction((int(pairs[0, 0]), int(pairs[0, 1])))


def _allowed_must_links(
    n_mentions: int, must_links: Ints, cannot_links: Ints, agreement: tuple[Ints, ...]
) -> Ints:
    if not len(must_links):
        return must_links
    # Only a cannot-link between two must-linked mentions can be in the way.
    is_linked = np.zeros(n_mentions, dtype=bool)
    is_linked[must_links] = True
    in_the_way = cannot_links[is_linked[cannot_links[:, 0]] & is_linked[cannot_links[:, 1]]]
    partition = Partition(n_mentions, in_the_way, agreement)
    return must_links[[partition.join(earlier, later) for earlier, later in must_links.tolist()]]
