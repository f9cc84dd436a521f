"""Lassalle and Denis (2015), "Feature sets". What they share with Song et al. is in `song`."""

import numpy as np

from ..arrays import Bools, Ints, bucket, expand_ranges, first_true, neighbours
from ..english.mentions import kinds
from ..english.mentions.table import Mentions
from ..english.words.labels import DEP, ENTITY
from ..english.words.tables import N_SENSES
from ..model.features.of_pairs import declare_match, same
from ..model.features.registry import mention_feature, pair_feature, ranges
from ..model.features.space import FeatureSet
from .strings import head_keys

_LENGTHS = (2, 3, 4, 5, 7, 10, 15)
_PLACES = (1, 2, 3, 5, 9, 17, 33, 65)
_WORDS = (1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233)
_OTHER_SUBTYPES = (
    "name", "verb", "speech_pronoun", "reflexive_pronoun", "possessive_pronoun",
    "demonstrative_pronoun", "personal_pronoun",
)  # fmt: skip


@mention_feature(kinds.KINDS)
def grammatical_type(m: Mentions) -> Ints:
    """Whether it is a name, a common noun or a pronoun."""
    return m.kind


@mention_feature((*kinds.DETERMINERS, *_OTHER_SUBTYPES))
def grammatical_subtype(m: Mentions) -> Ints:
    """A noun's determiner, or a pronoun's sort."""
    pronoun = is_pronoun(m)
    other = first_true(
        m.kind == kinds.NAME,
        m.kind == kinds.VERB,
        is_speech_pronoun(m),
        m.reflexive,
        pronoun & m.possessive,
        m.of_family("this", "that", "these"),
        pronoun,
    )
    return np.where(other, len(kinds.DETERMINERS) - 1 + other, m.wording.determiner)


@mention_feature(kinds.ROLES)
def grammatical_role(m: Mentions) -> Ints:
    """Its role in its clause."""
    return m.syntax.role


@mention_feature(ENTITY.names)
def named_entity_type(m: Mentions) -> Ints:
    """The base's label for its named entity."""
    return m.names.entity_type


@mention_feature(ranges(_LENGTHS))
def word_count(m: Mentions) -> Ints:
    """Its length in words."""
    return bucket(m.end - m.start, _LENGTHS)


@mention_feature()
def is_pronoun(m: Mentions) -> Bools:
    """Whether it is a pronoun."""
    return m.kind == kinds.PRONOUN


@mention_feature()
def is_speech_pronoun(m: Mentions) -> Bools:
    """Whether it is a pronoun of the first or second person."""
    return m.of_family("I", "we", "you")


@mention_feature()
def is_proper_name(m: Mentions) -> Bools:
    """Whether it is a name."""
    return m.kind == kinds.NAME


@mention_feature()
def is_quantified(m: Mentions) -> Bools:
    """Whether it has a quantifier."""
    return np.isin(m.wording.determiner, (kinds.QUANTIFIED, kinds.NEGATED, kinds.COUNTED))


@mention_feature()
def is_possessed(m: Mentions) -> Bools:
    """Whether it has a possessor."""
    return m.wording.determiner == kinds.POSSESSED


@mention_feature()
def is_bare_noun(m: Mentions) -> Bools:
    """Whether it is a noun with no determiner."""
    return (m.kind == kinds.NOUN) & (m.wording.determiner == kinds.BARE)


@mention_feature(ranges(_PLACES))
def mentions_before(m: Mentions) -> Ints:
    """The position in the text."""
    return bucket(m.number_in_batch - m.doc_starts[m.doc], _PLACES)


@mention_feature()
def is_embedded(m: Mentions) -> Bools:
    """Whether it lies inside another mention."""
    return m.syntax.container >= 0


@mention_feature()
def repeats_string(m: Mentions) -> Bools:
    """Whether an earlier mention has the same words."""
    return neighbours(m.wording.text_key)[0] >= 0


@mention_feature()
def repeats_head(m: Mentions) -> Bools:
    """Whether an earlier mention has the same head word."""
    return neighbours(head_keys(m))[0] >= 0


@mention_feature()
def is_apposed(m: Mentions) -> Bools:
    """Whether it is an apposition."""
    return (m.syntax.role == kinds.APPOSITION) & (m.headed_by(m.syntax.governor) >= 0)


@mention_feature()
def abbreviates_earlier(m: Mentions) -> Bools:
    """Whether it is the acronym of an earlier name."""
    names, own = m.names, m.number_in_batch
    spelled_out = (names.initials != 0) & ~names.is_acronym
    first = np.full(names.initials.max(initial=0) + 1, len(m))
    np.minimum.at(first, names.initials[spelled_out], own[spelled_out])
    return names.is_acronym & (first[names.initials] < own)


@pair_feature()
def in_apposition(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Whether one is in apposition to the other."""
    return (m.tokens.dep[m.head] == DEP["appos"])[i] & (m.tokens.head[m.head][i] == m.head[j])


@pair_feature()
def in_copula(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Whether a form of "be" equates the two."""
    return (m.syntax.role == kinds.PREDICATE)[i] & (m.syntax.subject[i] == j)


@pair_feature(ranges(_WORDS))
def words_between(m: Mentions, j: Ints, i: Ints) -> Ints:
    """How many words lie between the two."""
    return bucket(m.start[i] - m.end[j], _WORDS)


declare_match("gender_agreement", lambda m: m.agreement.gender)
declare_match("number_agreement", lambda m: m.agreement.number)
declare_match("animacy_agreement", lambda m: m.agreement.animacy)


@pair_feature(("none", "synonym", "hypernym", "hyponym"))
def wordnet_relation(m: Mentions, j: Ints, i: Ints) -> Ints:
    """What the anaphor's head is to the antecedent's, in any of their commonest senses."""
    lemma = m.wording.lemma * ~is_pronoun(m)
    sense, size = (
        np.array([m.look_up(f"{column}_{n}", lemma) for n in range(N_SENSES)], dtype=np.int32)
        for column in ("sense", "sense_size")
    )
    known = np.flatnonzero((sense[0, j] != 0) & (sense[0, i] != 0))
    earlier, later = np.s_[:, None, j[known]], np.s_[None, :, i[known]]
    gap = sense[earlier] - sense[later]
    tests = (
        (gap == 0) & (sense[later] != 0),
        (gap > 0) & (gap < size[later]),
        (gap < 0) & (-gap < size[earlier]),
    )
    relations = np.zeros(len(j), dtype=np.int64)
    relations[known] = first_true(*np.array([test.any(axis=(0, 1)) for test in tests]))
    return relations


@pair_feature()
def same_family_name(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Whether two people's names end in the same word."""
    return same(m.names.last * (m.agreement.type == kinds.PERSON), j, i)


@pair_feature()
def verb_and_its_noun(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Such as "grew" and "the growth"."""
    return same(m.wording.verb_key, j, i) & (m.kind[j] != m.kind[i])


TYPES = "j.grammatical_type & i.grammatical_type"
_PAIR = (
    "exactStrMatch", "subStrMatch", "headMatch", "alias", "in_apposition", "in_copula",
    "mentionDistance", "sentenceDistance", "words_between", "gender_agreement", "number_agreement",
    "wordnet_relation", "animacy_agreement", "same_family_name",
    "j.named_entity_type & i.named_entity_type", "j.grammatical_role & i.grammatical_role",
    "c_command", "nested", "verb_and_its_noun",
)  # fmt: skip
_TYPE_FLAGS = ("is_pronoun", "is_speech_pronoun", "reflexive", "is_proper_name", "is_bare_noun")
_ANAPHORICITY = (
    "word_count", "definite", "is_quantified", "is_possessed", "mentions_before", "is_embedded",
    "repeats_string", "repeats_head", "is_apposed", "abbreviates_earlier",
)  # fmt: skip


def all_pairs(mentions: Mentions) -> tuple[Ints, Ints]:
    i, j = expand_ranges(mentions.doc_starts[mentions.doc], mentions.number_in_batch)
    return j, i


def all_but_pronoun_pairs(mentions: Mentions) -> tuple[Ints, Ints]:
    """The complete graph, less the edges that would give a pronoun a pronoun as antecedent."""
    j, i = all_pairs(mentions)
    pronoun = is_pronoun(mentions)
    allowed = ~(pronoun[j] & pronoun[i])
    return j[allowed], i[allowed]


def lassalle_features(pronoun_antecedents: bool) -> FeatureSet:
    return FeatureSet(
        mention=(
            *_TYPE_FLAGS,
            *_ANAPHORICITY,
            *(f"grammatical_type & {name}" for name in _ANAPHORICITY),
        ),
        pair=(
            TYPES,
            "j.grammatical_subtype & i.grammatical_subtype",
            *_PAIR,
            *(f"{TYPES} & {name}" for name in _PAIR),
        ),
        suggester={
            "name": "spacy_jointcoref.AllPairs.v1",
            "pronoun_antecedents": pronoun_antecedents,
        },
    )
