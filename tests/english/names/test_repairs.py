import pytest

from spacy_jointcoref import find_entities


@pytest.mark.parametrize("weights", ["light", "standard"])
@pytest.mark.parametrize(
    ("post", "place", "name"),
    [
        ("The President of", "Peru", "Hugo Salcedo"),
        ("The Mayor of", "Leeds", "Tom Ashby"),
        ("US Ambassador to", "Kenya", "Robert Tamm"),
        ("The Governor of", "Ohio", "Frank Delisle"),
    ],
)
def test_the_place_of_a_post_is_not_its_holder(base, component, weights, post, place, name):
    text = f"{post} {place} {name} spoke on Friday. He praised {place}."
    doc = component(weights=weights)(base(text))
    assert doc._.coref_resolved.endswith(f". {name} praised {place}.")
    (holder,) = (entity for entity in find_entities(doc) if entity.name == name)
    assert place not in [mention.text for mention in holder.mentions]


def test_a_long_name_after_a_post_stays_whole(nlp):
    doc = nlp("Ida was secretary to Henry Thomas Marsh. He trusted nobody else.")
    assert doc._.coref_resolved.endswith(". Henry Thomas Marsh trusted nobody else.")


@pytest.mark.parametrize("weights", ["light", "standard"])
@pytest.mark.parametrize(
    "body",
    [
        "The Farms, Fisheries and Rural Affairs Committee",
        "The Department for Business, Energy and Industrial Strategy",
        "The Centre for Ecology and Hydrology",
    ],
)
def test_a_body_whose_name_is_a_list_is_one_mention(base, component, clusters, weights, body):
    doc = component(weights=weights)(base(f"{body} has a new head. It wants more money."))
    assert clusters(doc) == [[body, "It"]]
