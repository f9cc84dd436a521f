"""The network between the transformer's vectors and the scores.

It uses only what numpy's arrays and torch's tensors have in common, so training and resolving run
the same code.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Ints, bucket
from .inputs import BOUNDARY_CODES, Boundaries, MentionRows

Array = Any
ATTENTION_REACH = 32
"""In mentions. So far back, a pair's score reads the attention between its two head words."""
ENTITY_TYPES = (
    "none", "abstract", "animal", "event", "object", "organization", "person", "place", "plant",
    "substance", "time",
)  # fmt: skip
_DISTANCES = (2, 3, 4, 6, 9, 14, 22, 35, 60, 100, 160)
_ATTENTION_WIDTH = 16


def head_shapes(
    size: int, attention_heads: int, width: int, mention_rows: int, pair_rows: int
) -> dict[str, tuple[int, ...]]:
    """For vectors of this size, with so many attention heads in all the watched layers."""
    wide, narrow = 5 * width // 3, width // 3
    return {
        **{f"from_{word}": (size, wide) for word in ("head", "first", "last")},
        "embed_mention": (mention_rows, wide),
        "to_word": (size, width),
        "to_gender": (size, 1),
        "to_own_scores": (wide, 3),
        "to_type": (wide, len(ENTITY_TYPES)),
        "attention": (attention_heads, 2 * _ATTENTION_WIDTH),
        "to_query": (wide + width, width),
        "to_key": (wide + width, width),
        "embed_distance": (len(_DISTANCES) + 1,),
        "embed_pair": (pair_rows, width),
        "to_anaphor": (wide, width),
        "to_antecedent": (wide, width),
        "from_product": (width, width),
        "from_attention": (_ATTENTION_WIDTH, width),
        "from_gender": (1, width),
        "hidden": (width, width),
        "to_scores": (width, 2),
        **{f"{side}/from_{word}": (size, narrow) for side in ("start", "end") for word in _WORDS},
        **{f"{side}/embed": (BOUNDARY_CODES, narrow) for side in ("start", "end")},
        **{f"{side}/to_score": (narrow,) for side in ("start", "end")},
    }


_WORDS = ("head", "inside", "outside")


class Vectors(NamedTuple):
    """One row a mention."""

    mention: Array
    word: Array
    name_gender: Array
    """What a name says of its bearer's gender. It is 0 for all but names."""


class PairScores(NamedTuple):
    """Against a score of 0 for starting a new entity."""

    found: Array
    given: Array
    """For where the user has chosen the mentions."""


class Head:
    def __init__(
        self,
        weights: Mapping[str, Array],
        array: Callable[[Any], Array] = np.asarray,
        drop: Callable[[Array], Array] = np.asarray,
    ) -> None:
        """`array` turns numpy's arrays into the weights' kind, and `drop` is the dropout."""
        self.w, self._array, self._drop = weights, array, drop

    def vectors(self, words: Array, rows: MentionRows, features: Array) -> Vectors:
        """`features` is the sum of each mention's rows of `embed_mention`."""
        w, head, first = self.w, self._drop(words[rows.head]), self._drop(words[rows.first])
        mention = head @ w["from_head"] + first @ w["from_first"] + features
        mention = mention + self._drop(words[rows.last]) @ w["from_last"]
        gender = (words[rows.name] @ w["to_gender"]) * self._array(rows.is_named[:, None])
        return Vectors(self._drop(_relu(mention)), head @ w["to_word"], gender)

    def attention(self, queries: Array, keys: Array) -> Array:
        """For each mention and each distance back, the attention between the two head words.

        The queries and keys are by attention head, and then by mention.
        """
        heads, n, size = queries.shape
        logits = queries @ keys.swapaxes(1, 2) * size**-0.5
        logits = logits - logits.mean(-1)[..., None]
        mixed = logits.reshape(heads, n * n).T @ self.w["attention"]
        i = np.arange(n)[:, None]
        j = i - 1 - np.arange(ATTENTION_REACH)
        inside, j = self._array((j >= 0)[..., None]), np.maximum(j, 0)
        back, forth = mixed[:, :_ATTENTION_WIDTH], mixed[:, _ATTENTION_WIDTH:]
        return (back[i * n + j] + forth[j * n + i]) * inside

    def own_scores(self, vectors: Vectors) -> Array:
        """How likely each mention is to be an anaphor, an antecedent, and in a cluster at all."""
        return vectors.mention @ self.w["to_own_scores"]

    def similarity(self, vectors: Vectors, anaphors: Ints, distances: Ints) -> Array:
        """The cheap score of these anaphors with every mention."""
        w, wide = self.w, vectors.mention.shape[1]
        query, key = (
            vectors.mention @ w[name][:wide] + vectors.word @ w[name][wide:]
            for name in ("to_query", "to_key")
        )
        own = self.own_scores(vectors)
        scores = query[anaphors] @ key.T * query.shape[1] ** -0.5
        scores = scores + w["embed_distance"][bucket(distances, _DISTANCES)]
        return scores + own[anaphors, :1] + own[:, 1]

    def pairs(
        self, vectors: Vectors, j: Ints, i: Ints, features: Array, attention: Array, gender: Ints
    ) -> PairScores:
        """What is added to the cheap score. `gender` is 1 for "he", -1 for "she", or else 0."""
        w, of_name, of_pronoun = self.w, vectors.name_gender, self._array(gender[:, None])
        hidden = (
            features
            + (vectors.mention @ w["to_anaphor"])[i]
            + (vectors.mention @ w["to_antecedent"])[j]
            + (vectors.word[i] * vectors.word[j]) @ w["from_product"]
            + attention @ w["from_attention"]
            + (of_name[j] * of_pronoun[i] + of_name[i] * of_pronoun[j]) * w["from_gender"]
        )
        scores = _relu(self._drop(_relu(hidden)) @ w["hidden"]) @ w["to_scores"]
        return PairScores(scores[:, 0], scores[:, 1])

    def boundaries(self, words: Array, side: str, choices: Boundaries) -> Array:
        """The score of each word at which a mention could start, or end."""
        head, inside, outside = (words @ self.w[f"{side}/from_{word}"] for word in _WORDS)
        hidden = head[choices.head][:, None] + inside[choices.inside] + outside[choices.outside]
        for codes in choices.codes:
            hidden = hidden + self.w[f"{side}/embed"][codes]
        scores = _relu(hidden) @ self.w[f"{side}/to_score"]
        return scores - 1e4 * self._array(~choices.allowed)


def _relu(values: Array) -> Array:
    return values * (values > 0)
