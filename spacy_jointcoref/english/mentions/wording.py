"""The words of each mention, in forms that compare quickly."""

import numpy as np

from ...arrays import Bools, Ints, expand_ranges, first_true, gather, neighbours, pad_groups, select
from ..words import lists as words
from ..words.labels import DEP, NOUN_TAGS, PUNCTUATION_TAGS, TAG
from ..words.tables import key_of
from .columns import MentionColumns
from .kinds import NAME, NOUN, PRONOUN, VERB


class Wording:
    def __init__(self, mentions: MentionColumns) -> None:
        tokens, start, end, head = mentions.tokens, mentions.start, mentions.end, mentions.head
        is_pronoun = mentions.kind == PRONOUN
        self.lemma: Ints = np.where(mentions.kind == NAME, tokens.word[head], tokens.lemma[head])
        self.head_key: Ints = mentions.in_doc(np.where(is_pronoun, 0, self.lemma))
        self.determiner: Ints = _determiners(mentions)

        ignored = TAG.among(tokens.tag, PUNCTUATION_TAGS + " POS")
        ignored |= (tokens.dep == DEP["det"]) & tokens.among(
            tokens.word, ("the", "a", "an", *words.DEMONSTRATIVES)
        )
        checksums = np.array([key_of(word) for word in tokens.strings], dtype=np.int64)
        self._sums = np.concatenate(([0], np.cumsum(checksums[tokens.word] * ~ignored)))
        self.text_key: Ints = self.key(mentions, start, end)
        """Equal for mentions with the same words, but for articles and punctuation."""
        self.core_key: Ints = self.key(mentions, start, head + 1)
        """The same, up to the head."""
        self.previous_head, self.next_head = neighbours(self.head_key)
        self.previous_text, self.next_text = neighbours(np.where(is_pronoun, 0, self.text_key))

        is_content = TAG.among(tokens.tag, NOUN_TAGS + " JJ JJR JJS CD VBN VBG FW")
        owner, rows = expand_ranges(start, np.minimum(end, head + 12))
        content = is_content[rows] & (rows != head[owner])
        owner, rows = owner[content], rows[content]
        before = rows < head[owner]
        self.modifiers: Ints = pad_groups(owner[before], tokens.lemma[rows[before]], len(head), 3)
        self.complements: Ints = pad_groups(
            owner[~before], tokens.lemma[rows[~before]], len(head), 3
        )
        self.count: Ints = gather(tokens.word, tokens.child(tokens.dep == DEP["nummod"])[head])
        self.possessor: Ints = mentions.headed_by(tokens.child(tokens.dep == DEP["poss"])[head])
        self.second_lemma: Ints = _second_lemmas(mentions)
        """The noun that an apposition or a copula equates with the mention."""
        self.verb_key: Ints = select(
            [mentions.kind == VERB, mentions.kind == NOUN],
            [checksums[self.lemma], mentions.look_up("source_verb", self.lemma)],
        )

    def key(self, mentions: MentionColumns, start: Ints, end: Ints) -> Ints:
        sums = self._sums[end] - self._sums[start]
        return mentions.in_doc(np.unique(np.append(sums, 0), return_inverse=True)[1][:-1])


def _determiners(mentions: MentionColumns) -> Ints:
    tokens = mentions.tokens
    row = tokens.child(DEP.among(tokens.dep, "det poss"))[mentions.head]
    row = np.where(row >= mentions.start, row, -1)
    word, counted = gather(tokens.word, row), tokens.child(tokens.dep == DEP["nummod"])
    return first_true(
        tokens.among(word, ("the",)),
        tokens.among(word, ("a", "an", "another")),
        tokens.among(word, words.DEMONSTRATIVES),
        gather(tokens.dep, row) == DEP["poss"],
        tokens.among(word, words.QUANTIFIERS),
        tokens.among(word, words.NEGATIVES),
        counted[mentions.head] >= 0,
        row >= 0,
    )


def _second_lemmas(mentions: MentionColumns) -> Ints:
    tokens, head = mentions.tokens, mentions.head
    common = TAG.among(tokens.tag, "NN NNS")
    apposition = tokens.child(common & (tokens.dep == DEP["appos"]))[head]
    predicate = tokens.child(common & (tokens.dep == DEP["attr"]))[tokens.head[head]]
    predicate = np.where(tokens.dep[head] == DEP["nsubj"], predicate, -1)
    title = tokens.child(common & DEP.among(tokens.dep, "compound nmod"))[head]
    title = np.where(mentions.kind == NAME, title, -1)
    return gather(tokens.lemma, np.maximum(np.maximum(apposition, title), predicate))


def shared_words(a: Ints, b: Ints) -> Ints:
    """For rows of padded words, how many of those in `a` are in `b`."""
    found = np.zeros(a.shape, dtype=bool)
    for column in b.T:
        found |= a == column[:, None]
    return count_words(found & (a != 0))


def count_words(table: Ints | Bools) -> Ints:
    return (table != 0) @ np.ones(table.shape[1], dtype=np.int64)
