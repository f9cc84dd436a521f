import numpy as np
import pytest

from spacy_jointcoref.english.rules import strict
from spacy_jointcoref.english.rules.default import DEFAULT_RULES
from spacy_jointcoref.english.rules.registry import RULES
from spacy_jointcoref.model.features.registry import feature_named
from spacy_jointcoref.papers.registered import make_all_pairs, make_sentence_window
from spacy_jointcoref.papers.strings import one_holds_the_other


def marked(text):
    """Brackets mark the mentions."""
    return text.replace("]", "|1]")


def value(name, codes):
    values = feature_named(name).values
    return bool(codes) if values is None else values[int(codes)]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("exactStrMatch", "[A red car] came. [The red car] left.", True),
        ("exactStrMatch", "[A red car] came. [The car] left.", False),
        ("pronounStrMatch", "[She] came and [she] left.", True),
        ("nopronounStrMatch", "[She] came and [she] left.", False),
        ("properStrMatch", "[Paris] is big. We like [Paris].", True),
        ("properStrMatch", "[The car] came. [The car] left.", False),
        ("headMatch", "[A red car] came. [The blue car] left.", True),
        ("subStrMatch", "[A fast red car] came. [The red car] left.", True),
        ("subStrMatch", "[A red fast car] came. [The red car] left.", False),
        ("bothMatch", "[The woman] said that [she] left.", "AGREE_YES"),
        ("bothMatch", "[The woman] said that [he] left.", "AGREE_NO"),
        ("bothMatch", "[The teacher] said that [he] left.", "AGREE_UN"),
        ("closestMatch", "[The woman] met [the man] before [she] left.", "CAGREE_YES"),
        ("closestMatch", "[The woman] met [the girl] before [she] left.", "CAGREE_NO"),
        ("animacyMatch", "[The woman] saw [the table].", False),
        ("nested", "We met [[her] brother].", True),
        ("c_command", "[The woman] said that [she] left.", True),
        ("c_command", "A friend of [the woman] came. [She] left.", False),
        ("alias", "[The World Health Organization] met. [The WHO] agreed.", True),
        ("alias", "[Anna Hale] came. Then [Hale] left.", True),
        ("alias", "[Anna Hale] came. Then [Tom Hale] left.", False),
        ("entityTypeMatch", "We flew from [France] to [Spain].", True),
        ("srlMatch", "We fed [the dog]. [The cat] was fed.", True),
        ("srlMatch", "[The dog] ate. [The cat] was fed.", False),
        ("verbMatch", "[The dog] chased [the cat].", True),
        ("verbMatch", "[The dog] ran. We saw [the cat].", False),
        ("sameSpeaker", '"[I] agree," said [Anna].', False),
        ("either_reflexive", "[Anna] hurt [herself].", True),
        ("sentenceDistance", "[Anna] came. It rained. [She] left.", "2"),
        ("in_apposition", "We met [Anna], [the mayor], at noon.", True),
        ("in_copula", "[Anna] is [the mayor].", True),
        ("wordnet_relation", "[A car] came. [The automobile] left.", "synonym"),
        ("wordnet_relation", "[A dog] came. [The animal] left.", "hypernym"),
        ("wordnet_relation", "[An animal] came. [The dog] left.", "hyponym"),
        ("same_family_name", "[Anna Hale] came. Then [Tom Hale] left.", True),
        ("verb_and_its_noun", "They [decided] to go. [The decision] was hard.", True),
        ("number_agreement", "[The dogs] saw [it].", "clash"),
    ],
)
def test_pair_feature_of_the_first_and_last_mention(name, text, expected, mentions_of):
    mentions = mentions_of(marked(text))
    codes = feature_named(name).compute(mentions, np.array([0]), np.array([len(mentions) - 1]))
    assert value(name, codes[0]) == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("mentionType", "[Anna] saw [a dog] near [her].", ["NAM", "NOM", "PRO"]),
        ("firstMention", "[Anna] saw [a dog]. [It] ran.", [True, False, True]),
        ("repeats_head", "[A red car] hit [a blue car].", [False, True]),
        ("repeats_string", "[A red car] hit [a car]. [The car] burned.", [False, False, True]),
        ("is_embedded", "We met [[her] brother].", [False, True]),
        ("abbreviates_earlier", "[The World Health Organization] met. [The WHO] agreed.", [0, 1]),
        (
            "grammatical_subtype",
            "[I] gave [the dog] [its] food [myself].",
            ["speech_pronoun", "the", "possessive_pronoun", "speech_pronoun"],
        ),
    ],
)
def test_mention_feature(name, text, expected, mentions_of):
    codes = feature_named(name).compute(mentions_of(marked(text)))
    assert [value(name, code) for code in codes] == expected


def test_substring_checksums_agree_with_a_search(mentions_of):
    random = np.random.default_rng(0)
    phrases = [" ".join(random.choice(["oak", "elm"], random.integers(1, 6))) for _ in range(30)]
    mentions = mentions_of(" , ".join(f"[{phrase}|1]" for phrase in phrases))
    j, i = np.triu_indices(len(phrases), 1)
    expected = [
        phrases[a] in phrases[b] or phrases[b] in phrases[a] for a, b in zip(j, i, strict=True)
    ]
    assert one_holds_the_other(mentions, j, i).tolist() == expected


def pairs_of(links):
    return list(zip(*(column.tolist() for column in links), strict=True))


def test_beyond_the_window_only_a_string_match_is_a_pair(mentions_of):
    text = marked("[Paris] beat [Rome]. [Oslo] won. [Paris] lost.")
    links = make_sentence_window(1)(mentions_of(text, text))
    first = [(0, 1), (0, 2), (1, 2), (0, 3), (2, 3)]
    assert pairs_of(links) == first + [(j + 4, i + 4) for j, i in first]


def test_a_pronoun_is_never_offered_a_pronoun(mentions_of):
    mentions = mentions_of(marked("[She] met [Tom]. [He] paid [her]."))
    assert pairs_of(make_all_pairs(False)(mentions)) == [(0, 1), (1, 2), (1, 3)]
    assert len(pairs_of(make_all_pairs(pronoun_antecedents=True)(mentions))) == 6


@pytest.mark.parametrize(
    ("name", "text", "must", "cannot"),
    [
        ("speaker_patterns", '[He] said: "[I] believe [you]."', {(0, 1)}, set()),
        ("speaker_patterns", "[I] like [you], and [I] trust [you].", {(0, 2), (1, 3)}, set()),
        ("repeated_proper_noun", "[Paris] beat [Rome]. [Paris] won.", {(0, 2)}, set()),
        ("nested_mentions", "We met [[[her] brother's] dog].", set(), {(0, 1), (0, 2), (1, 2)}),
    ],
)  # fmt: skip
def test_links_of_a_rule(name, text, must, cannot, mentions_of):
    constraints = RULES[name](mentions_of(marked(text)))
    assert set(pairs_of(constraints.must_links.T)) == must
    assert set(pairs_of(constraints.cannot_links.T)) == cannot


@pytest.mark.parametrize("attribute", ["number", "gender", "animacy"])
def test_mismatches_keep_mentions_apart(attribute, mentions_of):
    rule = getattr(strict, f"{attribute}_mismatch")
    (codes,) = rule(mentions_of(marked("[The woman] sold [the tables] that [she] had."))).agreement
    assert 0 != codes[0] == codes[2] != codes[1] != 0
    assert rule.__name__ in RULES and rule.__name__ not in DEFAULT_RULES
