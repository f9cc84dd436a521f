"""Song et al. (2012): table 1's predicates under their own names, and table 2's formulas."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Ints, bucket, expand_ranges, first_true, is_run_start, neighbours
from ..english.mentions import kinds
from ..english.mentions.table import Mentions
from ..english.words.labels import DEP, ENTITY, TAG, VERB_TAGS
from ..model.features.of_pairs import compare, same
from ..model.features.registry import WORD, mention_feature, pair_feature, ranges
from ..model.features.space import FeatureSet
from .strings import head_keys, one_holds_the_other

EITHER = "either_"
"""Begins the name of the formula `p(j) ∨ p(i)`."""

_SENTENCES = (1, 2, 3, 4, 5, 6, 11, 21)
_MENTIONS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 13, 16, 21, 31, 51)


@mention_feature(("NOM", "NAM", "PRO"), name="mentionType")
def mention_type(m: Mentions) -> Ints:
    """Whether it is a name, a common noun or a pronoun."""
    return first_true(m.kind == kinds.NAME, m.kind == kinds.PRONOUN)


@mention_feature(("UN", "PERSON", "ORG", "GPE"), name="entityType")
def entity_type(m: Mentions) -> Ints:
    """The type of entity, such as person or organization."""
    return first_true(*(m.names.entity_type == ENTITY[name] for name in ("PERSON", "ORG", "GPE")))


@mention_feature(("UN", "MALE", "FEMALE", "NEUTRAL"), name="genderType")
def gender_type(m: Mentions) -> Ints:
    """Its gender."""
    return m.agreement.gender


@mention_feature(("UN", "SINGULAR", "PLURAL"), name="numberType")
def number_type(m: Mentions) -> Ints:
    """Its number."""
    return m.agreement.number


@mention_feature(WORD, name="hasHead")
def has_head(m: Mentions) -> Ints:
    """Its head word."""
    return m.tokens.word[m.head]


@mention_feature(name="firstMention")
def first_mention(m: Mentions) -> Bools:
    """Whether it is the first mention of its sentence."""
    return is_run_start(m.sentence)


@mention_feature()
def definite(m: Mentions) -> Bools:
    """Whether it has a definite determiner."""
    return m.wording.determiner == kinds.DEFINITE


@mention_feature()
def indefinite(m: Mentions) -> Bools:
    """Whether it has an indefinite determiner."""
    return m.wording.determiner == kinds.INDEFINITE


@mention_feature()
def demonstrative(m: Mentions) -> Bools:
    """Whether it has a demonstrative determiner."""
    return (m.wording.determiner == kinds.DEMONSTRATIVE) | m.of_family("this", "that", "these")


def _declare_either(name: str, holds: Callable[[Mentions], Bools]) -> str:
    def either(m: Mentions, j: Ints, i: Ints) -> Bools:
        column = holds(m)
        return column[j] | column[i]

    pair_feature(name=EITHER + name)(either)
    return EITHER + name


_DISJUNCTIONS = (
    _declare_either("reflexive", lambda m: m.reflexive),
    _declare_either("possessive", lambda m: m.possessive),
    _declare_either("definite", definite),
    _declare_either("indefinite", indefinite),
    _declare_either("demonstrative", demonstrative),
    _declare_either("firstMention", first_mention),
)


@pair_feature(ranges(_MENTIONS), name="mentionDistance")
def mention_distance(m: Mentions, j: Ints, i: Ints) -> Ints:
    """How many mentions back the antecedent is."""
    return bucket(i - j, _MENTIONS)


@pair_feature(ranges(_SENTENCES), name="sentenceDistance")
def sentence_distance(m: Mentions, j: Ints, i: Ints) -> Ints:
    """Most antecedents of pronouns are in the same sentence or the one before."""
    return bucket(m.sentence[i] - m.sentence[j], _SENTENCES)


@pair_feature(("AGREE_UN", "AGREE_YES", "AGREE_NO"), name="bothMatch")
def both_match(m: Mentions, j: Ints, i: Ints) -> Ints:
    """Whether both gender and number agree."""
    gender, number = (compare(c[j], c[i]) for c in (m.agreement.gender, m.agreement.number))
    return first_true((gender == 1) & (number == 1), (gender == 2) | (number == 2))


@pair_feature(("CAGREE_UN", "CAGREE_YES", "CAGREE_NO"), name="closestMatch")
def closest_match(m: Mentions, j: Ints, i: Ints) -> Ints:
    """Whether the antecedent is the closest one that agrees."""
    gender, number = m.agreement.gender, m.agreement.number
    closest = neighbours(m.in_doc((3 * gender + number) * (gender * number != 0)))[0]
    return first_true(closest[i] == j, both_match(m, j, i) != 0)


@pair_feature(name="exactStrMatch")
def exact_string_match(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Whether the two have the same words."""
    return same(m.wording.text_key, j, i)


@pair_feature(name="pronounStrMatch")
def pronoun_string_match(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Whether the two are the same pronoun."""
    return same(m.wording.text_key * (m.kind == kinds.PRONOUN), j, i)


@pair_feature(name="nopronounStrMatch")
def no_pronoun_string_match(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Whether the two have the same words and are no pronouns."""
    return same(m.wording.text_key * (m.kind != kinds.PRONOUN), j, i)


@pair_feature(name="properStrMatch")
def proper_string_match(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Whether the two are the same name."""
    return same(m.wording.text_key * (m.kind == kinds.NAME), j, i)


@pair_feature(name="headMatch")
def head_match(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Whether the two have the same head word."""
    return same(head_keys(m), j, i)


pair_feature(name="subStrMatch")(one_holds_the_other)


@pair_feature(name="animacyMatch")
def animacy_match(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Whether the two agree in animacy."""
    return same(m.agreement.animacy, j, i)


@pair_feature()
def nested(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Whether one lies inside the other."""
    return m.end[i] <= m.end[j]


@pair_feature()
def c_command(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Whether the antecedent c-commands the anaphor."""
    first, last = m.syntax.domain

    def commands(one: Ints, other: Ints) -> Bools:
        return (first[one] <= m.head[other]) & (m.head[other] < last[one])

    return (commands(j, i) | commands(i, j)) & ~nested(m, j, i)


@pair_feature(name="sameSpeaker")
def same_speaker(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Whether one speaker says both."""
    return same(m.parties.speaker, j, i)


@pair_feature(name="entityTypeMatch")
def entity_type_match(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Whether the two are of one entity type."""
    return same(entity_type(m), j, i)


@pair_feature()
def alias(m: Mentions, j: Ints, i: Ints) -> Bools:
    """A name and its acronym, or a name and its first or last word."""
    names = m.names
    acronym = same(names.initials, j, i) & (names.is_acronym[j] != names.is_acronym[i])
    shortened = (names.length[j] == 1) != (names.length[i] == 1)
    return acronym | (shortened & (same(names.first, j, i) | same(names.last, j, i)))


def _verbs(m: Mentions) -> Ints:
    """One more than the row of the verb that each mention is an argument of, or 0."""
    governor = m.syntax.governor
    return (governor + 1) * (TAG.among(m.tokens.tag[governor], VERB_TAGS) & (governor != m.head))


@pair_feature(name="srlMatch")
def srl_match(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Grammatical roles stand in for semantic ones, with the passive undone."""
    tokens = m.tokens
    passive, agent = tokens.dep[m.head] == DEP["nsubjpass"], tokens.dep[tokens.head[m.head]]
    role = np.select([passive, agent == DEP["agent"]], [kinds.OBJECT, kinds.SUBJECT], m.syntax.role)
    return same(role * (_verbs(m) != 0), j, i)


@pair_feature(name="verbMatch")
def verb_match(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Whether the two are arguments of the same verb."""
    return same(_verbs(m), j, i)


_TYPES = "j.mentionType & i.mentionType"
_BY_TYPES = (
    "exactStrMatch", "pronounStrMatch", "properStrMatch", "nopronounStrMatch", "headMatch",
    "subStrMatch", "j.genderType & i.genderType", "j.numberType & i.numberType", "bothMatch",
    "closestMatch", "animacyMatch", "nested", "c_command", "sentenceDistance", "mentionDistance",
    "alias", "sameSpeaker", "entityTypeMatch", "srlMatch", "verbMatch",
)  # fmt: skip
LOCAL_FORMULAS = (
    *(f"{_TYPES} & {predicates}" for predicates in _BY_TYPES),
    "j.hasHead & i.hasHead",
    *_DISJUNCTIONS,
    # Table 2 joins these with ∨. With a weight for each two values, ∧ expresses the same scores.
    _TYPES,
    "j.entityType & i.entityType",
)


@dataclass(frozen=True)
class SentenceWindow:
    """Section 2.2: all pairs so many sentences apart, and beyond that the nearest string match."""

    sentences: int

    def __call__(self, mentions: Mentions) -> tuple[Ints, Ints]:
        first = np.searchsorted(mentions.sentence, mentions.sentence - self.sentences)
        first = np.maximum(first, mentions.doc_starts[mentions.doc])
        i, j = expand_ranges(first, mentions.number_in_batch)
        match = neighbours(mentions.wording.text_key)[0]
        far = np.flatnonzero((match >= 0) & (match < first))
        places = np.searchsorted(i, far)
        return np.insert(j, places, match[far]), np.insert(i, places, far)


def song_features(window: int) -> FeatureSet:
    suggester = {"name": "spacy_jointcoref.SentenceWindow.v1", "sentences": window}
    return FeatureSet(pair=LOCAL_FORMULAS, suggester=suggester, min_documents=2)
