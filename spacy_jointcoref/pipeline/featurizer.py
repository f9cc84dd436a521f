"""The `joint_coref_features` component."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..arrays import Ints
from ..english.mentions import kinds
from ..english.mentions.reading import read_mentions
from ..english.mentions.table import Mentions
from ..english.words.lists import GENDERS, NUMBERS
from ..errors import CorefError
from ..model.features.registry import FEATURES, WORD, Feature
from ..papers import features as _papers  # noqa: F401 (importing declares them)
from ..text.clusters import write_attributes
from .batched import BatchedPipe
from .finder import default_finder


class Featurizer(BatchedPipe):
    """Shows what the declared features say. It never changes a score."""

    def __init__(self, name: str) -> None:
        self.name = name

    def mention_features(self, mention: Span) -> dict[str, str | bool]:
        """Every declared feature of a mention, the anaphoricity features among them."""
        mentions = _read([mention.doc])
        number = _number(mentions, mention)
        return {
            name: _value(mentions, feature, feature.compute(mentions)[number])
            for name, feature in FEATURES.items()
            if feature.level == "mention"
        }

    def pair_features(self, antecedent: Span, anaphor: Span) -> dict[str, str | bool]:
        """Every declared feature of a pair. The earlier span is taken as the antecedent."""
        if antecedent.doc is not anaphor.doc:
            raise CorefError("The two spans are of different Docs. Give two mentions of one Doc.")
        mentions = _read([anaphor.doc])
        j, i = np.sort([[_number(mentions, span)] for span in (antecedent, anaphor)], axis=0)
        return {
            name: _value(mentions, feature, feature.compute(mentions, j, i)[0])
            for name, feature in FEATURES.items()
            if feature.level == "pair"
        }

    def _annotate(self, docs: Sequence[Doc]) -> None:
        mentions = _read(docs)
        columns = _attributes(mentions)
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        ranges = np.column_stack(mentions.exact_positions(mentions.phrases)).tolist()
        for number, doc in enumerate(docs):
            own = slice(*mentions.doc_starts[number : number + 2])
            write_attributes(doc, ranges[own], rows[own])


def _read(docs: Sequence[Doc]) -> Mentions:
    return read_mentions(docs, default_finder())


def _attributes(mentions: Mentions) -> dict[str, list[Any]]:
    agreement = mentions.agreement
    coded: dict[str, tuple[Sequence[str], Ints]] = {
        "head": (mentions.tokens.strings, mentions.tokens.word[mentions.head]),
        "kind": (kinds.KINDS, mentions.kind),
        "type": (kinds.TYPES, agreement.type),
        "gender": (GENDERS, agreement.gender),
        "number": (NUMBERS, agreement.number),
        "animacy": (kinds.ANIMACIES, agreement.animacy),
        "role": (kinds.ROLES, mentions.syntax.role),
    }
    return {key: [names[code] for code in codes.tolist()] for key, (names, codes) in coded.items()}


def _number(mentions: Mentions, span: Span) -> int:
    number = mentions.find(0, span)
    if number < 0:
        raise CorefError(
            f"{span.text!r} is not a mention, so it has no features. Choose a span of "
            'doc.spans["coref_features"], or add it to your own doc.spans["coref_mentions"].'
        )
    return number


def _value(mentions: Mentions, feature: Feature, code: int) -> str | bool:
    if feature.values is None:
        return bool(code)
    return (mentions.tokens.strings if feature.values == WORD else feature.values)[int(code)]
