"""The `joint_coref_mentions` component."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

from ..english.mentions.filters import DEFAULT_FILTERS
from ..english.mentions.finder import Finder, check_filters
from ..english.mentions.reading import read_phrases
from ..english.mentions.refined import find_refined_phrases
from ..model.bundled import bundled_model
from ..text.clusters import MENTIONS_KEY, given_mentions, write_mentions
from .batched import BatchedPipe


def default_finder(filters: Sequence[str] = DEFAULT_FILTERS) -> Finder:
    """The bundled models' own."""
    return Finder(find_refined_phrases, filters, bundled_model().lexicon)


class MentionFinder(BatchedPipe):
    """Writes `doc.spans["coref_mentions"]`, unless the user has."""

    def __init__(self, name: str, filters: Sequence[str] | None) -> None:
        self.name = name
        self.filters = DEFAULT_FILTERS if filters is None else check_filters(filters)

    def _annotate(self, docs: Sequence[Doc]) -> None:
        docs = [doc for doc in docs if given_mentions(doc) is None]
        if not docs:
            return
        for doc in docs:
            doc.spans.pop(MENTIONS_KEY, None)
        tokens, _, phrases, _ = read_phrases(docs, default_finder(self.filters))
        ranges = np.column_stack(phrases.positions(tokens)).tolist()
        starts = np.searchsorted(phrases.start, tokens.doc_starts).tolist()
        for number, doc in enumerate(docs):
            write_mentions(
                doc, ranges[starts[number] : starts[number + 1]], filters=list(self.filters)
            )
