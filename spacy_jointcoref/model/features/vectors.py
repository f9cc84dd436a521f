"""Static word vectors, which let the light model carry what it learns over to similar words."""

import numpy as np

from ...arrays import Floats, Ints, bucket, select
from ...english.mentions.kinds import NOUN, PRONOUN
from ...english.mentions.phrases import once_per_batch
from ...english.mentions.table import Mentions
from ...english.words.labels import NAME_TAGS, TAG
from ...english.words.tables import VECTOR_SIZE
from .of_pairs import only_where
from .registry import pair_feature

VECTOR_NAMES = ("head_vector", "modifier_vector", "governor_vector", "predicate_vector")
VECTORS_SIZE = len(VECTOR_NAMES) * VECTOR_SIZE
# Cosines, in twentieths.
_SIMILARITIES = (1, 3, 5, 7, 9, 12, 15)
_LEVELS = ("none", *(f"{twentieths / 20:.2f}+" for twentieths in (0, *_SIMILARITIES)))


def mention_vectors(m: Mentions) -> Floats:
    """The vectors of `VECTOR_NAMES`, side by side. A person's name and a pronoun have none."""
    tokens, syntax = m.tokens, m.syntax
    is_common = ~TAG.among(tokens.tag, NAME_TAGS + " PRP PRP$ DT CD")
    before = tokens.beside(tokens.lemma * is_common, m.head, -1) * (m.head > m.start)
    words = np.column_stack((_nouns(m), before, syntax.governor_word, syntax.predicate))
    return m.word_vectors[words].reshape(len(m), VECTORS_SIZE)


@once_per_batch
def _nouns(m: Mentions) -> Ints:
    """The head word; or for a name, the noun that describes it, as in "the insurer Aviva"."""
    wording = m.wording
    of_name = np.where(
        wording.second_lemma, wording.second_lemma, wording.lemma * (m.names.person == 0)
    )
    return select([m.kind == NOUN, m.kind == PRONOUN], [wording.lemma, 0], of_name)


def _similarity(m: Mentions, earlier: Ints, later: Ints, j: Ints, i: Ints) -> Ints:
    vectors = m.word_vectors
    is_known = np.count_nonzero(vectors, axis=1) > 0

    def level(j: Ints, i: Ints) -> Ints:
        cosines = np.einsum("ij,ij->i", vectors[earlier[j]], vectors[later[i]])
        return 1 + bucket((20 * cosines).astype(np.int64), _SIMILARITIES)

    return only_where(is_known[earlier][j] & is_known[later][i], j, i, level)


@pair_feature(_LEVELS)
def noun_similarity(m: Mentions, j: Ints, i: Ints) -> Ints:
    """How alike the two nouns are, as "firm" and "retailer" are."""
    nouns = _nouns(m)
    return _similarity(m, nouns, nouns, j, i)


@pair_feature(_LEVELS)
def context_similarity(m: Mentions, j: Ints, i: Ints) -> Ints:
    """How well what is said of a pronoun goes with the antecedent, as "sank" with "ship"."""
    said = np.where(m.syntax.predicate, m.syntax.predicate, m.syntax.governor_word)
    return _similarity(m, _nouns(m), said * (m.kind == PRONOUN), j, i)
