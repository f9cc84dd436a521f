import pytest
from spacy.tokens import DocBin

from spacy_jointcoref import CorefError
from spacy_jointcoref.model.features.default import DEFAULT_FEATURES


@pytest.fixture(scope="module")
def featurizer(component):
    return component("joint_coref_features")


@pytest.mark.parametrize(
    ("text", "words", "wanted"),
    [
        ("Helen smiled.", "Helen", {"kind": "name", "gender": "feminine", "type": "person"}),
        ("I met Mr. Hale.", "Mr. Hale", {"gender": "masculine", "role": "object"}),
        ("I met Dr. Helen.", "Dr. Helen", {"gender": "unknown"}),
        ("My sister sings.", "My sister", {"gender": "feminine", "animacy": "animate"}),
        ("The bridges fell.", "The bridges", {"number": "plural", "animacy": "inanimate"}),
        ("Ann and Tom left.", "Ann and Tom", {"number": "plural", "gender": "unknown"}),
    ],
)
def test_attributes_are_left_on_the_doc(base, featurizer, text, words, wanted):
    stored = DocBin(docs=[featurizer(base(text))]).to_bytes()
    doc = next(DocBin().from_bytes(stored).get_docs(base.vocab))
    group = doc.spans["coref_features"]
    attributes = dict(zip((span.text for span in group), group.attrs["attributes"], strict=True))
    assert attributes[words].items() >= wanted.items()


@pytest.mark.parametrize("job", ["nurse", "mechanic", "secretary", "chairman", "priest", "actor"])
def test_an_occupation_has_no_gender(base, featurizer, phrase, job):
    doc = base(f"The {job} left.")
    features = featurizer.mention_features(phrase(doc, f"The {job}"))
    assert (features["gender_certainty"], features["animacy"]) == ("none", "animate")


@pytest.mark.parametrize(
    ("text", "first", "second", "name", "value"),
    [
        ("Helen met Simon. She left.", "Simon", "She", "gender_match", "clash_likely"),
        (
            "Rebecca Lang won. Lang smiled.",
            "Rebecca Lang",
            "Lang smiled",
            "name_match",
            "its_last_word",
        ),
        (
            "The World Health Organization met. The WHO agreed.",
            "The World Health Organization",
            "The WHO",
            "name_match",
            "acronym",
        ),
        ("I saw a car. The automobile was red.", "a car", "The automobile", "meaning", "synonym"),
        ("I saw a dog. The animal ran.", "a dog", "The animal", "meaning", "hypernym"),
        ("Mark hurt himself.", "Mark", "himself", "binding", "own_subject"),
        ("Mark met Paul and thanked him.", "Mark", "him", "binding", "own_subject"),
        ("Mark said that he left.", "Mark", "he", "binding", "outer_subject"),
        (
            "I saw the red car and the blue car.",
            "the red car",
            "the blue car",
            "modifiers",
            "different",
        ),
    ],
)
def test_pair_features(base, featurizer, phrase, text, first, second, name, value):
    doc = base(text)
    anaphor = phrase(doc, second)
    anaphor = anaphor[:-1] if second.endswith("smiled") else anaphor
    assert featurizer.pair_features(phrase(doc, first), anaphor)[name] == value


def test_swapping_he_and_she_changes_no_feature(base, featurizer, phrase):
    views = []
    for subject, owner in (("He", "his"), ("She", "her")):
        doc = base(f"The nurse left. {subject} took {owner} coat.")
        nurse, pronoun = phrase(doc, "The nurse"), phrase(doc, subject)
        views.append(
            featurizer.mention_features(pronoun) | featurizer.pair_features(nurse, pronoun)
        )
    used = DEFAULT_FEATURES.mention + DEFAULT_FEATURES.pair
    assert [views[0][name] for name in used] == [views[1][name] for name in used]


def test_a_phrase_that_is_no_mention_has_no_features(base, featurizer):
    with pytest.raises(CorefError, match="'smiled' is not a mention"):
        featurizer.mention_features(base("Helen smiled.")[1:2])
