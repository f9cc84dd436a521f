"""Runs the transformer over the windows of a batch, and keeps what the scores of pairs need."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...english.mentions.table import Mentions
from ...english.words.labels import ENTITY
from ..features.templates import Columns, Templates, Vocabulary
from .head import ATTENTION_REACH, Head, Vectors
from .inputs import BOUNDARY_REACH, boundary_choices, has_free_boundaries, mention_rows
from .pieces import Speller
from .settings import EncoderSettings
from .small import SmallTransformer
from .transformer import Transformer
from .windows import Window, windows_of

# How much likelier, as a logit, another boundary must be than the finder's.
_BOUNDARY_MARGIN = 0.5


@dataclass
class Reading:
    """One row a mention, in half precision, so that a book's fit in memory."""

    vectors: Vectors
    attention: Floats
    start: Ints
    end: Ints
    """With `start`, the boundaries that the encoder prefers."""

    def vectors_of(self, mentions: Ints | slice) -> Vectors:
        return Vectors(*(column[mentions].astype(np.float32) for column in self.vectors))


def read(
    m: Mentions,
    transformer: Transformer | SmallTransformer,
    pieces: Speller,
    head: Head,
    settings: EncoderSettings,
    all_words: Floats | None = None,
) -> Reading:
    """`all_words` is filled with the vector of each token, for a student to learn from."""
    widths = (head.w[name].shape[1] for name in ("from_head", "to_word", "to_gender"))
    reading = Reading(
        Vectors(*(np.zeros((len(m), width), np.float16) for width in widths)),
        np.zeros((len(m), ATTENTION_REACH, len(head.w["from_attention"])), np.float16),
        m.start.copy(),
        m.end.copy(),
    )
    features = Templates(settings.mention_features, "mention").encoder(Columns(m, Vocabulary()))
    is_free = has_free_boundaries(m)
    for doc in range(len(m.tokens.docs)):
        for window in windows_of(m.tokens, doc, pieces, settings.window, settings.context):
            edges = (window.rows.start, window.own_start, window.rows.stop)
            first, own_first, last = np.searchsorted(m.start, edges).tolist()
            if own_first == last:
                continue
            own = slice(own_first, last)
            heads = mention_rows(m, slice(first, last), window.rows).head
            words, attention = _read_window(window, heads, transformer, head)
            if all_words is not None:
                all_words[window.rows] = words
            reading.attention[own] = attention[own_first - first :]
            embedded = features(own) @ head.w["embed_mention"]
            vectors = head.vectors(words, mention_rows(m, own, window.rows), embedded)
            for column, values in zip(reading.vectors, vectors, strict=True):
                column[own] = values
            is_inside = (m.end[own] <= window.rows.stop) & is_free[own]
            _move_boundaries(reading, m, own_first + np.flatnonzero(is_inside), words, window, head)
    return reading


def _read_window(
    window: Window, heads: Ints, transformer: Transformer | SmallTransformer, head: Head
) -> tuple[Floats, Floats]:
    vectors, watched = transformer(window, window.first_piece[heads])
    by_head = [layer.reshape(len(heads), 3, transformer.heads, -1) for layer in watched]
    queries, keys, _ = np.concatenate(by_head, axis=2).transpose(1, 2, 0, 3)
    words = (vectors[window.first_piece] + vectors[window.last_piece]) / 2
    return words, head.attention(queries, keys)


def _move_boundaries(
    reading: Reading, m: Mentions, which: Ints, words: Floats, window: Window, head: Head
) -> None:
    for side, column, step in (("start", reading.start, -1), ("end", reading.end, 1)):
        found = m.end[which] - 1 - m.head[which] if step > 0 else m.head[which] - m.start[which]
        movable, found = which[found < BOUNDARY_REACH[side]], found[found < BOUNDARY_REACH[side]]
        choices = boundary_choices(m, movable, side, window.rows)
        scores = head.boundaries(words, side, choices)
        scores[np.arange(len(movable)), found] += _BOUNDARY_MARGIN
        inside, outside = (window.rows.start + rows for rows in (choices.inside, choices.outside))
        tokens, later = m.tokens, np.maximum(inside, outside)
        cuts_name = tokens.capitalised[inside] & tokens.capitalised[outside]
        cuts_name |= (tokens.ent_type[later] == ENTITY["ORG"]) & ~tokens.ent_begins[later]
        cuts_name &= inside != outside
        scores[cuts_name & (np.arange(scores.shape[1]) != found[:, None])] = -np.inf
        column[movable] += step * (scores.argmax(axis=1) - found)
