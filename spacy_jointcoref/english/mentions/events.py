"""Verbs that a later phrase may take up, as "the fall" or "that" takes up "fell"."""

import numpy as np

from ...arrays import Bools, Ints, Links, expand_ranges
from ...text.tokens import Tokens
from ..words.labels import DEP, TAG, VERB_TAGS
from ..words.tables import NOUN_SUPERSENSES, Lexicon, key_of
from .phrases import PHRASE, Phrases
from .refined import find_refined_phrases

_OF_EVENTS = [NOUN_SUPERSENSES.index(name) for name in ("act", "event", "process")]
_OF_ACTS_IF_DERIVED = [NOUN_SUPERSENSES.index(name) for name in ("communication", "cognition")]
_SENTENCES_TO_SOURCE_VERB = 3


def find_phrases_and_events(tokens: Tokens, lexicon: Lexicon) -> Phrases:
    found = find_refined_phrases(tokens, lexicon)
    head, demonstrative = found.head, tokens.among(tokens.word, ("this", "that"))
    is_definite = demonstrative[found.start] | tokens.among(tokens.word[found.start], ("the",))
    # A phrase that goes on after its head says itself what it means.
    head = head[is_definite & (found.end == head + 1)]
    rows = lexicon.rows(tokens.strings[word] for word in tokens.lemma[head].tolist())
    is_verb = TAG.among(tokens.tag, VERB_TAGS) & ~tokens.among(tokens.lemma, ("be", "have", "say"))
    is_verb[found.head] = False

    of_event = np.isin(lexicon["supersense"][rows], _OF_EVENTS) | demonstrative[head]
    is_derived = lexicon["source_verb"][rows] != 0
    anaphors = head[
        of_event | (is_derived & np.isin(lexicon["supersense"][rows], _OF_ACTS_IF_DERIVED))
    ]
    is_main = is_verb & DEP.among(tokens.dep, "ROOT conj ccomp")
    owner, verbs = _verbs_before(tokens, is_main, anaphors, 1)
    anaphors = anaphors[owner]
    opens_clause = DEP.among(tokens.dep[anaphors], "nsubj nsubjpass") & (
        tokens.head[anaphors] > anaphors
    )
    nearby = verbs[(tokens.sentence[verbs] < tokens.sentence[anaphors]) | opens_clause]

    owner, verbs = _verbs_before(tokens, is_verb, head, _SENTENCES_TO_SOURCE_VERB)
    derived = tokens.look_up(tokens.lemma[verbs], key_of) == lexicon["source_verb"][rows][owner]
    derived |= tokens.lemma[verbs] == tokens.lemma[head][owner]

    events = np.union1d(nearby, verbs[derived])
    found = Phrases.join([found, Phrases.of(events, events + 1, events, PHRASE)])
    return found[found.text_order()]


def _verbs_before(tokens: Tokens, is_verb: Bools, heads: Ints, sentences: int) -> Links:
    """The number of a head, and the row of a verb at most so many sentences before it."""
    verbs = np.flatnonzero(is_verb)
    first = np.searchsorted(tokens.sentence, tokens.sentence[heads] - sentences)
    first = np.maximum(first, tokens.doc_starts[tokens.doc[heads]])
    owner, which = expand_ranges(np.searchsorted(verbs, first), np.searchsorted(verbs, heads))
    return owner, verbs[which]
