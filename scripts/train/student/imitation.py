"""A student's losses against its teacher's lesson."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from torch.nn import functional

from spacy_jointcoref.arrays import Bools, Links, places_in
from spacy_jointcoref.english.mentions.table import Mentions
from spacy_jointcoref.training.encoder.layers import Tensor
from spacy_jointcoref.training.encoder.losses import NEVER, by_anaphor

from .lessons import Lesson

_WEIGHTS = {
    "links": 2.0, "given": 0.3, "similarity": 0.4, "scores": 0.04, "words": 1.5, "heads": 3.0,
    "attention": 1.0, "types": 0.2,
}  # fmt: skip
# Below this, a score only has to stay low.
_HOPELESS = -8.0
# Where the right links are known, the teacher's count for this much.
_BESIDE_GOLD = 0.4


@dataclass
class Imitation:
    lesson: Lesson
    vector_share: float
    """How much the teacher's vectors and attention count, beside its scores."""

    def of_reading(
        self,
        m: Mentions,
        learned: Mapping[str, Tensor],
        words: Tensor,
        attention: Tensor,
        types: Tensor,
    ) -> dict[str, Tensor]:
        lesson = self.lesson
        taught = words.new_tensor(lesson.words) / learned["teacher/spread"].detach()
        errors = (words @ learned["teacher/map"] - taught).square().mean(dim=1)
        attended = words.new_tensor(lesson.attention)
        # The two cut their windows in different places.
        in_both = (attended[..., :1] != 0) & (attention[..., :1] != 0)
        apart = functional.huber_loss(attention * in_both, attended * in_both, reduction="none")
        losses = {
            "words": self.vector_share * errors.sum(),
            "heads": self.vector_share * errors[m.head].sum(),
            "attention": self.vector_share * apart.mean(dim=(1, 2)).sum(),
            "types": _divergence(types, words.new_tensor(lesson.types)).sum(),
        }
        return _weighted(losses)

    def of_links(
        self,
        m: Mentions,
        has_gold: Bools,
        pairs: Links,
        found: Tensor,
        given: Tensor,
        cheap: Tensor,
    ) -> dict[str, Tensor]:
        """`pairs` has the teacher's and some more. `cheap` is by anaphor and antecedent."""
        lesson, (j, i), n = self.lesson, pairs, len(m)
        own = places_in(i * n + j, lesson.i * n + lesson.j)
        weights = 1.0 + m.of_family("he/she", "it", "they")
        weights = found.new_tensor(weights * np.where(has_gold, _BESIDE_GOLD, 1))
        scores = found.new_tensor(lesson.found)
        taught, everywhere = found.new_full(found.shape, NEVER), cheap.new_full(cheap.shape, NEVER)
        taught[own] = everywhere[lesson.i, lesson.j] = scores
        of_given = (
            by_anaphor(x, lesson.i, n) for x in (given[own], found.new_tensor(lesson.given))
        )
        everywhere[cheap < NEVER / 2] = NEVER
        matters = (scores > _HOPELESS) | (found[own] > _HOPELESS)
        losses = {
            "links": _divergence(by_anaphor(found, i, n), by_anaphor(taught, i, n)) @ weights,
            "given": _divergence(*of_given).sum(),
            "similarity": _divergence(
                functional.pad(cheap, (1, 0)), functional.pad(everywhere, (1, 0))
            ).sum(),
            "scores": functional.huber_loss(found[own], scores, reduction="none")[matters].sum(),
        }
        return _weighted(losses)


def _weighted(losses: dict[str, Tensor]) -> dict[str, Tensor]:
    return {f"taught_{name}": _WEIGHTS[name] * loss for name, loss in losses.items()}


def _divergence(scores: Tensor, taught: Tensor) -> Tensor:
    wanted = taught.log_softmax(dim=1)
    return (wanted.exp() * (wanted - scores.log_softmax(dim=1))).sum(dim=1)
