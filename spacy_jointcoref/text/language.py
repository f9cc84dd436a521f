"""Tells sentences that are not English, in which "he" and "her" are other words."""

import re

import numpy as np

from ..arrays import Bools, Ints, is_run_start
from ..english.words.language_words import ENGLISH_WORDS, FOREIGN_WORDS
from ..english.words.personal_names import NAME_PARTICLES
from ..english.words.tables import Lexicon
from .tokens import Tokens

_OTHER_SCRIPT = re.compile(r"[^\W\0-\u036f]")
_ENOUGH = 1.5
_UNKNOWN_WORD = 0.3
"""Counts for little, since the lexicon has no adjectives, adverbs or jargon."""
_LETTERS_A_WORD = 4
"""In the scripts that have no spaces, where a token may be a whole sentence."""


def foreign_sentences(tokens: Tokens, lexicon: Lexicon, entries: Ints) -> tuple[Bools, Bools]:
    """For each sentence and for each Doc, whether its words speak against English.

    `entries` has the lexicon's row for each word of the batch.
    """
    is_noun_or_verb = (lexicon["supersense"][entries] > 0) | (
        lexicon["verb_supersense"][entries] > 0
    )
    is_word = np.array([len(word) > 2 and word.isalpha() for word in tokens.strings])
    is_accented = is_word & np.array([not word.isascii() for word in tokens.strings])
    in_script = np.array([len(_OTHER_SCRIPT.findall(word)) for word in tokens.strings])[tokens.word]
    # Names are the same in every language.
    counts = ~tokens.upper & (~tokens.capitalised | is_run_start(tokens.sentence))
    is_in_capitals = np.bincount(tokens.doc, 2 * tokens.upper - 1) > 0
    counts = (counts | is_in_capitals[tokens.doc]) & ~tokens.opaque
    own = np.arange(len(tokens))
    before, after = (
        tokens.beside(tokens.capitalised, own, step)
        | tokens.beside(tokens.capitalised, own, 2 * step)
        for step in (-1, 1)
    )
    counts &= ~(tokens.among(tokens.word, NAME_PARTICLES - {"of"}) & (before & after != 0))
    is_english, is_known = tokens.among(tokens.word, ENGLISH_WORDS), is_noun_or_verb[tokens.lemma]
    is_foreign = tokens.among(tokens.word, FOREIGN_WORDS)
    is_foreign |= (is_accented[tokens.word] | (in_script > 1)) & ~tokens.capitalised
    is_unknown = is_word[tokens.word] & ~is_known & ~tokens.capitalised
    weights = np.select(
        [is_english, is_foreign, is_unknown, is_known & is_word[tokens.word]],
        [-2, np.maximum(in_script / _LETTERS_A_WORD, 1), _UNKNOWN_WORD, -_UNKNOWN_WORD],
    )
    by_sentence = np.bincount(tokens.sentence, weights * counts)
    by_doc = np.bincount(tokens.doc, weights * counts, len(tokens.docs)) >= _ENOUGH
    doc_of = tokens.doc[is_run_start(tokens.sentence)]
    return (by_sentence >= _ENOUGH) | by_doc[doc_of], by_doc
