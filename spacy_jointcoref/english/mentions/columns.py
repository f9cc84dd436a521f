"""The basic columns of the mention table, from which its other attributes are computed."""

from functools import cache, cached_property
from typing import Any

import numpy as np
from spacy.tokens import Span

from ...arrays import Bools, Floats, Ints, gather, is_run_start, running_count, select
from ...text.clusters import given_mentions
from ...text.tokens import Tokens
from ..speech.finder import Speech
from ..words import lists as words
from ..words.labels import DEP, NAME_TAGS, TAG, VERB_TAGS
from ..words.tables import Lexicon
from .finder import span_rows
from .kinds import FAMILIES, NAME, NOUN, PRONOUN, VERB
from .phrases import COORDINATION, ENTITY_SPAN, LABEL, Phrases
from .rules import _noun_heads, is_pronoun

_PRONOUN_OF = {
    form: number for number, pronoun in enumerate(words.PRONOUNS) for form in pronoun.forms
} | {"'s": 1}

# Of the noun phrases, a finder keeps more than this share, and a corpus of coreference fewer.
_SHARE_OF_ALL = 0.8


class MentionColumns:
    """Mentions in text order. Every attribute is an array with one value a mention.

    `start`, `end` and `head` are rows of `tokens`.
    """

    def __init__(self, tokens: Tokens, phrases: Phrases, speech: Speech, lexicon: Lexicon) -> None:
        self.tokens, self.phrases, self.speech, self.lexicon = tokens, phrases, speech, lexicon
        self.start, self.end, self.head = phrases.start, phrases.end, phrases.head
        self.doc: Ints = tokens.doc[self.head]
        self.doc_starts: Ints = np.searchsorted(self.doc, np.arange(len(tokens.docs) + 1))
        given = np.array([given_mentions(doc) is not None for doc in tokens.docs])
        self.given: Bools = given[self.doc]
        """Whether the user supplied the mention."""
        self.chosen: Bools = (
            given & _leave_out_phrases(tokens, self.head) if given.any() else given
        )[self.doc]
        """Whether the user supplied only some phrases, which likely corefer, and not all."""
        self.notes: dict[str, Any] = {}
        """For the parts of a model to keep what they have worked out about this batch."""
        self.sentence: Ints = tokens.sentence[self.start]
        self.number_in_batch: Ints = np.arange(len(self))
        conjunct = tokens.child(tokens.dep == DEP["conj"])[self.head]
        self.coordinated: Bools = (conjunct > self.head) & (conjunct < self.end)
        self.coordinated &= (phrases.source == COORDINATION) | self.given

        pronoun = is_pronoun(tokens)[self.head] & ~self.coordinated & (phrases.source != LABEL)
        self.pronoun: Ints = np.where(
            pronoun, tokens.look_up(tokens.word[self.head], lambda w: _PRONOUN_OF.get(w, -1)), -1
        )
        """The index into `words.PRONOUNS`, or -1."""
        self.family: Ints = gather(
            np.array([FAMILIES.index(p.family) for p in words.PRONOUNS]), self.pronoun
        )
        tag = tokens.tag[self.head]
        named = TAG.among(tag, NAME_TAGS) | (
            tokens.capitalised[self.head]
            & (tokens.ent_type[self.head] != 0)
            & ~is_run_start(tokens.sentence)[self.head]
        )
        named |= phrases.source == LABEL
        # A label, a defined term or a name in lower case, which the base took for no entity.
        named |= (phrases.source == ENTITY_SPAN) & (tokens.ent_type[self.head] == 0)
        verb = TAG.among(tag, VERB_TAGS) & (self.end - self.start == 1)
        self.kind: Ints = select([pronoun, named, verb], [PRONOUN, NAME, VERB], NOUN)
        self.reflexive: Bools = pronoun & tokens.among(tokens.word[self.head], words.REFLEXIVES)
        self.possessive: Bools = (tokens.dep[self.head] == DEP["poss"]) | (tag == TAG["PRP$"])
        self.possessive |= pronoun & tokens.among(tokens.word[self.head], words.POSSESSIVES)

    def __len__(self) -> int:
        return len(self.head)

    @cached_property
    def spans(self) -> list[Span]:
        return self.spans_of(self.phrases)

    def spans_of(self, extents: Phrases) -> list[Span]:
        return self.phrases.spans(self.tokens, self.exact_positions(extents))

    def exact_positions(self, extents: Phrases) -> tuple[Ints, Ints]:
        """Token positions in the Doc. The user's own spans keep any white space at their ends."""
        start, end = extents.positions(self.tokens)
        for number, doc in enumerate(self.tokens.docs):
            if group := given_mentions(doc):
                found = self.phrases.find(*span_rows(self.tokens, number, group))
                own = np.array([(span.start, span.end) for span in group])[found >= 0]  # type: ignore[attr-defined]
                start[found[found >= 0]], end[found[found >= 0]] = own.T
        return start, end

    def find(self, doc: int, span: Span) -> int:
        """The number of the mention with this span, or -1."""
        return int(self.phrases.find(*span_rows(self.tokens, doc, [span]))[0])

    @cached_property
    def word_vectors(self) -> Floats:
        """The static vector of each word of the batch."""
        return self.lexicon.vectors(self.tokens.strings)

    @cached_property
    def lexicon_rows(self) -> Ints:
        """The lexicon's row for each word of the batch."""
        return self.lexicon.rows(self.tokens.strings)

    def look_up(self, column: str, word_numbers: Ints) -> Ints:
        return self.lexicon[column][self.lexicon_rows[word_numbers]].astype(np.int64)

    @cached_property
    def _by_head(self) -> Ints:
        by_head = np.full(len(self.tokens), len(self))
        np.minimum.at(by_head, self.head, self.number_in_batch)
        return np.where(by_head < len(self), by_head, -1)

    def headed_by(self, rows: Ints) -> Ints:
        """The widest mention that each token row heads, or -1."""
        return gather(self._by_head, rows, -1)

    def of_family(self, *families: str) -> Bools:
        return _family_table(families)[self.family]

    def in_doc(self, keys: Ints) -> Ints:
        """Keys that are equal only within a Doc. 0 stays 0."""
        return np.where(keys == 0, 0, keys * len(self.tokens.docs) + self.doc)

    def holds(self, flags: Bools) -> Bools:
        """Whether each mention holds one of the flagged tokens."""
        counts = running_count(flags)
        return counts[self.end] > counts[self.start]


@cache
def _family_table(families: tuple[str, ...]) -> Bools:
    return np.array([name in families for name in FAMILIES])


def _leave_out_phrases(tokens: Tokens, heads: Ints) -> Bools:
    """For each Doc, whether mentions with these heads are a selection of its noun phrases."""
    nominal = (_noun_heads(tokens) | is_pronoun(tokens)) & (tokens.tag != TAG["CD"])
    rows, n = np.flatnonzero(nominal & ~tokens.opaque), len(tokens.docs)
    covered = np.bincount(tokens.doc[rows], np.isin(rows, heads), n)
    return covered <= _SHARE_OF_ALL * np.bincount(tokens.doc[rows], minlength=n)
