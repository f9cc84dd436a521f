import pytest
from spacy.tokens import DocBin

from spacy_jointcoref.english.mentions.plurals import find_split_plurals


@pytest.mark.parametrize(
    ("text", "members"),
    [
        ("Lena called Marco on Friday. They agreed.", ["Lena", "Marco"]),
        ("Ravi joined Amara in the lab. They worked late.", ["Ravi", "Amara"]),
        ("Olga had lunch with Dmitri, and then they left.", ["Olga", "Dmitri"]),
        ("Paul showed Nina the photos. Then they laughed.", ["Paul", "Nina"]),
        ("Paul met Nina and the twins. They left.", []),
        ("Paul flew to Oslo. They lost his bag.", []),
    ],
)
def test_they_for_two_who_act_together(mentions_of, text, members):
    mentions = mentions_of(text)
    found = [member for own in find_split_plurals(mentions).values() for member in own]
    assert [mentions.spans[member].text for member in found] == members


def test_a_plural_that_the_model_links_has_no_members(nlp):
    doc = nlp("Paul showed Nina the photos. They were blurry.")
    assert doc[6]._.coref_entity.members == []


def test_a_plural_is_named_by_its_members(nlp):
    packed = DocBin(docs=[nlp("Laura married David. Their son is two.")]).to_bytes()
    (doc,) = DocBin().from_bytes(packed).get_docs(nlp.vocab)
    plural = doc[4]._.coref_entity
    assert [member.name for member in plural.members] == ["Laura", "David"]
    assert (plural.name, plural.number) == ("Laura and David", "plural")
    assert doc._.coref_resolved == "Laura married David. Laura and David's son is two."


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("Jack and Sue are coming. They will be late.", "Jack and Sue will be late."),
        ("Ann and Paul sold their flat.", "sold Ann and Paul's flat."),
        ("We visited Tom and Mary. They were well.", "Tom and Mary were well."),
        ("France and Spain said that they would sign.", "that France and Spain would sign."),
    ],
)
def test_they_after_a_list_of_names(nlp, text, ending):
    assert nlp(text)._.coref_resolved.endswith(ending)


@pytest.mark.parametrize(
    "text",
    [
        "Tom and Mary bought apples. They were rotten.",
        "The guards stopped Tom and Mary. They asked for a ticket.",
        "Tom and Mary saw them.",
    ],
)
def test_a_list_of_names_gives_way_to_a_better_plural(nlp, text):
    assert nlp(text)._.coref_resolved.count("Tom and Mary") == 1
