"""Chooses each Doc's mentions: the user's own, or what the rules find and the filters keep."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ...arrays import Bools, Ints
from ...errors import CorefError
from ...text.clusters import MENTIONS_KEY
from ...text.tokens import Tokens
from ..speech.finder import Speech
from ..words.tables import Lexicon
from .filters import FILTERS
from .phrases import LABEL, PHRASE, Phrases
from .rules import find_phrases, heads_of


class Finder(NamedTuple):
    find: Callable[[Tokens, Lexicon], Phrases]
    """The recipe's part, which gives every phrase that may be a mention, in text order."""
    filters: Sequence[str]
    lexicon: Lexicon
    follows_cast: bool = True
    """Whether a name takes its gender and type from the whole text, or from its words alone."""


def find_parsed_phrases(tokens: Tokens, lexicon: Lexicon) -> Phrases:
    """What the parse alone shows."""
    return find_phrases(tokens)


def check_filters(names: Sequence[str]) -> tuple[str, ...]:
    for name in names:
        if name not in FILTERS:
            raise CorefError(
                f"There is no mention filter named {name!r}. Choose from {', '.join(FILTERS)}, or "
                "register yours with @spacy_jointcoref.mention_filter and load its file first "
                "(with --code on the command line)."
            )
    return tuple(names)


def check_parsed(doc: Doc) -> None:
    if len(doc) > 1 and not (doc.has_annotation("DEP") and doc.has_annotation("TAG")):
        raise CorefError(
            "Coreference needs part-of-speech tags and a dependency parse, and this Doc lacks "
            "them. Add the component after a tagger and a parser, as in "
            'spacy.load("en_core_web_sm").add_pipe("joint_coref"), and leave both enabled.'
        )


def propose(tokens: Tokens, speech: Speech, finder: Finder) -> Phrases:
    """Every phrase that the rules find. A transcript's label is one name, however it was parsed."""
    found = finder.find(tokens, finder.lexicon)
    if not speech.label_ranges:
        return found
    start, end, _ = np.array(speech.label_ranges).T
    label = np.maximum(np.searchsorted(start, found.head, side="right") - 1, 0)
    in_label = (found.head >= start[label]) & (found.head < end[label])
    found = Phrases.join([Phrases.of(start, end, end - 1, LABEL)[start < end], found[~in_label]])
    return found[found.text_order()]


def dropped_by(tokens: Tokens, phrases: Phrases, filters: Sequence[str]) -> Ints:
    """For each phrase, the index of the first filter that drops it, or -1."""
    verdicts = np.full(len(phrases), -1)
    for index, name in enumerate(filters):
        verdicts[(verdicts < 0) & FILTERS[name](tokens, phrases)] = index
    return np.where(phrases.source == LABEL, -1, verdicts)


def find_mentions(tokens: Tokens, speech: Speech, finder: Finder, unread: Bools) -> Phrases:
    """In text order: `coref_mentions` where a Doc has it. No `unread` token heads any other."""
    groups = [doc.spans.get(MENTIONS_KEY) for doc in tokens.docs]
    has_group = np.array([group is not None for group in groups])
    proposed = propose(tokens, speech, finder)
    found = proposed[~(has_group[tokens.doc] | unread)[proposed.head]]
    found = found[dropped_by(tokens, found, finder.filters) < 0]
    if not any(groups):
        return found
    ranges = [span_rows(tokens, doc, group or ()) for doc, group in enumerate(groups)]
    start, end = np.concatenate(ranges, axis=1)
    # A span that the rules also find takes its head from them.
    width = len(tokens) + 1
    listed = proposed[np.isin(proposed.start * width + proposed.end, start * width + end)]
    return with_ranges(tokens, Phrases.join([found, listed]), start, end)


def with_ranges(tokens: Tokens, phrases: Phrases, start: Ints, end: Ints) -> Phrases:
    """Adds the ranges that are not there yet. One that holds no word is left out."""
    start, end = start[start < end], end[start < end]
    joined = Phrases.join([phrases, Phrases.of(start, end, heads_of(tokens, start, end), PHRASE)])
    return joined[joined.text_order()]


def span_rows(tokens: Tokens, doc: int, spans: Iterable[Span]) -> tuple[Ints, Ints]:
    positions = np.array([(span.start, span.end) for span in spans], dtype=np.int64)
    start, end = tokens.rows(doc, positions.reshape(-1, 2)).T
    return start, end
