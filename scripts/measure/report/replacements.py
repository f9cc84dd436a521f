"""How often the resolved text pastes the right name, at several thresholds."""

from itertools import pairwise

from spacy.tokens import Doc

from spacy_jointcoref import resolve_text
from spacy_jointcoref.results.resolved import Edit
from spacy_jointcoref.training.examples import span_at

from ...data.parsing import Labelled
from .bench import Bench, Column

THRESHOLDS = (0.0, 0.5, 0.6, 0.8, 0.9)
_BANDS = (0.5, 0.7, 0.85, 0.95, 1.0)
_PRONOUNS = "he him his she her hers it its they them their theirs"


def by_threshold(bench: Bench) -> Column:
    docs = bench.resolved_ontogum
    n_pronouns = sum(token.lower_ in _PRONOUNS.split() for doc in docs for token in doc)
    column: Column = {}
    for threshold in THRESHOLDS:
        verdicts = [
            _is_right(edit, doc, item)
            for item, doc in zip(bench.ontogum, docs, strict=True)
            for edit in resolve_text(doc, min_confidence=threshold).edits
            if edit.entity_id is not None
        ]
        right, replaced = sum(verdicts) / max(len(verdicts), 1), len(verdicts) / n_pronouns
        column[(threshold,)] = f"{right:.1%} right, {replaced:.1%} replaced"
    return column


def calibration(bench: Bench) -> Column:
    """How many of the replacements in each band of confidence are right, in both dev sets."""
    items = [*bench.ontogum, *bench.model_labelled]
    docs = [*bench.resolved_ontogum, *bench.resolved_model_labelled]
    verdicts = [
        (edit.confidence, _is_right(edit, doc, item))
        for item, doc in zip(items, docs, strict=True)
        for edit in resolve_text(doc, min_confidence=_BANDS[0]).edits
        if edit.entity_id is not None
    ]
    column: Column = {}
    for low, high in pairwise(_BANDS):
        own = [right for confidence, right in verdicts if low < confidence <= high]
        column[(f"{low} to {high}",)] = f"{sum(own) / max(len(own), 1):.0%} of {len(own)}"
    return column


def _is_right(edit: Edit, doc: Doc, item: Labelled) -> bool:
    """The key puts the pronoun with a mention that has the pasted name's head word."""

    def head_words(start: int, end: int) -> set[str]:
        head = span_at(doc, start, end).root
        named = (w for w in head.children if w.dep_ in ("compound", "appos") and w.pos_ == "PROPN")
        return {
            head.lower_,
            *(word.lower_ for word in named if head.pos_ == "PROPN" or word.i > head.i),
        }

    own = (
        c for c in item.clusters if any(start == edit.start and end <= edit.end for start, end in c)
    )
    known = {word for cluster in own for mention in cluster for word in head_words(*mention)}
    return edit.source is not None and bool(head_words(*edit.source) & known)
