"""Turns an analysis into what is stored on each Doc."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..arrays import Bools, is_run_start, neighbours
from ..english.mentions import kinds
from ..english.mentions.table import Mentions
from ..english.rules.known_names import KnownEntities
from ..english.words.lists import GENDERS, NUMBERS
from ..errors import NotEnglishWarning
from ..text.clusters import TokenRange, write_clusters
from .analysis import Analysis
from .knowledge import KNOWN_NAMES
from .members import find_members
from .stored_speech import speech_info

_NOT_ENGLISH = (
    "A text does not look English, so it is left as it is. joint_coref resolves "
    "only English: translate the text, or leave it out."
)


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
    labels = analysis.labels
    for doc in np.flatnonzero(analysis.is_foreign).tolist():
        results[doc].info["skipped"] = "language"
    if analysis.is_foreign.any():
        warnings.warn(_NOT_ENGLISH, NotEnglishWarning, stacklevel=1)
    members = find_members(mentions, labels)
    clustered = np.bincount(labels, minlength=1)[labels] > 1
    confidences = analysis.confidences.copy()
    for plural, parts in members.items():
        clustered[[plural, *parts]] = True
        # The rule is taken as sure, but a member may be known only through a pronoun.
        is_pronoun = mentions.kind[parts] == kinds.PRONOUN
        confidences[plural] = confidences[parts][is_pronoun].min(initial=1)
    kept = np.flatnonzero(clustered | (_worth_listing(mentions) & ~analysis.withdrawn))
    start, end = (column[kept].tolist() for column in mentions.exact_positions(analysis.extents))
    agreement = mentions.agreement
    described = (
        (kinds.KINDS, mentions.kind), (kinds.TYPES, agreement.type), (GENDERS, agreement.gender),
        (NUMBERS, agreement.number),
    )  # fmt: skip
    described_mentions = zip(
        (mentions.tokens.position[mentions.head[kept]] - np.array(start, dtype=int)).tolist(),
        *(np.array(names, dtype=object)[codes[kept]].tolist() for names, codes in described),
        confidences[kept].tolist(),
        strict=True,
    )
    groups: dict[int, tuple[list[TokenRange], dict[str, Any]]] = {}
    ids: dict[int, int] = {}
    for doc, label, span, mention in zip(
        mentions.doc[kept].tolist(),
        np.where(clustered, labels, -1)[kept].tolist(),
        zip(start, end, strict=True),
        described_mentions,
        strict=True,
    ):
        result = results[doc]
        if label >= 0 and label not in groups:
            groups[label] = [], {"mentions": []}
            result.clusters.append(groups[label][0])
            result.cluster_attrs.append(groups[label][1])
            ids[label] = len(result.clusters)
        spans, attrs = groups.get(label, (result.singletons, result.info))
        spans.append(span)
        attrs["mentions"].append(mention)
    for plural, parts in members.items():
        groups[plural][1]["members"] = [ids[label] for label in labels[parts].tolist()]
    for doc, *name in _personal_names(mentions):
        results[doc].info.setdefault("personal_names", []).append(name)
    for doc, known in _known_entities(analysis):
        results[doc].info.setdefault("known_names", []).append(known)
    return results


def _personal_names(mentions: Mentions) -> list[list[int]]:
    """Each use of a person's name, as its Doc, its start and its end."""
    tokens, name_end = mentions.tokens, mentions.names.cast.name_end
    rows = np.flatnonzero(is_run_start(name_end) & (name_end > 0))
    columns = (tokens.doc[rows], tokens.position[rows], tokens.position[name_end[rows] - 1] + 1)
    return np.column_stack(columns).tolist()


def _known_entities(analysis: Analysis) -> Iterator[tuple[int, list[Any]]]:
    """Each known entity's Doc, with the head of its first mention there, its name and its type."""
    known = analysis.constraints.user.get(KNOWN_NAMES)
    if isinstance(known, KnownEntities):
        mentions, (entities,) = analysis.graph.mentions, known.agreement
        is_first = (entities != 0) & (neighbours(mentions.in_doc(entities))[0] < 0)
        for first in np.flatnonzero(is_first).tolist():
            head, entity = int(mentions.tokens.position[mentions.head[first]]), entities[first]
            yield int(mentions.doc[first]), [head, known.names[entity], known.types[entity]]


def _worth_listing(mentions: Mentions) -> Bools:
    """As entities named once: no pronouns, lists or appositions."""
    apposed = (mentions.syntax.role == kinds.APPOSITION) & (mentions.syntax.container >= 0)
    nominal = (mentions.kind == kinds.NAME) | (mentions.kind == kinds.NOUN)
    return mentions.given | (nominal & ~apposed & ~mentions.coordinated)
