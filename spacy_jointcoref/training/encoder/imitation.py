"""A student's losses against its teacher's lesson."""

from collections.abc import Mapping

import numpy as np
from torch.nn import functional

from ...arrays import Bools, Ints, Links, places_in
from ...english.mentions.table import Mentions
from .layers import Tensor
from .lessons import Lesson

NEVER = -1e4
# Below this, a score only has to stay low.
_HOPELESS = -8.0
# Where the right links are known, the teacher's count for this much.
_BESIDE_GOLD = 0.4


def by_anaphor(scores: Tensor, i: Ints, mentions: int) -> Tensor:
    """One row a mention: the root's score of 0, and then its pairs'."""
    column = 1 + np.arange(len(i)) - np.searchsorted(i, i)
    table = scores.new_full((mentions, 1 + column.max(initial=0)), NEVER)
    table[:, 0] = 0
    table[i, column] = scores
    return table


def of_reading(
    lesson: Lesson,
    m: Mentions,
    learned: Mapping[str, Tensor],
    words: Tensor,
    attention: Tensor,
    types: Tensor,
) -> dict[str, Tensor]:
    taught = words.new_tensor(lesson.words) / learned["teacher/spread"].detach()
    errors = (words @ learned["teacher/map"] - taught).square().mean(dim=1)
    attended = words.new_tensor(lesson.attention)
    # The two cut their windows in different places.
    in_both = (attended[..., :1] != 0) & (attention[..., :1] != 0)
    apart = functional.huber_loss(attention * in_both, attended * in_both, reduction="none")
    return {
        "taught_words": errors.sum(),
        "taught_heads": errors[m.head].sum(),
        "taught_attention": apart.mean(dim=(1, 2)).sum(),
        "taught_types": _divergence(types, words.new_tensor(lesson.types)).sum(),
    }


def of_links(
    lesson: Lesson,
    m: Mentions,
    has_gold: Bools,
    pairs: Links,
    found: Tensor,
    given: Tensor,
    cheap: Tensor,
) -> dict[str, Tensor]:
    """`pairs` has the teacher's and some more. `cheap` has a row and a column for each mention."""
    (j, i), n = pairs, len(m)
    own = places_in(i * n + j, lesson.i * n + lesson.j)
    weights = 1.0 + m.of_family("he/she", "it", "they")
    weights = found.new_tensor(weights * np.where(has_gold, _BESIDE_GOLD, 1))
    scores = found.new_tensor(lesson.found)
    taught, everywhere = found.new_full(found.shape, NEVER), cheap.new_full(cheap.shape, NEVER)
    taught[own] = everywhere[lesson.i, lesson.j] = scores
    of_given = (by_anaphor(x, lesson.i, n) for x in (given[own], found.new_tensor(lesson.given)))
    everywhere[cheap < NEVER / 2] = NEVER
    matters = (scores > _HOPELESS) | (found[own] > _HOPELESS)
    return {
        "taught_links": _divergence(by_anaphor(found, i, n), by_anaphor(taught, i, n)) @ weights,
        "taught_given": _divergence(*of_given).sum(),
        "taught_similarity": _divergence(
            functional.pad(cheap, (1, 0)), functional.pad(everywhere, (1, 0))
        ).sum(),
        "taught_scores": functional.huber_loss(found[own], scores, reduction="none")[matters].sum(),
    }


def _divergence(scores: Tensor, taught: Tensor) -> Tensor:
    wanted = taught.log_softmax(dim=1)
    return (wanted.exp() * (wanted - scores.log_softmax(dim=1))).sum(dim=1)
