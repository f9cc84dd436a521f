"""Features of an antecedent `j` and an anaphor `i`."""

from collections.abc import Callable

import numpy as np

from ...arrays import Bools, Ints, bucket, first_true, gather, places_in, running_count, select
from ...english.mentions import kinds
from ...english.mentions.kinds import ANIMATE, NAME, NOUN, PRONOUN, SUBJECT
from ...english.mentions.table import Mentions
from ...english.mentions.wording import count_words, shared_words
from ...english.words import lists as words
from ...english.words.lists import FEMININE, MASCULINE, NEUTER, PLURAL
from ...english.words.tables import N_SENSES
from .registry import pair_feature, ranges

AGREEMENTS = ("unknown", "agree", "clash")
AGREE, CLASH = 1, 2


def compare(a: Ints, b: Ints) -> Ints:
    """An index into AGREEMENTS, for codes in which 0 is unknown."""
    return ((a != 0) & (b != 0)) * (1 + (a != b))


def same(column: Ints, j: Ints, i: Ints) -> Bools:
    of_anaphor = column[i]
    return (column[j] == of_anaphor) & (of_anaphor != 0)


def only_where(chosen: Bools, j: Ints, i: Ints, compute: Callable[[Ints, Ints], Ints]) -> Ints:
    """Computes a costly feature for some pairs, and gives the rest 0."""
    (pairs,) = chosen.nonzero()
    values = np.zeros(len(chosen), dtype=np.int64)
    if len(pairs):
        values[pairs] = compute(j[pairs], i[pairs])
    return values


_SENTENCES = (1, 2, 3, 4, 6, 10, 20, 50)
_MENTIONS = (2, 3, 4, 5, 6, 8, 11, 16, 24, 48)
_TOKENS = (1, 2, 3, 5, 8, 13, 21, 34, 55, 120)
_FEW = (1, 2, 3, 5)


@pair_feature(
    ranges(_SENTENCES),
    says={
        "0": "It is in the same sentence",
        "1": "It is in the sentence before",
        "*": "It is {} sentences back",
    },
)
def sentence_distance(m: Mentions, j: Ints, i: Ints) -> Ints:
    """Most antecedents of pronouns are in the same sentence or the one before."""
    return bucket(m.sentence[i] - m.sentence[j], _SENTENCES)


@pair_feature(
    ranges(_MENTIONS), says={"0-1": "It is the nearest mention", "*": "It is {} mentions back"}
)
def mention_distance(m: Mentions, j: Ints, i: Ints) -> Ints:
    """How many mentions back the antecedent is."""
    return bucket(i - j, _MENTIONS)


@pair_feature(ranges(_TOKENS))
def word_distance(m: Mentions, j: Ints, i: Ints) -> Ints:
    """How many tokens lie between the two."""
    return bucket(m.start[i] - m.end[j], _TOKENS)


@pair_feature(ranges(_FEW))
def block_distance(m: Mentions, j: Ints, i: Ints) -> Ints:
    """How many paragraphs or turns back the antecedent is."""
    block = m.tokens.block[m.head]
    return bucket(block[i] - block[j], _FEW)


@pair_feature(ranges(_FEW))
def subjects_between(m: Mentions, j: Ints, i: Ints) -> Ints:
    """Each subject in between draws attention away from the antecedent."""
    before = m.syntax.subjects_before
    return bucket(before[i] - (before + (m.syntax.role == SUBJECT))[j], _FEW)


@pair_feature(
    ("none", *ranges(_FEW)),
    says={"0": "Nothing nearer fits the pronoun", "*": "Nearer mentions fit the pronoun too"},
)
def rivals_between(m: Mentions, j: Ints, i: Ints) -> Ints:
    """How many nearer mentions agree with the pronoun."""
    gender, number, animacy = m.agreement.gender, m.agreement.number, m.agreement.animacy
    third = ~m.of_family("I", "we", "you")
    person = (animacy == ANIMATE) & (number != PLURAL) & third
    fitting = (
        person & (gender != FEMININE),
        person & (gender != MASCULINE),
        (animacy != ANIMATE) & (number != PLURAL),
        (number == PLURAL) & third,
    )
    counts = np.array([running_count(fits) for fits in fitting])
    wanted = np.where(number == PLURAL, 4, gender)[i] * ((m.kind == PRONOUN) & third)[i]
    return (1 + bucket(counts[wanted - 1, i] - counts[wanted - 1, j + 1], _FEW)) * (wanted != 0)


@pair_feature(("none", *ranges(_FEW)))
def same_heads_between(m: Mentions, j: Ints, i: Ints) -> Ints:
    """How many nearer mentions have the same head word as the two."""
    key = np.where(m.kind == PRONOUN, -m.in_doc(m.pronoun + 1), m.wording.head_key)
    rank = key.argsort(kind="stable").argsort()
    return (1 + bucket(rank[i] - rank[j] - 1, _FEW)) * same(key, j, i)


@pair_feature(
    ("unknown", *(f"clash_{degree}" for degree in kinds.CERTAINTIES[1:]), "agree"),
    says={"agree": "Both are {gender}", "unknown": "", "*": "Their genders seem to differ"},
)
def gender_match(m: Mentions, j: Ints, i: Ints) -> Ints:
    """A given name can clash, but never agrees: that would favour the names that we know."""
    gender = np.where(m.agreement.gender == NEUTER, 0, m.agreement.gender)
    verdict = compare(gender[j], gender[i])
    certainty = np.minimum(m.agreement.certainty[j], m.agreement.certainty[i])
    return select(
        [verdict == CLASH, (verdict == AGREE) & (certainty == kinds.CERTAIN)], [certainty, 4]
    )


def declare_match(name: str, column: Callable[[Mentions], Ints], what: str = "") -> None:
    def match(m: Mentions, j: Ints, i: Ints) -> Ints:
        codes = column(m)
        return compare(codes[j], codes[i])

    says = {"agree": f"They agree in {what}", "clash": f"They differ in {what}"} if what else ""
    pair_feature(AGREEMENTS, name=name, says=says)(match)


declare_match("number_match", lambda m: m.agreement.number, "number")
declare_match("animacy_match", lambda m: m.agreement.animacy, "being alive")
declare_match("type_match", lambda m: m.agreement.type, "type")
declare_match("count_match", lambda m: m.wording.count)
declare_match("title_match", lambda m: m.names.title)
declare_match("party_match", lambda m: m.parties.party, "who is speaking or addressed")
declare_match("tense_match", lambda m: m.tokens.tag[m.syntax.clause])
declare_match(
    "possessor_match",
    lambda m: gather(np.where(m.pronoun < 0, m.wording.lemma, -1 - m.pronoun), m.wording.possessor),
)


@pair_feature(
    ("none", "same_words", "same_up_to_head", "same_head", "same_lemma", "same_pronoun"),
    says={
        "same_words": "They have the same words",
        "same_pronoun": "They are the same pronoun",
        "*": "They have the same head word",
    },
)
def string_match(m: Mentions, j: Ints, i: Ints) -> Ints:
    """How much of their wording is the same."""
    wording = m.wording
    head = same(wording.head_key, j, i)
    return first_true(
        same(wording.text_key * (m.kind != PRONOUN), j, i),
        head & same(wording.core_key, j, i),
        head & same(m.tokens.word[m.head], j, i),
        head,
        same(m.pronoun + 1, j, i),
    )


_OVERLAPS = (
    "none",
    "neither",
    "antecedent",
    "anaphor",
    "same",
    "fewer",
    "more",
    "some",
    "different",
)


def _overlap(table: Ints, j: Ints, i: Ints) -> Ints:
    sizes = count_words(table)
    before, after, shared = sizes[j], sizes[i], shared_words(table[i], table[j])
    return first_true(
        before + after == 0,
        after == 0,
        before == 0,
        (shared == after) & (shared >= before),
        shared == after,
        shared >= before,
        shared > 0,
        shared == 0,
    )


@pair_feature(_OVERLAPS, says={"different": "Their modifiers differ"})
def modifiers(m: Mentions, j: Ints, i: Ints) -> Ints:
    """For one head, which mention has words before it, and whether they are the same."""
    table = m.wording.modifiers
    return only_where(same(m.wording.head_key, j, i), j, i, lambda j, i: _overlap(table, j, i))


@pair_feature(_OVERLAPS)
def complements(m: Mentions, j: Ints, i: Ints) -> Ints:
    """For one head, which mention has words after it, and whether they are the same."""
    table = m.wording.complements
    return only_where(same(m.wording.head_key, j, i), j, i, lambda j, i: _overlap(table, j, i))


@pair_feature(("none", "head_in_antecedent", "head_in_anaphor", "other_word"))
def shared_word(m: Mentions, j: Ints, i: Ints) -> Ints:
    """For two different heads, whether one mention holds a word of the other."""
    wording = m.wording
    lemma = m.tokens.lemma[m.head][:, None]
    others = np.hstack((wording.modifiers, wording.complements[:, :2]))

    def relate(j: Ints, i: Ints) -> Ints:
        before, after = others[j], others[i]
        tests = ((before, lemma[i]), (after, lemma[j]), (before, after))
        return first_true(*(shared_words(a, b) > 0 for a, b in tests))

    worded = m.kind != PRONOUN
    return only_where(worded[j] & worded[i] & ~same(wording.head_key, j, i), j, i, relate)


NAME_MATCHES = (
    "none", "same", "acronym", "its_last_word", "its_first_word", "shorter", "longer", "same_ends",
    "same_last_word", "same_first_word", "shared_word", "nickname", "different",
)  # fmt: skip


@pair_feature(
    NAME_MATCHES,
    says={
        "same": "They have the same name",
        "different": "Their names differ",
        "*": "Their names are alike",
    },
)
def name_match(m: Mentions, j: Ints, i: Ints) -> Ints:
    """How one name is a form of the other: a part, an acronym, a nickname."""
    names = m.names
    stems: dict[str, int] = {}
    stem = m.tokens.look_up(names.first, lambda word: stems.setdefault(word[:3], len(stems) + 1))

    def relate(j: Ints, i: Ints) -> Ints:
        shared = shared_words(names.words[i], names.words[j])
        first, last = same(names.first, j, i), same(names.last, j, i)
        lone = names.length[i] == 1
        return first_true(
            same(names.key, j, i),
            same(names.initials, j, i) & (names.is_acronym[j] != names.is_acronym[i]),
            lone & last,
            lone & first,
            shared == names.length[i],
            shared >= names.length[j],
            first & last,
            last,
            first,
            shared > 0,
            same(stem, j, i),
            shared == 0,
        )

    return only_where((names.length[j] > 0) & (names.length[i] > 0), j, i, relate)


@pair_feature(
    ("none", "described_so", "synonym", "hypernym", "hyponym", "same_class", "same_supersense"),
    says={"same_class": "", "same_supersense": "", "*": "Their nouns are close in meaning"},
)
def meaning(m: Mentions, j: Ints, i: Ints) -> Ints:
    """How the anaphor's noun relates to the antecedent's."""
    wording = m.wording
    noun = np.where(
        (m.kind == NAME) & (wording.second_lemma != 0), wording.second_lemma, wording.lemma
    )
    senses = [
        (m.look_up(f"sense_{n}", noun), m.look_up(f"sense_size_{n}", noun)) for n in range(N_SENSES)
    ]

    def relate(j: Ints, i: Ints) -> Ints:
        synonym, above, below = np.zeros((3, len(j)), dtype=bool)
        of_anaphor = [(sense[i], size[i]) for sense, size in senses]
        for a, a_size in [(sense[j], size[j]) for sense, size in senses]:
            for b, b_size in of_anaphor:
                synonym |= (a == b) & (a != 0)
                above |= (b < a) & (a < b + b_size)
                below |= (a < b) & (b < a + a_size)
        return first_true(
            (wording.second_lemma[j] == wording.lemma[i])
            | (wording.second_lemma[i] == wording.lemma[j]),
            synonym,
            above,
            below,
            same(m.look_up("noun_class", noun), j, i),
            same(m.agreement.supersense, j, i),
        )

    worded = m.kind != PRONOUN
    return only_where(worded[j] & worded[i] & ~same(wording.head_key, j, i), j, i, relate)


@pair_feature(
    ("none", "organization", "place", "work", "time"), says="The noun could describe a named {}"
)
def describes_name(m: Mentions, j: Ints, i: Ints) -> Ints:
    """A noun such as "the company" or "the city" after a name."""
    lists = (words.ORGANIZATION_NOUNS, words.PLACE_NOUNS, words.WORK_NOUNS, words.TIME_NOUNS)
    sort = first_true(*(m.tokens.among(m.wording.lemma, nouns) for nouns in lists))
    named = (m.kind == NAME) | (m.agreement.type == kinds.TIME)
    return (sort * (m.kind == NOUN))[i] * named[j]


@pair_feature(
    ("none", "same_head", "apposition", "possessor", "inside"),
    says="One phrase lies inside the other",
)
def nesting(m: Mentions, j: Ints, i: Ints) -> Ints:
    """How the anaphor lies inside the antecedent, if it does."""

    def relate(j: Ints, i: Ints) -> Ints:
        role = m.syntax.role[i]
        direct = m.syntax.governor[i] == m.head[j]
        return first_true(
            m.head[i] == m.head[j],
            direct & (role == kinds.APPOSITION),
            direct & (role == kinds.POSSESSOR),
            j < i,
        )

    return only_where(m.start[i] < m.end[j], j, i, relate)


BINDINGS = (
    "none", "copula", "own_subject", "same_verb", "outer_subject", "its_subject", "conjuncts",
    "c_commands", "same_clause", "from_subordinate", "same_sentence",
)  # fmt: skip


@pair_feature(
    BINDINGS,
    says={
        "own_subject": "It is the subject of the same verb",
        "outer_subject": "It is the subject of the enclosing clause",
    },
)
def binding(m: Mentions, j: Ints, i: Ints) -> Ints:
    """Where the antecedent stands to an anaphor in its sentence."""
    syntax, head = m.syntax, m.head

    def relate(j: Ints, i: Ints) -> Ints:
        own_subject = syntax.subject[i] == j
        first, last = syntax.domain
        return first_true(
            own_subject & (syntax.role[i] == kinds.PREDICATE),
            own_subject,
            (syntax.governor[i] == syntax.governor[j]) & syntax.is_argument[i],
            syntax.outer_subject[i] == j,
            (syntax.subject[j] == i) | (syntax.outer_subject[j] == i),
            m.tokens.head[head[i]] == head[j],
            (first[j] <= head[i]) & (head[i] < last[j]),
            syntax.clause[j] == syntax.clause[i],
            syntax.parent_clause[j] == syntax.clause[i],
            j < i,
        )

    return only_where(m.sentence[j] == m.sentence[i], j, i, relate)


@pair_feature(
    ("none", "same_verb_and_role", "same_role", "same_verb"),
    says={"same_verb": "", "*": "Both play the same part in their clauses"},
)
def parallelism(m: Mentions, j: Ints, i: Ints) -> Ints:
    """An anaphor tends to keep its antecedent's role, above all with the same verb."""
    role, verb = same(m.syntax.role, j, i), same(m.syntax.governor_word, j, i)
    return first_true(role & verb, role, verb)


@pair_feature()
def seen_with_verb(m: Mentions, j: Ints, i: Ints) -> Bools:
    """Somewhere in the text, the antecedent's noun fills the anaphor's place by the same verb."""
    place = m.syntax.governor_word * len(kinds.ROLES) + m.syntax.role
    place = np.unique(m.in_doc(place), return_inverse=True)[1] * len(m.tokens.strings)
    worded = (m.kind != PRONOUN) & (m.syntax.governor_word != 0)
    seen = np.unique((place + m.wording.lemma)[worded])

    def relate(j: Ints, i: Ints) -> Bools:
        wanted = place[i] + m.wording.lemma[j]
        return places_in(seen, wanted) >= 0

    return only_where((m.kind == PRONOUN)[i] & worded[j], j, i, relate) != 0


@pair_feature(
    (
        "narration",
        "same_turn",
        "same_speaker",
        "replying",
        "other_speaker",
        "into_speech",
        "out_of_speech",
    ),
    says={"same_speaker": "One speaker says both"},
)
def turn_taking(m: Mentions, j: Ints, i: Ints) -> Ints:
    """Whether the two are in narration or in speech, and whose."""
    parties = m.parties
    before, after = parties.segment[j], parties.segment[i]
    both = (before >= 0) & (after >= 0)
    return first_true(
        both & (before == after),
        both & same(parties.speaker, j, i),
        both & (parties.speaker[j] == parties.addressee[i]),
        both,
        after >= 0,
        before >= 0,
    )


@pair_feature(
    ("none", "named_by_antecedent", "named_by_anaphor", "speaker", "addressee"),
    says="One names who says the other, or who is told",
)
def speech_link(m: Mentions, j: Ints, i: Ints) -> Ints:
    """Whether one names who says the other, or to whom it is said."""
    parties = m.parties
    return first_true(
        parties.named_by[i] == j,
        parties.named_by[j] == i,
        (parties.speaker_mention[i] == j) | (parties.speaker_mention[j] == i),
        (parties.addressee_mention[i] == j) | (parties.addressee_mention[j] == i),
    )
