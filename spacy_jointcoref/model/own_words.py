"""A suggester and scorer for the words of a user's own field, such as "the desk" for a firm.

The networks know only the words of their corpora, and a few documents barely move them. These
weights are kept by the anaphor's words, so they learn fast and change little in other texts.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack
from thinc.api import Model

from ..arrays import Bools, Floats, Ints, Links, nearest, running_count
from ..english.mentions.kinds import NAME, NOUN, PRONOUN
from ..english.mentions.table import Mentions
from ..english.words.tables import key_of
from .features.candidates import within_chapter
from .features.of_mentions import form
from .features.space import Graph
from .features.templates import ALL
from .model import Scorer
from .scores import Gradient, Scores

TERM = "own_words"
_SLOTS, _CROSSED_SLOTS = 1 << 18, 1 << 20
_SIZE = 2 * _SLOTS + _CROSSED_SLOTS
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
# The inputs' values. All weights cost alike, so a larger value learns faster. Pronouns are in every
# text, so theirs must learn slowly. What a form learns carries over to other words.
_PACE, _PRONOUN_SHARE = 20.0, 0.1
_WORD_PACE, _FORM_PACE, _VERB_PACE = 2.0, 4.0, 10.0
_PAIRS_AT_ONCE = 1 << 14
_SUGGESTED_NAMES = 6


def build_own_words() -> Scorer:
    model: Scorer = Model(TERM, _forward, init=_init)
    model.attrs.update(suggester=partial(_suggest, model), shapes=_shapes)
    return model


def note_descriptions(model: Scorer, m: Mentions, labels: Ints) -> None:
    """Marks the nouns that stand for a name in these clusters, so that names are proposed."""
    stands_for_name = np.isin(labels, labels[(m.kind == NAME) & (labels != 0)]) & (m.kind == NOUN)
    np.asarray(model.get_param("descriptions"))[_slots(phrases(m)[stands_for_name])] = 1


def weights_of(model: Scorer) -> Floats:
    """A pipeline of release 2ac5f28 has only the first of them."""
    weights = np.asarray(model.get_param("weights"))
    return np.pad(weights, (0, _SIZE - len(weights))) if len(weights) < _SIZE else weights


def pair_inputs(graph: Graph, pairs: Ints) -> csr_array:
    m, j, i = graph.mentions, graph.j[pairs], graph.i[pairs]
    is_pronoun, phrase, verb = m.kind[i] == PRONOUN, phrases(m)[i], verbs(m)
    # Only the verbs tell "Ann rang Mia. She asked" from "Ann rang Mia. She answered".
    by_verb = [_slots(phrase, n, m.syntax.role[j], verb[end]) for n, end in enumerate((j, i))]
    inputs = (
        _sparse(_described(m, j, i), _PACE * np.where(is_pronoun, _PRONOUN_SHARE, 1)),
        _crossed(graph, "pair", pairs, i),
        _sparse(by_verb, _VERB_PACE * is_pronoun),
    )
    return hstack(inputs, format="csr")


def root_inputs(graph: Graph) -> csr_array:
    n = len(graph.mentions)
    empty = csr_array((n, _SLOTS), dtype=np.float32)
    return hstack((empty, _crossed(graph, "mention", ALL, np.arange(n)), empty), format="csr")


def _sparse(slots: list[Ints], values: Floats) -> csr_array:
    """Each row has its value in all its slots."""
    entries = np.repeat(values.astype(np.float32), len(slots)), np.column_stack(slots).ravel()
    return csr_array((*entries, np.arange(len(values) + 1) * len(slots)), (len(values), _SLOTS))


def _shapes(model: Scorer, space: Any) -> dict[str, tuple[int, ...]]:
    return {"descriptions": (_SLOTS,)}


def _init(model: Scorer, X: Any = None, Y: Any = None) -> None:
    for name, size in (("weights", _SIZE), ("descriptions", _SLOTS)):
        model.set_param(name, model.ops.alloc1f(size))


def _suggest(model: Scorer, m: Mentions) -> Links:
    """The last few names, and the text's first, however far back it is."""
    wanted = np.asarray(model.get_param("descriptions"))[_slots(phrases(m))] > 0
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
    graph, weights = scores.graph, weights_of(model)
    blocks = np.array_split(np.arange(len(graph.i)), len(graph.i) // _PAIRS_AT_ONCE + 1)
    pairs = np.concatenate([pair_inputs(graph, block) @ weights for block in blocks])
    scores.add(TERM, pairs=pairs, roots=root_inputs(graph) @ weights)
    # `training.lessons` fits these weights. To spaCy's optimizer they are frozen.
    return scores, lambda gradient: None


def _crossed(graph: Graph, group: str, which: Any, anaphors: Ints) -> csr_array:
    """The model's own features, once for each anaphor's words and once for each form."""
    m, x = graph.mentions, graph.rows(group, which)
    keys = np.column_stack((phrases(m), form(m)))
    offsets = _slots(keys.ravel(), group == "pair", np.tile((0, 1), len(m))).reshape(keys.shape)
    offsets = np.repeat(offsets[anaphors] * (_CROSSED_SLOTS // _SLOTS), np.diff(x.indptr), axis=0)
    columns = (offsets + x.indices[:, None]) % _CROSSED_SLOTS
    values = np.tile(np.array((_WORD_PACE, _FORM_PACE), np.float32), x.nnz)
    return csr_array((values, columns.ravel(), 2 * x.indptr), (len(anaphors), _CROSSED_SLOTS))


def _described(m: Mentions, j: Ints, i: Ints) -> list[Ints]:
    """One column for each way to describe an antecedent, crossed with the anaphor's words."""
    phrase, kind, names = phrases(m), m.kind[j], running_count(m.kind == NAME)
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
    return [_slots(phrase[i], n, *own) for n, own in enumerate(descriptions)]


def phrases(m: Mentions) -> Ints:
    """A key for each mention's head word and kind of determiner, the same in every text."""
    word = np.where(m.kind == PRONOUN, m.family, m.tokens.look_up(m.wording.lemma, key_of))
    return _slots(word, m.wording.determiner, m.agreement.number)


def verbs(m: Mentions) -> Ints:
    """A key for the word that governs each mention."""
    return m.tokens.look_up(m.syntax.governor_word, key_of)


def _is_first_name(m: Mentions) -> Bools:
    """Whether a mention has the head of its text's first name."""
    names = np.flatnonzero(m.kind == NAME)
    firsts = names[np.unique(m.doc[names], return_index=True)[1]]
    return np.isin(m.wording.head_key, m.wording.head_key[firsts])


def _slots(first: Ints, *others: Any) -> Ints:
    return (hashed(first, *others) >> 40) % _SLOTS


def hashed(first: Ints, *others: Any) -> Ints:
    mixed = np.zeros(len(first), np.uint64)
    for column in (first, *others):
        mixed ^= (mixed >> np.uint64(29)) ^ np.asarray(column).astype(np.uint64)
        mixed *= _HASH_FACTOR
    return mixed.astype(np.int64)
