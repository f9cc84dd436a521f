"""Which pairs of mentions are scored. Their number grows linearly with the text."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Protocol

import numpy as np

from ...arrays import Bools, Ints, Links, expand_ranges, is_run_start, nearest
from ...english.mentions.kinds import (
    ANIMATE,
    DEFINITE,
    DEMONSTRATIVE,
    NOUN,
    PERSON,
    POSSESSED,
    PRONOUN,
    SUBJECT,
    THING,
)
from ...english.mentions.table import Mentions
from ...english.words.lists import FEMININE, MASCULINE, PLURAL
from ...text.chapters import chapter_numbers

_NO_LINKS = (np.empty(0, dtype=np.int64),) * 2


class Suggester(Protocol):
    def __call__(self, mentions: Mentions, /) -> Links:
        """Pairs of mention numbers, in any order. A pair that joins two Docs is left out."""


def likely_antecedents(mentions: Mentions, noun_reach: int, pronoun_reach: int) -> Links:
    """The mentions nearby, and further back the nearest few that match in some way.

    The reaches are in tokens. Only a name holds for a whole book: "the room" of another chapter is
    another room.
    """
    links = chain(_nearby(mentions), _matching(mentions), _speakers(mentions))
    j, i = distinct(mentions, links)
    named = mentions.names.length > 0
    reach = np.where(mentions.kind == PRONOUN, pronoun_reach, noun_reach)
    near = (mentions.start[i] - mentions.start[j] < reach[i]) & within_chapter(mentions, j, i)
    near |= named[j] & named[i]
    return j[near], i[near]


def within_chapter(mentions: Mentions, j: Ints, i: Ints) -> Bools:
    """A narrator's "I" and "we" run on through the chapters. "Chapter 3" itself is no "he"."""
    numbers = chapter_numbers(mentions.tokens)
    chapter, is_heading = numbers[mentions.start], np.diff(numbers, prepend=0)[mentions.start] > 0
    narrates, is_person = mentions.of_family("I", "we"), mentions.of_family("he/she")
    is_within = (chapter[j] == chapter[i]) & ~(is_heading[j] & is_person[i])
    return is_within | (narrates[j] & narrates[i])


def distinct(mentions: Mentions, links: Iterable[Links]) -> Links:
    width = max(len(mentions), 1)
    keys = np.concatenate([(i * width + j)[j < i] for j, i in links if len(j)] or _NO_LINKS)
    keys.sort()
    keys = keys[is_run_start(keys)]
    return keys % width, keys // width


def window(mentions: Mentions, anaphors: Bools, sentences: int, most: int, least: int = 0) -> Links:
    """For each chosen anaphor, the last mentions at most so many sentences before it."""
    (chosen,) = anaphors.nonzero()
    if not len(chosen):
        return _NO_LINKS
    first = mentions.sentence.searchsorted(mentions.sentence[chosen] - sentences)
    first = np.minimum(np.maximum(first, chosen - most), chosen - least)
    owner, antecedents = expand_ranges(
        np.maximum(first, mentions.doc_starts[mentions.doc[chosen]]), chosen
    )
    return antecedents, chosen[owner]


def _nearest_of(mentions: Mentions, offered: Bools, wanted: Bools, count: int) -> Links:
    if not np.count_nonzero(wanted):
        return _NO_LINKS
    return nearest([(mentions.doc + 1) * offered], [(mentions.doc + 1) * wanted], count)


def _nearby(mentions: Mentions) -> Iterator[Links]:
    m, agreement = mentions, mentions.agreement
    third = m.of_family("he/she", "it", "they", "this", "that", "these")
    determiner = m.wording.determiner
    definite = (m.kind == NOUN) & ((determiner == DEFINITE) | (determiner == DEMONSTRATIVE))
    yield window(m, third, sentences=2, most=24, least=8)
    yield window(m, definite, sentences=2, most=12)
    yield window(m, m.chosen, sentences=2, most=12, least=8)
    yield window(m, ~third, sentences=1, most=4)

    person, plural = agreement.animacy == ANIMATE, agreement.number == PLURAL
    speaking = m.of_family("I", "we", "you")
    one_person = person & ~plural & ~speaking
    named = m.names.length > 0
    for gender, other in ((MASCULINE, FEMININE), (FEMININE, MASCULINE)):
        wanted = m.of_family("he/she") & (agreement.gender == gender)
        yield _nearest_of(m, one_person & (agreement.gender != other), wanted, 6)
        yield _nearest_of(m, named & person & (agreement.gender != other), wanted, 4)
    yield _nearest_of(m, plural & ~speaking, m.of_family("they", "these"), 6)
    yield _nearest_of(m, plural & person, m.of_family("we"), 4)
    yield _nearest_of(m, ~person & (m.syntax.role == SUBJECT), m.of_family("it"), 4)
    yield _nearest_of(m, person & ~speaking, speaking, 3)
    described = definite | ((m.kind == NOUN) & (determiner == POSSESSED))
    yield _nearest_of(m, person & ~plural, (described | named) & one_person, 6)
    typed = m.in_doc(np.where(agreement.type == THING, 0, agreement.type))
    yield nearest([typed * named], [typed * described], 3)
    yield _nearest_of(m, named & (agreement.type != PERSON), definite & ~person, 2)


def _matching(mentions: Mentions) -> Iterator[Links]:
    m, wording, names = mentions, mentions.wording, mentions.names
    is_pronoun = m.kind == PRONOUN
    second = m.in_doc(wording.second_lemma)
    yield nearest([wording.head_key], [wording.head_key], 6)
    yield nearest([second], [wording.head_key], 2)
    yield nearest([wording.text_key * ~is_pronoun], [wording.text_key * ~is_pronoun], 3)
    yield nearest([names.key], [names.key], 3)
    name_words = [m.in_doc(names.first), m.in_doc(names.last * (names.length > 1))]
    yield nearest(name_words, name_words, 4)
    long_name = names.initials * ~names.is_acronym
    yield nearest([long_name], [names.initials * names.is_acronym], 2)
    yield nearest([names.initials * names.is_acronym], [long_name], 2)
    sense = m.in_doc(m.look_up("sense_0", wording.lemma) * (m.kind == NOUN))
    yield nearest([sense], [sense], 2)
    yield nearest([m.in_doc(m.family)], [m.in_doc(m.family)], 4)


def _speakers(mentions: Mentions) -> Iterator[Links]:
    parties = mentions.parties
    speaking = mentions.of_family("I", "we", "you")
    yield nearest([parties.party], [parties.party], 3)
    if not speaking.any():
        return
    yield _nearest_of(mentions, mentions.of_family("I", "you"), speaking, 6)
    group = mentions.in_doc(parties.speaker * mentions.of_family("we"))
    yield nearest([group], [group], 3)
    pronouns = np.flatnonzero(parties.named_by >= 0)
    namers = parties.named_by[pronouns]
    yield np.minimum(namers, pronouns), np.maximum(namers, pronouns)
    yield _nearest_of(mentions, mentions.syntax.vocative, mentions.of_family("you"), 2)
    yield _nearest_of(mentions, mentions.of_family("you"), mentions.syntax.vocative, 2)
