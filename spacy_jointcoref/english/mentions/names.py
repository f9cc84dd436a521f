"""The proper name in each mention: its words, title and initials."""

import numpy as np

from ...arrays import (
    Bools,
    Ints,
    expand_ranges,
    gather,
    is_run_start,
    nearest_before,
    neighbours,
    pad_groups,
    select,
)
from ..names.finder import Cast
from ..words import lists as words
from ..words.labels import DEP, ENTITY, NAME_TAGS, TAG
from .columns import MentionColumns
from .kinds import NAME, NOUN
from .phrases import MODIFIER, PHRASE
from .rules import entity_ranges
from .wording import Wording, count_words

WIDTH = 4


class Names:
    def __init__(self, mentions: MentionColumns, wording: Wording, cast: Cast) -> None:
        tokens, n = mentions.tokens, len(mentions)
        proper = TAG.among(tokens.tag, NAME_TAGS)
        apposed = tokens.child(proper & (tokens.dep == DEP["appos"]))[mentions.head]
        apposed = np.where((apposed >= mentions.start) & (apposed < mentions.end), apposed, -1)
        self.head: Ints = select(
            [mentions.coordinated, mentions.kind == NAME, mentions.kind == NOUN],
            [-1, mentions.head, apposed],
            -1,
        )
        """The row that heads the name, which is in apposition in "her brother, Tom"; or -1."""
        self.entity_type: Ints = tokens.ent_type[np.where(self.head < 0, mentions.head, self.head)]
        named = np.flatnonzero(self.head >= 0)
        start, end = _ranges(mentions, named, self.head[named])
        owner, rows = expand_ranges(start, end)
        owner = named[owner]

        is_title = tokens.among(tokens.word, words.TITLES)
        title = np.where(is_title[start] & (end - start > 1), tokens.word[start], 0)
        before = tokens.beside(tokens.word * is_title, start, -1)
        self.title: Ints = np.zeros(n, dtype=np.int64)
        self.title[named] = np.where(
            title, title, np.where(start > mentions.start[named], before, 0)
        )
        telling = ~tokens.among(tokens.word[rows], words.NAME_FILLERS)
        telling &= ~is_title[rows] | (rows == self.head[owner]) | ~is_run_start(owner)
        owner, rows = owner[telling], rows[telling]
        self.words: Ints = pad_groups(owner, tokens.word[rows], n, WIDTH)
        self.length: Ints = count_words(self.words)
        self.first: Ints = self.words[:, 0].astype(np.int64)
        self.last: Ints = np.zeros(n, dtype=np.int64)
        self.last[owner] = tokens.word[rows]
        first_row = np.full(n, len(tokens))
        np.minimum.at(first_row, owner, rows)
        whole = np.zeros(n, dtype=np.int64)
        whole[named] = end
        self.key: Ints = wording.key(mentions, np.minimum(first_row, whole), whole)
        """Equal for the same name, whatever describes it."""
        self.is_acronym: Bools = (self.length == 1) & gather(tokens.upper, self.head)
        self.initials: Ints = self._initials(mentions, owner, rows)
        """Equal for a long name and its acronym."""
        self.cast = cast
        self.person: Ints = self._people(mentions)
        """The number in the cast of the person who is named, or 0. Two numbers are two people."""
        self.is_main: Bools = self._main_mentions(mentions)
        """Of the mentions round one use of a person's name, the one that stands for it."""

    def last_mention_of(self, people: Ints, before: Ints) -> Ints:
        """Each person's last main mention before a mention, or else their first; or -1."""
        main = np.flatnonzero(self.is_main)
        found = np.full(len(self.cast.people), -1)
        found[self.person[main[::-1]]] = main[::-1]
        found = found[people]
        asked, last = nearest_before(self.person[main], main, people, before, 1)
        found[asked] = last
        return found

    def _main_mentions(self, mentions: MentionColumns) -> Bools:
        named = np.flatnonzero(self.person)
        head, name_end = mentions.head[named], self.cast.name_end
        use = np.where(name_end[head], name_end[head], name_end[self.head[named]])
        source = mentions.phrases.source[named]
        order = np.lexsort((source == MODIFIER, source != PHRASE, use))
        main = np.sort(named[order[is_run_start(use[order])]])
        # The alias in "Vera Lind (born Vera Roth)" is part of that mention.
        previous = neighbours(self.person[main])[0]
        is_main = np.zeros(len(mentions), dtype=bool)
        is_main[main] = gather(mentions.end[main], previous) < mentions.end[main]
        return is_main

    def _people(self, mentions: MentionColumns) -> Ints:
        tokens, cast = mentions.tokens, self.cast

        def person_at(rows: Ints) -> Ints:
            end = gather(cast.name_end, rows)
            # "Ann" is no mention of her in "Ann Lee", but "Lee" may be all that the parser found.
            return gather(cast.person, rows) * ((end <= mentions.end) & ~mentions.coordinated)

        is_apposed = (mentions.kind == NOUN) & (self.head - mentions.head <= 4)
        is_apposed &= cast.spelling.is_person_noun[tokens.word[mentions.head]]
        is_apposed &= tokens.tag[mentions.head] == TAG["NN"]
        own = person_at(mentions.head)
        return np.where(own, own, person_at(self.head) * is_apposed)

    def _initials(self, mentions: MentionColumns, owner: Ints, rows: Ints) -> Ints:
        tokens = mentions.tokens
        letters = tokens.look_up(tokens.word[rows], lambda word: _spell(word[:1]))
        place = np.arange(len(owner)) - np.searchsorted(owner, owner)
        initials = np.zeros(len(mentions), dtype=np.int64)
        np.add.at(initials, owner, np.where(place < 6, letters << (5 * np.minimum(place, 6)), 0))
        initials[self.length < 2] = 0
        initials[self.is_acronym] = tokens.look_up(self.first[self.is_acronym], _spell)
        return mentions.in_doc(np.unique(np.append(initials, 0), return_inverse=True)[1][:-1])


def _spell(word: str) -> int:
    letters = [ord(letter) & 31 for letter in word if letter.isalpha()][:6]
    return sum(letter << (5 * place) for place, letter in enumerate(letters))


def _ranges(mentions: MentionColumns, named: Ints, head: Ints) -> tuple[Ints, Ints]:
    """The entity around the head, or else the run of proper nouns; with any "of" and its name."""
    tokens = mentions.tokens
    own = np.arange(len(tokens))
    proper = TAG.among(tokens.tag, NAME_TAGS) | (tokens.capitalised & (tokens.ent_type != 0))
    joiner = tokens.among(tokens.word, ("of", "-", "&"))
    joiner |= tokens.among(tokens.word, ("the",)) & (tokens.beside(joiner, own, -1) != 0)
    inside = proper | (joiner & (tokens.beside(proper | joiner, own, 1) != 0))
    start = np.maximum.accumulate(np.where(proper, -1, own))[head] + 1
    end = np.minimum.accumulate(np.where(inside, len(own), own)[::-1])[::-1][head]

    entity_start, entity_end = entity_ranges(tokens)
    entity = np.searchsorted(entity_start, head, side="right") - 1
    in_entity = tokens.ent_type[head] != 0
    person = tokens.ent_type[head] == ENTITY["PERSON"]
    first, last = gather(entity_start, entity), gather(entity_end, entity)
    # A person's name stops at its entity, so "Biologist Nick Bos of Finland" is "Nick Bos".
    start = np.where(person, first, np.where(in_entity, np.minimum(start, first), start))
    end = np.where(person, last, np.where(in_entity, np.maximum(end, last), end))
    return (
        np.clip(start, np.maximum(mentions.start[named], head - 10), head),
        np.clip(end, head + 1, np.minimum(mentions.end[named], head + 10)),
    )
