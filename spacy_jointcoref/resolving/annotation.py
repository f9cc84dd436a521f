"""Turns an analysis into what is stored on each Doc."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..arrays import Bools
from ..clusters import TokenRange, write_clusters
from ..english.words import GENDERS, NUMBERS
from ..mentions import kinds
from ..mentions.table import Mentions
from .analysis import Analysis
from .stored_speech import speech_info


@dataclass
class Annotation:
    clusters: list[list[TokenRange]] = field(default_factory=list)
    cluster_attrs: list[dict[str, Any]] = field(default_factory=list)
    singletons: list[TokenRange] = field(default_factory=list)
    info: dict[str, Any] = field(default_factory=dict)

    def write(self, doc: Doc, prefix: str, min_confidence: float, **settings: Any) -> None:
        write_clusters(
            doc,
            self.clusters,
            prefix,
            self.cluster_attrs,
            self.singletons,
            min_confidence=min_confidence,
            **settings,
            **self.info,
        )


def annotations(analysis: Analysis) -> list[Annotation]:
    mentions = analysis.graph.mentions
    results = [
        Annotation(
            info={
                "mentions": [],
                **speech,
                "optimal": s.optimal,
                "gap": s.gap,
                "pieces": s.pieces,
                "optimal_pieces": s.optimal_pieces,
            }
        )
        for s, speech in zip(analysis.solutions, speech_info(mentions), strict=True)
    ]
    clustered = np.bincount(analysis.labels, minlength=1)[analysis.labels] > 1
    kept = np.flatnonzero(clustered | (_worth_listing(mentions) & ~analysis.withdrawn))
    start, end = (column[kept].tolist() for column in mentions.exact_positions())
    agreement = mentions.agreement
    described = (
        (kinds.KINDS, mentions.kind), (kinds.TYPES, agreement.type), (GENDERS, agreement.gender),
        (NUMBERS, agreement.number),
    )  # fmt: skip
    readings = zip(
        (mentions.tokens.position[mentions.head[kept]] - np.array(start, dtype=int)).tolist(),
        *(np.array(names, dtype=object)[codes[kept]].tolist() for names, codes in described),
        analysis.confidences[kept].tolist(),
        strict=True,
    )
    labels = np.where(clustered, analysis.labels, -1)[kept].tolist()
    groups: dict[int, tuple[list[TokenRange], list[Any]]] = {}
    for doc, label, span, reading in zip(
        mentions.doc[kept].tolist(), labels, zip(start, end, strict=True), readings, strict=True
    ):
        result = results[doc]
        if label < 0:
            spans, stored = result.singletons, result.info["mentions"]
        elif label in groups:
            spans, stored = groups[label]
        else:
            spans, stored = groups[label] = [], []
            result.clusters.append(spans)
            result.cluster_attrs.append({"mentions": stored})
        spans.append(span)
        stored.append(reading)
    return results


def _worth_listing(mentions: Mentions) -> Bools:
    """As entities named once: no pronouns, lists or appositions."""
    apposed = (mentions.syntax.role == kinds.APPOSITION) & (mentions.syntax.container >= 0)
    nominal = (mentions.kind == kinds.NAME) | (mentions.kind == kinds.NOUN)
    return mentions.given | (nominal & ~apposed & ~mentions.coordinated)
