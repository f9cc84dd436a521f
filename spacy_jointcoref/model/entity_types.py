"""An entity's type, learned from all its mentions. Every model uses these same few weights."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from ..arrays import Floats, Ints, gather
from ..english.mentions.agreement import Stated
from ..english.mentions.kinds import KINDS, NAME, PERSON, PRONOUN, TYPES
from ..english.mentions.table import Mentions
from ..english.words.tables import key_of
from ..files.archive import unpack
from .encoder.head import ENTITY_TYPES

WEIGHTS_FILE = Path(__file__).parents[1] / "data" / "types.bin"
N_ROWS = 65521
_DAMPING = 0.75
"""Mentions of one kind say much the same, so n of them count as n to the power of 1 less this."""
_BESIDE_ENCODER = 0.2
_PRONOUN_BESIDE_ENCODER = 2.0
_ENCODER_DOUBT = 0.01
"""What these weights count for beside an encoder, and the least that it leaves to any type."""
_NAMESAKES = 0.7
"""The share of a name's evidence that comes from all its uses, even in other clusters."""
_LEAST_SURE = 0.5
_LEAST_SURE_OF_PERSON = 0.83
"""With an encoder, which takes most strange names for people's."""


def type_number(label: str) -> int:
    """The place of a corpus's label in `TYPES`, less one. An animal or an event is a thing."""
    return TYPES.index(label if label in TYPES else "thing") - 1


def evidence(m: Mentions) -> tuple[Ints, Floats]:
    """For each mention, the rows of the weights that count for it, and three words' vectors."""
    tokens, names, syntax, wording = m.tokens, m.names, m.syntax, m.wording
    key = m.lexicon["key"][m.lexicon_rows].astype(np.int64)
    head, second = tokens.word[m.head], wording.second_lemma
    of_any_mention = (
        np.where(m.kind == PRONOUN, m.family, key[wording.lemma]),
        m.agreement.type,
        m.agreement.supersense,
        m.agreement.animate_share,
        m.look_up("noun_class", wording.lemma),
        m.look_up("plural_share", wording.lemma),
        names.entity_type,
        tokens.tag[m.head],
        wording.determiner,
        syntax.role,
        key[syntax.preposition],
        key[syntax.governor_word] * 16 + syntax.role,
        m.look_up("verb_supersense", syntax.governor_word) * 16 + syntax.role,
        key[tokens.beside(tokens.word, m.start, -1)],
        key[tokens.beside(tokens.word, m.head, 1)],
        key[second],
        m.look_up("supersense", second),
        m.look_up("subject_frame", syntax.governor_word) * 16 + syntax.role,
        m.look_up("supersense", syntax.governor_word) * 16 + syntax.role,
    )
    is_given = m.look_up("name_gender", names.first)
    of_name = (
        key[names.first],
        key[names.last],
        tokens.look_up(head, lambda word: key_of(word[-3:])),
        tokens.look_up(head, lambda word: key_of(word[-2:])),
        m.look_up("supersense", names.first),
        m.look_up("name_gender", names.last) * 8 + m.look_up("animate_share", names.first),
        m.agreement.animate_share * 32 + m.agreement.supersense,
        (key[head] == 0) * 32 + names.entity_type,
        wording.determiner * 32 + names.entity_type,
        np.minimum(names.length, 3) * 32 + names.entity_type,
        np.minimum(names.length, 3) * 32 + is_given,
        np.minimum(names.length, 3) * 32 + m.agreement.supersense,
        (names.person > 0) * 32 + names.entity_type,
        names.is_acronym + 2 * (names.title > 0) + 4 * gather(names.cast.is_thing, m.head),
    )
    columns = np.column_stack([*of_any_mention, *(c * (names.head >= 0) for c in of_name)])
    # A pronoun's surroundings would only blur what it says itself.
    columns[m.kind == PRONOUN, 1:] = 0
    # In place, since a book's table is large and comes when resolving holds the most.
    columns *= 251
    columns += np.arange(columns.shape[1]) * len(KINDS) + m.kind[:, None]
    columns %= N_ROWS
    vectors = np.hstack(
        [m.word_vectors[words] for words in (wording.lemma, second, syntax.governor_word)]
    )
    return columns, vectors * (m.kind != PRONOUN)[:, None]


def pooling(entity: Ints, kind: Ints) -> Any:
    """The matrix that sums each entity's mentions."""
    group = entity * len(KINDS) + kind
    shares = np.bincount(group)[group] ** -_DAMPING
    return csr_array((shares, (entity, np.arange(len(entity)))))


def entity_types(mentions: Mentions, labels: Ints, encoder: Any, stated: Stated | None) -> Ints:
    """For each mention, its entity's place in `TYPES`."""
    if not len(mentions):
        return labels
    logits = _logits(*evidence(mentions))
    if encoder:
        merging = np.eye(len(TYPES) - 1)[list(map(type_number, ENTITY_TYPES[1:]))]
        read = np.log(softmax(encoder.types(mentions)[:, 1:], axis=1) @ merging + _ENCODER_DOUBT)
        is_pronoun = (mentions.kind == PRONOUN)[:, None]
        logits = np.where(
            is_pronoun, _PRONOUN_BESIDE_ENCODER * logits, _BESIDE_ENCODER * logits + read
        )
    named = np.flatnonzero((mentions.kind == NAME) & (mentions.names.key > 0))
    _, name, uses = np.unique(mentions.names.key[named], return_inverse=True, return_counts=True)
    means = np.zeros((len(uses), logits.shape[1]))
    np.add.at(means, name, logits[named] / uses[name, None])
    logits[named] += _NAMESAKES * (means[name] - logits[named])
    probabilities = softmax(pooling(labels, mentions.kind) @ logits, axis=1)
    types = probabilities.argmax(axis=1) + 1
    least = np.where((types == PERSON) & bool(encoder), _LEAST_SURE_OF_PERSON, _LEAST_SURE)
    types *= probabilities.max(axis=1) >= least
    if stated:
        # A known "she" is a person, and a known "it" is none.
        types[labels[stated.gender > 0]] = mentions.agreement.type[stated.gender > 0]
    return types[labels]


def _logits(rows: Ints, vectors: Floats) -> Floats:
    return _weights()["rows"][rows].sum(axis=1) + vectors @ _weights()["vectors"]


@cache
def _weights() -> dict[str, Floats]:
    arrays = unpack(WEIGHTS_FILE.read_bytes(), str(WEIGHTS_FILE))[1]
    return {name: array.astype(np.float32) for name, array in arrays.items()}
