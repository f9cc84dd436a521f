"""What the user knows: links in a Doc's span groups, and a table of names."""

from itertools import chain

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from ..arrays import Bools, Ints, expand_ranges
from ..decoders.problem import Constraints
from ..english.mentions.columns import MentionColumns
from ..english.mentions.finder import span_rows, with_ranges
from ..english.mentions.phrases import Phrases
from ..english.mentions.reading import Reading
from ..english.mentions.table import Mentions
from ..english.rules.known_names import KnownNames
from ..english.words.tables import Lexicon
from ..errors import ConstraintError
from ..text.clusters import (
    CANNOT_LINK_PREFIX,
    MUST_LINK_PREFIX,
    given_mentions,
    groups_under,
    is_stale,
)
from ..text.tokens import Tokens

USER_LINKS, KNOWN_NAMES = "user_links", "known_names"

_CODES_PER_PAIR = 8
"""A decoder takes about as long over one cannot-link as over this many agreement codes."""


def with_linked_spans(reading: Reading) -> Reading:
    """Whatever the user links is a mention, unless the user lists the mentions too."""
    tokens, _, phrases, _ = reading
    for number, doc in enumerate(tokens.docs):
        if user_groups(doc) and given_mentions(doc) is None:
            start, end = span_rows(tokens, number, _linked_spans(doc))
            new = _mentions_at(tokens, phrases, start, end) < 0
            phrases = with_ranges(tokens, phrases, start[new], end[new])
    return reading._replace(phrases=phrases)


def with_known_names(reading: Reading, names: KnownNames, lexicon: Lexicon) -> tuple[Reading, Ints]:
    """Each use of a known name is a mention too. Also gives each mention's known entity, or 0."""
    tokens, speech, phrases, _ = reading
    if not names:
        return reading, np.zeros(len(phrases), dtype=np.int64)
    matches = start, end, _ = names.match(tokens)
    is_listed = np.array([given_mentions(doc) is not None for doc in tokens.docs])
    new = ~_holds_head(tokens, phrases, start, end) & ~is_listed[tokens.doc[start]]
    phrases = with_ranges(tokens, phrases, start[new], end[new])
    known = names.identify(MentionColumns(tokens, phrases, speech, lexicon), matches)
    return reading._replace(phrases=phrases), known


def user_constraints(mentions: Mentions, names: KnownNames, known: Ints) -> dict[str, Constraints]:
    linking = [number for number, doc in enumerate(mentions.tokens.docs) if user_groups(doc)]
    links = {USER_LINKS: user_links(mentions, linking)} if linking else {}
    return links | ({KNOWN_NAMES: names.constraints(mentions, known)} if names else {})


def user_groups(doc: Doc) -> list[SpanGroup]:
    return groups_under(doc, MUST_LINK_PREFIX) + groups_under(doc, CANNOT_LINK_PREFIX)


def _linked_spans(doc: Doc) -> list[Span]:
    spans: list[Span] = list(chain.from_iterable(user_groups(doc)))  # type: ignore[arg-type]
    if is_stale(spans):
        raise ConstraintError(
            "This Doc's tokens were merged or split after its must-links or cannot-links were "
            "set, so they point at other words. Set them again."
        )
    return spans


def _mentions_at(tokens: Tokens, phrases: Phrases, start: Ints, end: Ints) -> Ints:
    """The mention with each range, or with that range and a possessive "'s"; or -1."""
    exact = phrases.find(start, end)
    has_mark = tokens.beside(tokens.among(tokens.word, ("'s", "'")), end - 1, 1)
    return np.where(exact >= 0, exact, phrases.find(start, end + has_mark))


def user_links(mentions: Mentions, docs: list[int]) -> Constraints:
    must, cannot, agreement = [], [], []
    for number in docs:
        doc = mentions.tokens.docs[number]
        sizes = np.array([len(group) for group in user_groups(doc)])
        group = np.repeat(np.arange(len(sizes)), sizes)
        members = _mentions_of(mentions, number, _linked_spans(doc))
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
    found = _mentions_at(tokens, mentions.phrases, *span_rows(tokens, doc, spans))
    if (found < 0).any():
        span = spans[found.argmin()]
        raise ConstraintError(
            f"{span.text!r} at character {span.start_char} is in a must-link or a cannot-link, but "
            'is not a mention. Link words, and add the span to doc.spans["coref_mentions"] if '
            "you supply that."
        )
    return found


def _holds_head(tokens: Tokens, phrases: Phrases, start: Ints, end: Ints) -> Bools:
    """Whether some phrase covers each range and has its head inside it."""
    owner, rows = expand_ranges(start, end)
    first, last = np.full(len(tokens), len(tokens)), np.zeros(len(tokens), dtype=np.int64)
    np.minimum.at(first, phrases.head, phrases.start)
    np.maximum.at(last, phrases.head, phrases.end)
    return (
        np.bincount(owner, (first[rows] <= start[owner]) & (last[rows] >= end[owner]), len(start))
        > 0
    )
