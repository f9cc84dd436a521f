"""Turns an analysis into what is stored on each Doc."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..arrays import Bools, neighbours
from ..english.mentions import kinds
from ..english.mentions.lost_names import lost_names, name_uses
from ..english.mentions.plurals import find_members
from ..english.mentions.table import Mentions
from ..english.names.entity_names import name_entities
from ..english.names.short_names import ShortNames
from ..english.rules.known_names import KnownEntities
from ..english.words.lists import GENDERS, NUMBERS
from ..errors import NotEnglishWarning
from ..text.clusters import Naming, StoredMention, TokenRange, group_attrs, write_clusters
from .analysis import Analysis
from .knowledge import KNOWN_NAMES
from .stored_speech import speech_info

_SOLVERS_STATUS = ("optimal", "gap", "pieces", "optimal_pieces")
_NOT_ENGLISH = (
    "A text does not look English, so it is left as it is. joint_coref resolves "
    "only English: translate the text, or leave it out."
)


@dataclass
class Annotation:
    clusters: list[list[TokenRange]]
    cluster_attrs: list[dict[str, Any]]
    singletons: list[TokenRange]
    info: dict[str, Any]

    def write(self, doc: Doc, prefix: str, **settings: Any) -> None:
        info = settings | self.info
        write_clusters(doc, self.clusters, prefix, self.cluster_attrs, self.singletons, **info)


def annotations(analysis: Analysis) -> list[Annotation]:
    mentions, labels = analysis.graph.mentions, analysis.labels
    if analysis.is_foreign.any():
        warnings.warn(_NOT_ENGLISH, NotEnglishWarning, stacklevel=1)
    members = find_members(mentions, labels)
    clusters, singletons = _entities(analysis, members)
    reader = ShortNames(mentions.tokens, mentions.names.cast.name_end)
    uses = name_uses(mentions)
    results = []
    for doc, (solution, info) in enumerate(
        zip(analysis.solutions, speech_info(mentions), strict=True)
    ):
        groups, alone = list(clusters[doc].values()), singletons[doc]
        entities = groups + [[one] for one in alone]
        namings = name_entities(reader, doc, entities)
        names = [naming.names[0] for naming in namings[len(groups) :]]
        if analysis.is_foreign[doc]:
            info["skipped"] = "language"
        elif lost := lost_names(uses[doc], entities, namings):
            alone += lost
            names += [name for (name,) in reader.of_doc(doc, [[one] for one in lost])]
        attrs = [
            group_attrs(group, naming._replace(type=kinds.TYPES[analysis.types[label]]))
            for (label, group), naming in zip(clusters[doc].items(), namings, strict=False)
        ]
        ids = {label: number for number, label in enumerate(clusters[doc], 1)}
        for plural in members.keys() & ids.keys():
            attrs[ids[plural] - 1]["members"] = [ids[n] for n in labels[members[plural]].tolist()]
        info |= group_attrs(alone, Naming(names, -1, ""))
        info |= {key: getattr(solution, key) for key in _SOLVERS_STATUS}
        ranges = [[mention[:2] for mention in group] for group in (*groups, alone)]
        results.append(Annotation(ranges[:-1], attrs, ranges[-1], info))
    for doc, known in _known_entities(analysis):
        results[doc].info.setdefault("known_names", []).append(known)
    return results


def _entities(
    analysis: Analysis, members: dict[int, list[int]]
) -> tuple[list[dict[int, list[StoredMention]]], list[list[StoredMention]]]:
    """For each Doc, its clusters by label, and its singletons."""
    mentions, labels = analysis.graph.mentions, analysis.labels
    clustered = np.bincount(labels, minlength=1)[labels] > 1
    confidences = analysis.confidences.copy()
    for plural, parts in members.items():
        clustered[[plural, *parts]] = True
        # The rule is taken as sure, but a member may be known only through a pronoun.
        is_pronoun = mentions.kind[parts] == kinds.PRONOUN
        confidences[plural] = confidences[parts][is_pronoun].min(initial=1)
    kept = np.flatnonzero(clustered | (_worth_listing(mentions) & ~analysis.withdrawn))
    agreement = mentions.agreement
    types = np.where(clustered, agreement.type, analysis.types)
    described = (
        (kinds.KINDS, mentions.kind), (kinds.TYPES, types), (GENDERS, agreement.gender),
        (NUMBERS, agreement.number),
    )  # fmt: skip
    columns = (
        *mentions.exact_positions(analysis.extents),
        mentions.tokens.position[mentions.head],
        *(np.array(names, dtype=object)[codes] for names, codes in described),
        confidences,
    )
    stored = map(StoredMention, *(column[kept].tolist() for column in columns))
    clusters: list[dict[int, list[StoredMention]]] = [{} for _ in mentions.tokens.docs]
    singletons: list[list[StoredMention]] = [[] for _ in clusters]
    owners = mentions.doc[kept].tolist(), np.where(clustered, labels, -1)[kept].tolist()
    for doc, label, mention in zip(*owners, stored, strict=True):
        (singletons[doc] if label < 0 else clusters[doc].setdefault(label, [])).append(mention)
    return clusters, singletons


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
