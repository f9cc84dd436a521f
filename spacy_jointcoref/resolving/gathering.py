"""Gathers a batch's constraints, from the user and from the rules, and deals them out by Doc."""

from collections.abc import Iterable, Sequence

import numpy as np
from spacy.tokens import Doc

from ..arrays import Ints, expand_ranges, running_count
from ..decoders.problem import Constraints
from ..decoders.reconcile import Contradiction, reconcile
from ..english.mentions.columns import MentionColumns
from ..english.mentions.finder import Finder, span_rows, with_ranges
from ..english.mentions.phrases import Phrases
from ..english.mentions.reading import read_phrases
from ..english.mentions.table import Mentions
from ..english.rules.known_names import KnownNames
from ..english.rules.registry import RULES
from ..errors import ConstraintError
from ..text.clusters import given_mentions
from ..text.tokens import Tokens
from .user_links import linked_spans, mentions_at, user_groups, user_links

USER_LINKS, KNOWN_NAMES = "user_links", "known_names"


def read_with_knowledge(
    docs: Sequence[Doc], finder: Finder, names: KnownNames
) -> tuple[Mentions, dict[str, Constraints]]:
    """The mentions, which include whatever the user links or names, and the user's constraints."""
    tokens, phrases, speech = read_phrases(docs, finder)
    own_mentions = np.array([given_mentions(doc) is not None for doc in docs])
    linking = [number for number, doc in enumerate(docs) if user_groups(doc)]
    for number in linking:
        if not own_mentions[number]:
            start, end = span_rows(tokens, number, linked_spans(docs[number]))
            new = mentions_at(tokens, phrases, start, end) < 0
            phrases = with_ranges(tokens, phrases, start[new], end[new])
    if names:
        matches = start, end, _ = names.match(tokens)
        new = ~_holds_head(tokens, phrases, start, end) & ~own_mentions[tokens.doc[start]]
        phrases = with_ranges(tokens, phrases, start[new], end[new])
        known = names.identify(MentionColumns(tokens, phrases, speech, finder.lexicon), matches)
    mentions = Mentions(tokens, phrases, speech, finder, names.stated(known) if names else None)
    knowledge = {}
    if linking:
        knowledge[USER_LINKS] = user_links(mentions, linking)
    if names:
        knowledge[KNOWN_NAMES] = names.constraints(mentions, known)
    return mentions, knowledge


def _holds_head(tokens: Tokens, phrases: Phrases, start: Ints, end: Ints) -> Ints:
    """Whether some phrase covers each range and has its head inside it."""
    owner, rows = expand_ranges(start, end)
    first, last = np.full(len(tokens), len(tokens)), np.zeros(len(tokens), dtype=np.int64)
    np.minimum.at(first, phrases.head, phrases.start)
    np.maximum.at(last, phrases.head, phrases.end)
    return (
        np.bincount(owner, (first[rows] <= start[owner]) & (last[rows] >= end[owner]), len(start))
        > 0
    )


class BatchConstraints:
    """Constraints by name, over the mention numbers of a batch."""

    def __init__(
        self, mentions: Mentions, user: dict[str, Constraints], rules: Sequence[str]
    ) -> None:
        self.mentions, self.user = mentions, user
        self.built_in = {name: RULES[name](mentions) for name in rules}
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
        self._must = _ByDoc(mentions, self.merged.must_links)
        self._cannot = _ByDoc(mentions, self.merged.cannot_links)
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


class _ByDoc:
    def __init__(self, mentions: Mentions, links: Ints) -> None:
        docs = mentions.doc[links[:, 0]]
        order = np.argsort(docs, kind="stable")
        self.links = links[order]
        self.starts = np.searchsorted(docs[order], np.arange(len(mentions.doc_starts)))

    def __getitem__(self, doc: int) -> Ints:
        return self.links[self.starts[doc] : self.starts[doc + 1]]


def _join(parts: Iterable[Constraints]) -> Constraints:
    every = [Constraints(), *parts]
    return Constraints(
        must_links=np.concatenate([part.must_links for part in every]),
        cannot_links=np.concatenate([part.cannot_links for part in every]),
        agreement=tuple(row for part in every for row in part.agreement),
    )
