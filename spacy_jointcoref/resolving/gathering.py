"""Gathers a batch's constraints, from the user and from the rules, and deals them out by Doc."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from ..arrays import Ints, running_count
from ..decoders.problem import EVERY_KIND, Constraints
from ..decoders.reconcile import Contradiction, reconcile
from ..english.mentions.table import Mentions
from ..english.rules.registry import RULES
from ..errors import ConstraintError


class BatchConstraints:
    """Constraints by name, over the mention numbers of a batch."""

    def __init__(
        self,
        mentions: Mentions,
        user: dict[str, Constraints],
        rules: Sequence[str],
        kinds: Collection[str] = EVERY_KIND,
    ) -> None:
        self.mentions, self.user = mentions, user
        self.built_in = {name: RULES[name](mentions).only(kinds) for name in rules if kinds}
        try:
            self.merged = reconcile(
                len(mentions), _join(user.values()), _join(self.built_in.values())
            )
        except Contradiction as contradiction:
            one, other = (mentions.spans[number] for number in contradiction.mentions)
            raise ConstraintError(
                f"The constraints contradict each other: must-links join {one.text!r} (character "
                f"{one.start_char}) and {other.text!r} (character {other.start_char}), but a "
                "cannot-link or known_names keeps them apart. Remove one of these constraints."
            ) from None
        self._must = _by_doc(mentions, self.merged.must_links)
        self._cannot = _by_doc(mentions, self.merged.cannot_links)
        self._counts = [running_count(codes != 0) for codes in self.merged.agreement]

    def of_doc(self, doc: int) -> Constraints:
        """Over the Doc's own mention numbers."""
        first, last = self.mentions.doc_starts[doc : doc + 2]
        rows = zip(self.merged.agreement, self._counts, strict=True)
        return Constraints(
            must_links=self._must[doc] - first,
            cannot_links=self._cannot[doc] - first,
            agreement=tuple(row[first:last] for row, n in rows if n[last] - n[first] > 1),
        )


def _by_doc(mentions: Mentions, links: Ints) -> list[Ints]:
    docs = mentions.doc[links[:, 0]]
    ends = np.bincount(docs, minlength=len(mentions.tokens.docs)).cumsum()
    return np.split(links[docs.argsort(kind="stable")], ends[:-1])


def _join(parts: Iterable[Constraints]) -> Constraints:
    every = [Constraints(), *parts]
    return Constraints(
        must_links=np.concatenate([part.must_links for part in every]),
        cannot_links=np.concatenate([part.cannot_links for part in every]),
        agreement=tuple(row for part in every for row in part.agreement),
    )
