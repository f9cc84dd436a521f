"""A suggester and scorer for the words of a user's own field, such as "the desk" for a firm.

The networks know only the words of their corpora, and a few documents barely move them. These
weights are kept by word, so they learn fast and change nothing in a text without those words.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from thinc.api import Model

from ..arrays import Bools, Ints, Links, nearest, running_count
from ..english.mentions.kinds import NAME, NOUN, PRONOUN
from ..english.mentions.table import Mentions
from ..english.words.tables import key_of
from .features.candidates import within_chapter
from .features.space import Graph
from .model import Scorer
from .scores import Gradient, Scores

TERM = "own_words"
_SLOTS = 1 << 18
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
# How much faster than the networks' these weights move. Pronouns are in every text, so
# theirs must not.
_PACE, _PRONOUN_SHARE = 20.0, 0.1
_SUGGESTED_NAMES = 6


def build_own_words() -> Scorer:
    model: Scorer = Model(TERM, _forward, init=_init)
    model.attrs["suggester"] = partial(_suggest, model)
    return model


def note_descriptions(model: Scorer, m: Mentions, labels: Ints) -> None:
    """Marks the nouns that stand for a name in these clusters, so that names are proposed."""
    stands_for_name = np.isin(labels, labels[(m.kind == NAME) & (labels != 0)]) & (m.kind == NOUN)
    np.asarray(model.get_param("descriptions"))[_slots(_phrases(m)[stands_for_name])] = 1


def _init(model: Scorer, X: Any = None, Y: Any = None) -> None:
    for name in ("weights", "descriptions"):
        model.set_param(name, model.ops.alloc1f(_SLOTS))


def _suggest(model: Scorer, m: Mentions) -> Links:
    """The last few names, and the text's first, however far back it is."""
    wanted = np.asarray(model.get_param("descriptions"))[_slots(_phrases(m))] > 0
    j, i = np.concatenate(
        [
            nearest([m.in_doc(offered * 1)], [m.in_doc(wanted * 1)], count)
            for offered, count in ((m.kind == NAME, _SUGGESTED_NAMES), (_is_first_name(m), 1))
        ],
        axis=1,
    )
    near = within_chapter(m, j, i)
    return j[near], i[near]


def _forward(
    model: Scorer, scores: Scores, is_train: bool
) -> tuple[Scores, Callable[[Gradient], None]]:
    weights, slots = np.asarray(model.get_param("weights")), _pair_slots(scores.graph)
    shares = np.where(scores.graph.mentions.kind == PRONOUN, _PRONOUN_SHARE, 1)[scores.graph.i]
    scores.add(TERM, pairs=(_PACE * shares * weights[slots].sum(axis=0)).astype(np.float32))

    def backprop(gradient: Gradient) -> None:
        sums = np.bincount(slots.ravel(), np.tile(shares * gradient.pairs, len(slots)), _SLOTS)
        model.inc_grad("weights", model.ops.asarray_f(sums))  # type: ignore[arg-type]

    return scores, backprop


def _pair_slots(graph: Graph) -> Ints:
    """One row for each way to describe an antecedent, crossed with the anaphor's words."""
    m, j, i = graph.mentions, graph.j, graph.i
    phrase, kind, names = _phrases(m), m.kind[j], running_count(m.kind == NAME)
    # Only what holds for other names too.
    word = np.where(kind == NAME, 0, phrase[j])
    same_head = m.wording.lemma[j] == m.wording.lemma[i]
    descriptions = (
        (same_head,),
        (same_head, kind),
        (same_head, word),
        (same_head, kind, m.agreement.type[j]),
        (same_head, kind, m.syntax.role[j]),
        (same_head, kind, _is_first_name(m)[j]),
        (same_head, kind, np.minimum(names[i] - names[j + 1], 3)),
    )
    return np.stack([_slots(phrase[i], n, *own) for n, own in enumerate(descriptions)])


def _phrases(m: Mentions) -> Ints:
    """A key for each mention's head word and kind of determiner, the same in every text."""
    word = np.where(m.kind == PRONOUN, m.family, m.tokens.look_up(m.wording.lemma, key_of))
    return _slots(word, m.wording.determiner, m.agreement.number)


def _is_first_name(m: Mentions) -> Bools:
    """Whether a mention has the head of its text's first name."""
    names = np.flatnonzero(m.kind == NAME)
    firsts = names[np.unique(m.doc[names], return_index=True)[1]]
    return np.isin(m.wording.head_key, m.wording.head_key[firsts])


def _slots(first: Ints, *others: Any) -> Ints:
    mixed = np.zeros(len(first), np.uint64)
    for column in (first, *others):
        mixed = (mixed ^ (mixed >> np.uint64(29)) ^ np.asarray(column, np.uint64)) * _HASH_FACTOR
    return (mixed >> np.uint64(40)).astype(np.int64) % _SLOTS
