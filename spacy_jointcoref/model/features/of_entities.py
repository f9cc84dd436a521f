"""Features of whole clusters, for the second pass over the likelier pairs."""

from functools import cached_property

import numpy as np

from ...arrays import Bools, Ints, bucket, first_true, follow, gather, running_count
from ...english.mentions import kinds
from ...english.mentions.table import Mentions
from ...english.words.lists import FEMININE, MASCULINE, PLURAL, SINGULAR
from .of_mentions import FORMS, form
from .of_pairs import AGREEMENTS, CLASH, NAME_MATCHES, compare, name_match
from .registry import entity_feature, ranges


class Entities:
    """The first pass's clusters, as each pair sees them.

    The *entity* is the antecedent's cluster up to the anaphor. In a tree, it does not depend on
    the anaphor's own link, and neither do the *followers*: the mentions that link to the anaphor.
    """

    def __init__(self, antecedents: Ints, j: Ints, i: Ints) -> None:
        n = len(antecedents)
        self.antecedents, self.j, self.i = antecedents, j, i
        self.first: Ints = follow(np.where(antecedents < 0, np.arange(n), antecedents))
        keys = self.first * n + np.arange(n)
        self._order = np.argsort(keys)
        keys = keys[self._order]
        self._start = np.searchsorted(keys, self.first[j] * n)
        self._end = np.searchsorted(keys, self.first[j] * n + i)
        self.size: Ints = self._end - self._start
        self.latest: Ints = self._order[self._end - 1]

    def count(self, flags: Bools) -> Ints:
        """How many of the entity's mentions are flagged."""
        counts = running_count(flags[self._order])
        return counts[self._end] - counts[self._start]

    def last(self, flags: Bools) -> Ints:
        """The entity's last flagged mention, or -1."""
        places = np.where(flags[self._order], np.arange(len(flags)), -1)
        found = np.maximum.accumulate(places)[self._end - 1]
        return np.where(found >= self._start, self._order[found], -1)

    def holds(self, of_anaphor: Ints) -> Bools:
        """Whether the entity holds the mention, if any, that a column gives for the anaphor."""
        other = of_anaphor[self.i]
        return (other >= 0) & (other < self.i) & (self.first[other] == self.first[self.j])

    def followers(self, flags: Bools) -> Ints:
        """How many flagged mentions link to the anaphor, directly or through one other."""
        linked, parents = self._links
        direct = np.bincount(parents, flags[linked], len(flags))
        return np.bincount(parents, flags[linked] + direct[linked], len(flags))[self.i].astype(int)

    @cached_property
    def _links(self) -> tuple[Ints, Ints]:
        linked = np.flatnonzero(self.antecedents >= 0)
        return linked, self.antecedents[linked]


_SIZES = (2, 3, 4, 6, 10, 20)
_DISTANCES = (1, 2, 3, 5, 10)
_MENTIONS = (1, 2, 3, 5, 8, 16)


def _vote(one: Ints, other: Ints) -> Ints:
    return first_true(one > other, other > one)


@entity_feature(
    ranges(_SIZES),
    says={"0-1": "It has been mentioned only once", "*": "It has been mentioned {} times"},
)
def entity_size(m: Mentions, e: Entities) -> Ints:
    """An entity that is mentioned often is likelier to be mentioned again."""
    return bucket(e.size, _SIZES)


@entity_feature(ranges(_MENTIONS))
def followers(m: Mentions, e: Entities) -> Ints:
    """How many later mentions link to the anaphor."""
    return bucket(e.followers(np.ones(len(m), dtype=bool)), _MENTIONS)


@entity_feature(ranges(_DISTANCES))
def entity_sentence_distance(m: Mentions, e: Entities) -> Ints:
    """How many sentences ago the entity was last mentioned."""
    return bucket(m.sentence[e.i] - m.sentence[e.latest], _DISTANCES)


@entity_feature(ranges(_MENTIONS))
def entity_mention_distance(m: Mentions, e: Entities) -> Ints:
    """How many mentions ago the entity was last mentioned."""
    return bucket(e.i - e.latest - 1, _MENTIONS)


@entity_feature()
def is_latest(m: Mentions, e: Entities) -> Bools:
    """Whether the antecedent is the entity's last mention."""
    return e.latest == e.j


@entity_feature(FORMS)
def entity_first_form(m: Mentions, e: Entities) -> Ints:
    """How the entity was introduced: by a name, with "a", or otherwise."""
    return form(m)[e.first[e.j]]


@entity_feature(
    ("none", *ranges(_DISTANCES)),
    says={"0": "It is a subject in this sentence", "1": "It is the subject of the sentence before"},
)
def entity_last_subject(m: Mentions, e: Entities) -> Ints:
    """How many sentences ago the entity was last a subject."""
    subject = e.last(m.syntax.role == kinds.SUBJECT)
    return (1 + bucket(m.sentence[e.i] - m.sentence[subject], _DISTANCES)) * (subject >= 0)


@entity_feature(
    AGREEMENTS, says={"agree": "Both are {gender}", "clash": "Their genders seem to differ"}
)
def entity_gender(m: Mentions, e: Entities) -> Ints:
    """The entity's gender against that of the anaphor and its followers."""
    known = m.agreement.certainty >= kinds.LIKELY
    he, she = (known & (m.agreement.gender == gender) for gender in (MASCULINE, FEMININE))
    later = _vote(9 * he[e.i] + e.followers(he), 9 * she[e.i] + e.followers(she))
    verdict = compare(_vote(e.count(he), e.count(she)), later)
    # As in `gender_match`, a given name alone never agrees.
    return verdict * ((verdict == CLASH) | (e.count(m.agreement.certainty == kinds.CERTAIN) > 0))


@entity_feature(AGREEMENTS)
def entity_number(m: Mentions, e: Entities) -> Ints:
    """Whether most of the entity's mentions have the anaphor's number."""
    one, many = (m.agreement.number == number for number in (SINGULAR, PLURAL))
    return compare(_vote(e.count(one), e.count(many)), m.agreement.number[e.i])


@entity_feature(AGREEMENTS)
def entity_animacy(m: Mentions, e: Entities) -> Ints:
    """The entity's animacy against that of the anaphor and its followers."""
    live, dead = (m.agreement.animacy == value for value in (kinds.ANIMATE, kinds.INANIMATE))
    later = _vote(live[e.i] + e.followers(live), dead[e.i] + e.followers(dead))
    return compare(_vote(e.count(live), e.count(dead)), later)


@entity_feature(kinds.FAMILIES)
def entity_pronoun(m: Mentions, e: Entities) -> Ints:
    """The pronoun last used of the entity."""
    return gather(m.family, e.last(m.kind == kinds.PRONOUN))


@entity_feature(kinds.TYPES)
def entity_kind(m: Mentions, e: Entities) -> Ints:
    """The type of the entity's last name or description."""
    return gather(m.agreement.type, e.last(m.kind != kinds.PRONOUN))


@entity_feature(("unnamed", *NAME_MATCHES))
def entity_name(m: Mentions, e: Entities) -> Ints:
    """The entity's last full name, or else its last name, against the anaphor's."""
    full, named = e.last(m.names.length > 1), e.last(m.names.length > 0)
    named = np.where(full >= 0, full, named)
    return (1 + name_match(m, named, e.i)) * (named >= 0)


@entity_feature(AGREEMENTS)
def entity_title(m: Mentions, e: Entities) -> Ints:
    """Whether the entity's last title is the anaphor's."""
    title = m.names.title
    return compare(gather(title, e.last(title != 0)), title[e.i])


@entity_feature(AGREEMENTS)
def entity_party(m: Mentions, e: Entities) -> Ints:
    """Whether the entity and the anaphor stand for one participant of a conversation."""
    party = m.parties.party
    return compare(gather(party, e.last(party != 0)), party[e.i])


@entity_feature(("none", "same_words", "same_head"))
def entity_string(m: Mentions, e: Entities) -> Ints:
    """Whether the entity holds the last mention with the anaphor's words, or its head."""
    return first_true(e.holds(m.wording.previous_text), e.holds(m.wording.previous_head))


@entity_feature(("none", "argument_of_subject", "own_subject", "outer_subject", "container"))
def entity_binding(m: Mentions, e: Entities) -> Ints:
    """Whether the entity is the subject of the anaphor's clause, or holds the anaphor."""
    syntax = m.syntax
    subject = e.holds(syntax.subject)
    return first_true(
        subject & (syntax.is_argument & ~m.reflexive)[e.i],
        subject,
        e.holds(syntax.outer_subject),
        e.holds(syntax.container),
    )


@entity_feature(("none", "speaker", "addressee", "quoting_speaker"))
def entity_speech(m: Mentions, e: Entities) -> Ints:
    """Whether the entity speaks the anaphor, or is spoken to."""
    parties = m.parties
    party = gather(parties.party, e.last(parties.party != 0))
    return first_true(
        e.holds(parties.speaker_mention) | (party == m.in_doc(parties.speaker)[e.i]),
        e.holds(parties.addressee_mention)
        | ((party == m.in_doc(parties.addressee)[e.i]) & (party != 0)),
        parties.speaker_mention[e.latest] == e.i,
    )


@entity_feature(AGREEMENTS)
def same_possessor(m: Mentions, e: Entities) -> Ints:
    """Whether "her father" and "Anna's father" have one possessor."""
    owner = gather(e.first + 1, m.wording.possessor)
    return compare(owner[e.j], owner[e.i])
