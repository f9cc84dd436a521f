"""The encoder's losses on one batch."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import torch
from torch.nn import functional

from ...arrays import Bools, Ints, Links, gather
from ...english.mentions.kinds import APPOSITION
from ...english.mentions.table import Mentions
from ...model.encoder.head import ATTENTION_REACH, ENTITY_TYPES, Head, Vectors
from ...model.encoder.inputs import (
    BOUNDARY_REACH,
    best_columns,
    boundary_choices,
    has_free_boundaries,
    may_suggest,
    mention_rows,
    pronoun_genders,
)
from ...model.encoder.settings import EncoderSettings
from ...model.encoder.windows import Window
from ...model.features.candidates import distinct
from ...model.features.templates import ALL, Columns, Templates, Vocabulary
from ..gold import Alignment, Gold
from .layers import Dropout, Layers, Tensor

NEVER = -1e4
_WEIGHTS = {
    "links": 1.0, "similarity": 0.3, "pairs": 0.15, "given": 0.3, "clustered": 0.3, "types": 0.15,
    "boundaries": 0.4,
}  # fmt: skip
# A corpus that labels one pronoun in a text would otherwise count for little.
_LONE_PRONOUN_WEIGHT = 3.0
_RIGHT_PAIR_WEIGHT = 4.0
_HEAD_DROPOUT = 0.2


class Teacher(Protocol):
    """Gives further losses, already weighted, against what another encoder made of a batch."""

    def of_reading(
        self,
        m: Mentions,
        learned: Mapping[str, Tensor],
        words: Tensor,
        attention: Tensor,
        types: Tensor,
    ) -> dict[str, Tensor]: ...

    def of_links(
        self,
        m: Mentions,
        has_gold: Bools,
        pairs: Links,
        found: Tensor,
        given: Tensor,
        cheap: Tensor,
    ) -> dict[str, Tensor]: ...


@dataclass
class EncoderBatch:
    mentions: Mentions
    gold: Gold
    candidates: Links
    """The pairs of the recipe's other suggesters."""
    windows: list[Window]
    spans: Alignment
    """The right boundaries, where they are known."""
    types: Ints
    """An index into `ENTITY_TYPES`, or -1 where the corpus has none."""
    teacher: Teacher | None = None

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.mentions, Vocabulary())


def by_anaphor(scores: Tensor, i: Ints, mentions: int) -> Tensor:
    """One row a mention: the root's score of 0, and then its pairs'."""
    column = 1 + np.arange(len(i)) - np.searchsorted(i, i)
    table = scores.new_full((mentions, 1 + column.max(initial=0)), NEVER)
    table[:, 0] = 0
    table[i, column] = scores
    return table


def boundary_targets(mentions: Mentions, clustered: Alignment, typed: Alignment) -> Alignment:
    """Typed mentions part a phrase from its apposition, so they count only elsewhere."""
    syntax = mentions.syntax
    apposed = np.flatnonzero(syntax.role == APPOSITION)
    near_apposition = np.isin(mentions.head, [syntax.governor[apposed], mentions.head[apposed]])
    spans = np.where(clustered.group != 0, clustered, np.array(typed) * ~near_apposition)
    # A phrase that the finder offers with two boundaries has one right answer.
    key = 2 * mentions.head + mentions.coordinated
    source = np.full(2 * len(mentions.tokens), -1)
    for known in (spans[2] != 0, clustered.group != 0):
        source[key[known]] = np.flatnonzero(known)
    return Alignment(*(gather(column, source[key]) for column in spans))


def type_number(label: str) -> int:
    return ENTITY_TYPES.index(label) if label in ENTITY_TYPES else 0


class Losses:
    def __init__(self, layers: Layers, settings: EncoderSettings) -> None:
        self._layers, self._settings, self._device = layers, settings, layers.device
        self._drop = Dropout(_HEAD_DROPOUT / (1 + settings.is_small), layers.device)
        self.of_mentions = Templates(settings.mention_features, "mention")
        self.of_pairs = Templates(settings.pair_features, "pair")

    def __call__(self, batch: EncoderBatch, learned: Mapping[str, Tensor]) -> dict[str, Tensor]:
        m, head = batch.mentions, Head(learned, self._floats, self._drop)
        words, attention = self.read(batch, head)
        features = self._embedded(self.of_mentions, batch.columns, learned["embed_mention"])
        vectors = head.vectors(words, mention_rows(m, ALL, slice(0, len(words))), features)
        losses = self._link_losses(batch, head, vectors, attention)
        complete, typed = np.flatnonzero(batch.gold.complete), np.flatnonzero(batch.types >= 0)
        sizes = np.bincount(batch.gold.labels)[batch.gold.labels] * (batch.gold.labels != 0)
        losses["clustered"] = functional.binary_cross_entropy_with_logits(
            head.own_scores(vectors)[complete, 2],
            self._floats(sizes[complete] > 1),
            reduction="sum",
        )
        types = vectors.mention @ learned["to_type"]
        losses["types"] = self._choice_loss(types[typed], batch.types[typed])
        if batch.teacher:
            losses |= batch.teacher.of_reading(m, learned, words, attention, types)
        losses["boundaries"] = sum(
            self._boundary_loss(batch, head, words, s) for s in BOUNDARY_REACH
        )
        return {name: _WEIGHTS.get(name, 1) * loss for name, loss in losses.items()}

    def read(self, batch: EncoderBatch, head: Head) -> tuple[Tensor, Tensor]:
        """The vector of each token, and the attention between the mentions' heads."""
        m, windows = batch.mentions, batch.windows
        offsets = np.cumsum([0, *(len(window.pieces) for window in windows[:-1])])
        first = np.concatenate([w.first_piece + n for w, n in zip(windows, offsets, strict=True)])
        last = np.concatenate([w.last_piece + n for w, n in zip(windows, offsets, strict=True)])
        pieces, queries, keys = self._layers(windows, head.w, first[m.head])
        counts = np.diff(np.searchsorted(m.start, [0, *(w.rows.stop for w in windows)])).tolist()
        own = zip(queries.split(counts, 1), keys.split(counts, 1), strict=True)
        attention = torch.cat([head.attention(q, k) for q, k in own if q.shape[1]])
        return (pieces[first] + pieces[last]) / 2, attention

    def _link_losses(
        self, batch: EncoderBatch, head: Head, vectors: Vectors, attention: Tensor
    ) -> dict[str, Tensor]:
        m, gold, every = batch.mentions, batch.gold, batch.mentions.number_in_batch
        scored = gold.supervised | (batch.teacher is not None)
        anaphors = np.flatnonzero(scored)
        similarity = head.similarity(vectors, anaphors, anaphors[:, None] - every)
        near = may_suggest(m, anaphors, every)
        rows, best = best_columns(
            similarity.detach().cpu().numpy(), near, self._settings.suggestions
        )
        j, i = distinct(m, [batch.candidates, (best, anaphors[rows])])
        j, i = j[scored[i]], i[scored[i]]
        rows, back = np.searchsorted(anaphors, i), np.minimum(i - j, ATTENTION_REACH) - 1
        features = self._embedded(self.of_pairs, batch.columns.of_pairs(j, i), head.w["embed_pair"])
        attention = attention[i, back] * self._floats(i - j <= ATTENTION_REACH)[:, None]
        added = head.pairs(vectors, j, i, features, attention, pronoun_genders(m))
        found, given = (similarity[rows, j] + scores for scores in added)

        right, wrong = gold.judge(m, j, i)
        counts = np.maximum(np.bincount(i, right, len(m)), 1)
        weights = np.where(right, _RIGHT_PAIR_WEIGHT / np.maximum(counts[j], counts[i]), wrong)
        chosen = gold.complete[i] & (gold.labels[j] != 0) & (gold.labels[i] != 0)
        near_rows, near_j = np.nonzero(near)
        taught = batch.teacher and batch.teacher.of_links(
            m, gold.supervised, (j, i), found, given, similarity + self._floats(NEVER * ~near)
        )
        return (taught or {}) | {
            "links": self._tree_loss(batch, found, j, i),
            "similarity": self._tree_loss(
                batch, similarity[near_rows, near_j], near_j, anaphors[near_rows]
            ),
            "given": self._tree_loss(batch, given[chosen], j[chosen], i[chosen]),
            # A tree never learns to score a cluster's other pairs, which the ILP adds up.
            "pairs": functional.binary_cross_entropy_with_logits(
                found,
                self._floats(right),
                self._floats(weights * ~gold.sparse[i]),
                reduction="sum",
            ),
        }

    def _tree_loss(self, batch: EncoderBatch, scores: Tensor, j: Ints, i: Ints) -> Tensor:
        """The marginal likelihood of each anaphor's right choices. The root scores 0."""
        gold, (right, wrong) = batch.gold, batch.gold.judge(batch.mentions, j, i)
        has_right = np.bincount(i, right, len(gold.labels)) > 0
        allowed = right | (~wrong & (gold.sparse & ~has_right)[i])
        table = by_anaphor(scores, i, len(has_right))

        def total(pairs: Bools, roots: Bools) -> Tensor:
            mask = by_anaphor(self._floats(NEVER * ~pairs), i, len(roots))
            mask[:, 0] = self._floats(NEVER * ~roots)
            return (table + mask).logsumexp(dim=1)

        losses = total(allowed | wrong, np.ones_like(has_right)) - total(allowed, ~has_right)
        return losses @ self._floats(
            np.where(gold.sparse, _LONE_PRONOUN_WEIGHT, 1) * gold.supervised
        )

    def _boundary_loss(self, batch: EncoderBatch, head: Head, words: Tensor, side: str) -> Tensor:
        m, spans = batch.mentions, batch.spans
        distance = spans.end - 1 - m.head if side == "end" else m.head - spans.start
        known = (spans.group != 0) & (distance >= 0) & (distance < BOUNDARY_REACH[side])
        which = np.flatnonzero(known & has_free_boundaries(m))
        if not len(which):
            return words.new_zeros(())
        choices = boundary_choices(m, which, side, slice(0, len(words)))
        possible = choices.allowed[np.arange(len(which)), distance[which]]
        scores = head.boundaries(self._drop(words), side, choices)
        return self._choice_loss(scores[possible], distance[which][possible])

    def _choice_loss(self, scores: Tensor, right: Ints) -> Tensor:
        target = torch.as_tensor(right, dtype=torch.int64, device=self._device)
        return functional.cross_entropy(scores, target, reduction="sum")

    def _embedded(self, templates: Templates, columns: Columns, table: Tensor) -> Tensor:
        return self._floats(templates.encoder(columns)(ALL).toarray()) @ table

    def _floats(self, values: Any) -> Tensor:
        return torch.as_tensor(np.asarray(values, dtype=np.float32), device=self._device)
