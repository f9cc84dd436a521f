"""The user's must-links and cannot-links, from a Doc's span groups."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from ..arrays import Ints, expand_ranges
from ..decoders.problem import Constraints
from ..english.mentions.finder import span_rows
from ..english.mentions.phrases import Phrases
from ..english.mentions.table import Mentions
from ..errors import ConstraintError
from ..text.clusters import CANNOT_LINK_PREFIX, MUST_LINK_PREFIX, groups_under, is_stale
from ..text.tokens import Tokens

_CODES_PER_PAIR = 8
"""A decoder takes about as long over one cannot-link as over this many agreement codes."""


def user_groups(doc: Doc) -> list[SpanGroup]:
    return groups_under(doc, MUST_LINK_PREFIX) + groups_under(doc, CANNOT_LINK_PREFIX)


def linked_spans(doc: Doc) -> list[Span]:
    spans: list[Span] = list(chain.from_iterable(user_groups(doc)))  # type: ignore[arg-type]
    if is_stale(spans):
        raise ConstraintError(
            "This Doc's tokens were merged or split after its must-links or cannot-links were "
            "set, so they point at other words. Set them again."
        )
    return spans


def mentions_at(tokens: Tokens, phrases: Phrases, start: Ints, end: Ints) -> Ints:
    """The mention with each range, or with that range and a possessive "'s"; or -1."""
    exact = phrases.find(start, end)
    has_mark = tokens.beside(tokens.among(tokens.word, ("'s", "'")), end - 1, 1)
    return np.where(exact >= 0, exact, phrases.find(start, end + has_mark))


def user_links(mentions: Mentions, docs: Sequence[int]) -> Constraints:
    must, cannot, agreement = [], [], []
    for number in docs:
        doc = mentions.tokens.docs[number]
        sizes = np.array([len(group) for group in user_groups(doc)])
        group = np.repeat(np.arange(len(sizes)), sizes)
        members = _mentions_of(mentions, number, linked_spans(doc))
        members = members[np.lexsort((members, group))]
        is_must = group < len(groups_under(doc, MUST_LINK_PREFIX))
        adjacent = np.column_stack((members[:-1], members[1:]))
        in_group = group[:-1] == group[1:]
        must.append(adjacent[in_group & is_must[1:]])
        # A large group is one attribute, of which each of its mentions has another value.
        is_large = ~is_must & (sizes * (sizes - 1) // 2 * _CODES_PER_PAIR > len(mentions))[group]
        is_large &= sizes[group] > _CODES_PER_PAIR
        ends = np.cumsum(sizes)
        for large in np.unique(group[is_large]).tolist():
            codes = np.zeros(len(mentions), dtype=np.int32)
            codes[members[ends[large] - sizes[large] : ends[large]]] = np.arange(sizes[large]) + 1
            agreement.append(codes)
        cannot.append(adjacent[in_group & is_large[1:] & (members[:-1] == members[1:])])
        small = np.flatnonzero(~is_must & ~is_large)
        one, other = expand_ranges(small + 1, ends[group[small]])
        cannot.append(np.column_stack((members[small[one]], members[other])))
    return Constraints(
        must_links=np.concatenate(must),
        cannot_links=np.concatenate(cannot),
        agreement=tuple(agreement),
    )


def _mentions_of(mentions: Mentions, doc: int, spans: list[Span]) -> Ints:
    tokens = mentions.tokens
    found = mentions_at(tokens, mentions.phrases, *span_rows(tokens, doc, spans))
    if (found < 0).any():
        span = spans[found.argmin()]
        raise ConstraintError(
            f"{span.text!r} at character {span.start_char} is in a must-link or a cannot-link, but "
            'is not a mention. Link words, and add the span to doc.spans["coref_mentions"] if '
            "you supply that."
        )
    return found
