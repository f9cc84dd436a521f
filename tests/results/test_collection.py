import gc
import random
import weakref

import pytest

from spacy_jointcoref import CorefError, LinkedEntity, link_entities
from spacy_jointcoref.results.collection import bearers_of, goes_by, link, named_records

KINDS = {
    "she": ("person", "feminine"),
    "he": ("person", "masculine"),
    "who": ("person", "unknown"),
    "it": ("organization", "neuter"),
    "": ("organization", "neuter"),
    "?": ("unknown", "unknown"),
    "where": ("place", "neuter"),
    "when": ("time", "neuter"),
}


def record(entity):
    """From "name=alias/pronoun"."""
    names, _, pronoun = entity.partition("/")
    name, *aliases = names.split("=")
    mentions = [{"text": text} for text in (name, *aliases, pronoun) if text]
    kind, gender = KINDS[pronoun]
    return {"name": name, "aliases": aliases, "type": kind, "gender": gender, "mentions": mentions}


def linked(documents, known=()):
    bearers = [
        bearer
        for number, text in enumerate(documents)
        for bearer in bearers_of(named_records(map(record, text.split(" + "))), number, hash(text))
    ]
    return [(entity, sorted(b.document for b in own)) for entity, own in link(bearers, known)]


def groups(*documents, known=()):
    """For each document, the first one whose first entity is the same."""
    names = [record(text.split(" + ")[0])["name"].removeprefix("the ") for text in documents]
    first = {}
    for entity, numbers in linked(documents, known):
        spellings = {name.lower() for name in (entity.name, *entity.aliases)}
        own = [number for number in numbers if names[number].lower() in spellings]
        first |= dict.fromkeys(own, min(own, default=0))
    return [first[number] for number in range(len(documents))]


@pytest.mark.parametrize(
    "documents",
    [
        ("Okafor/who", "Ms Okafor/she", "Nneka Okafor/she", "Nneka A. Okafor/who", "N. Okafor/who"),
        ("José Núñez/he", "JOSE NUNEZ/?", "Mr. Nunez/he"),
        ("Robert Quill/he", "Bob Quill/he"),
        ("Mr Quill/he", "Quill/who"),
        (
            "Tarn Valley Rail Ltd",
            "the Tarn Valley Rail",
            "TVRL",
            "T.V.R.",
            "Tarn Valley Rail, Ltd.",
        ),
        ("Orvane Holdings/it", "Orvane/it"),
        ("Orvane/it", "Orvane/it", "Orvane", "Orvane/who"),
        ("Orvane GmbH/who", "Orvane/it"),
        ("Jean-Luc O’Dea/he", "Jean Luc O'Dea/he"),
    ],
)
def test_spellings_of_one_name_are_joined(documents):
    assert groups(*documents) == [0] * len(documents)


@pytest.mark.parametrize(
    "documents",
    [
        ("Nneka Okafor/she", "Emeka Okafor/he", "Okafor/who"),
        ("Nneka Okafor/she", "Mr Okafor/he"),
        ("Mr Quill/he", "Mrs Quill/she"),
        ("Ivo Quill/he", "Mrs Ivo Quill/she"),
        ("Ivo Quill Jr./he", "Ivo Quill Sr./he"),
        ("Ivo Quill/he", "Quill/it"),
        ("Ivo Quill/he", "Ivo Quill/it"),
        ("Tarn Valley Rail", "Tarn Valley Rail Foundation"),
        ("Tarn Valley Rail", "Tees View Radio", "TVR"),
        ("Orvane Ltd", "Orvane GmbH"),
        ("Tarn Area Network", "Tan"),
        ("Christine Quill/she", "Chris Quill/he"),
    ],
)
def test_namesakes_stay_apart(documents):
    assert groups(*documents) == list(range(len(documents)))


def test_the_other_names_decide_a_bare_one():
    full = "Nneka Okafor/she + Orvane", "Adaeze Okafor/she + Tarn Rail"
    bare = "Okafor/she + Tarn Rail", "Okafor/she + Orvane", "Okafor/she", "Okafor/she"
    assert groups(*full, *bare) == [0, 1, 1, 0, 4, 5]


def test_a_title_or_a_pronoun_decides_a_bare_name():
    documents = "Nneka Okafor/she", "Emeka Okafor/he", "Mr Okafor/he", "Okafor/she"
    assert groups(*documents) == [0, 1, 1, 0]


def test_a_given_name_needs_the_same_company():
    documents = "Ivo Quill/he + Orvane", "Ivo/he + Orvane", "Ivo/he + Tarn Rail", "Tarn Rail"
    assert groups(*documents)[:3] == [0, 0, 2]


def test_a_mother_is_not_the_daughter_beside_her():
    found = linked(["Mrs Quill/she + Una Quill/she", "Mrs Quill/she + Una/she", "Mrs Quill/she"])
    assert [(e.name, own) for e, own in found] == [("Mrs Quill", [0, 1, 2]), ("Una Quill", [0, 1])]


def test_a_document_that_defines_an_acronym_decides_it():
    assert groups("Tarn Valley Rail=TVR", "Tees View Radio", "TVR") == [0, 1, 0]


def test_a_wrong_link_in_one_document_joins_no_others():
    found = linked(["Ivo Quill=Emeka Okafor/he", "Emeka Okafor/he", "Ivo Quill=Doc Feather/he"])
    assert [(e.name, e.aliases) for e, _ in found] == [
        ("Ivo Quill", ["Doc Feather"]),
        ("Emeka Okafor", []),
    ]


def test_an_office_is_no_name():
    found = linked(["the PM=Una Quill/she", "the PM/he", "Ivo King=Minister of Trade/he"])
    assert [(e.name, e.aliases) for e, _ in found] == [("Ivo King", []), ("Una Quill", [])]


def test_what_describes_a_name_is_no_part_of_it():
    names = ["the troubled Tarn Rail", "Tarn Rail", "north Wales/where", "van Quill/he"]
    records = [record(name) | {"is_named": True} for name in names]
    found = link(list(bearers_of(records, 0, 0)), [])
    assert [entity.name for entity, _ in found] == ["Tarn Rail", "north Wales", "van Quill"]


def test_a_known_name_is_no_list():
    documents = ["Quill and Okafor/who"]
    assert not linked(documents)
    assert linked(documents, [{"name": "Quill and Okafor"}])


def test_times_and_descriptions_are_left_out():
    assert linked(["Monday/when + the plan + we/who"]) == []


def test_known_names_outrank_every_guess():
    known = [
        {"name": "Bob Quill"},
        {"name": "Robert Quill", "aliases": ["The Feather"], "type": "thing"},
        {"name": "Nneka Okafor"},
    ]
    found = linked(["Robert Quill/he", "Bob Quill/he", "The Feather", "Ms Okafor/she"], known)
    assert [(e.name, e.type, own) for e, own in found] == [
        ("Robert Quill", "thing", [0, 2]),
        ("Bob Quill", "person", [1]),
        ("Nneka Okafor", "person", [3]),
    ]


@pytest.mark.parametrize("seed", range(10))
def test_the_order_of_the_documents_changes_nothing(seed):
    draw = random.Random(seed)

    def entity():
        start = draw.choice(["", "", "Mr ", "Mrs ", "Una ", "Ivo ", "U. ", "Bob ", "Robert "])
        end = draw.choice(["Quill", "Okafor", "Una", "Tarn Rail", "TR", "Orvane Ltd", "Orvane"])
        return f"{start}{end}/{draw.choice(['he', 'she', 'who', 'it', '?'])}"

    documents = list({" + ".join(entity() for _ in range(draw.randint(1, 4))) for _ in range(80)})

    def result():
        found = linked(documents)
        return [(e.name, e.type, e.aliases, sorted(documents[n] for n in own)) for e, own in found]

    expected = result()
    draw.shuffle(documents)
    assert result() == expected


@pytest.mark.parametrize("kind", ["person", "unknown"])
def test_who_goes_by_a_name(kind):
    entity = LinkedEntity("Søren K. Núñez", kind, ["Núñez", "S. Núñez"])
    names = ["søren núñez", "SOREN NUNEZ", "Nunez", "Soren", "Soren Karl Lund Nunez"]
    others = ["Ana Núñez", "Sara Núñez", "Smith"]
    assert [name for name in names + others if goes_by(entity, name)] == names


def test_docs_are_read_once_and_let_go(annotate):
    texts = ["{Anna Quill|a} said that {she|a:0.8} left.", "Nobody saw {Ms Quill|a}."]
    alive = weakref.WeakSet()

    def docs():
        for text in texts:
            alive.add(doc := annotate(text))
            yield doc

    (entity,) = link_entities(docs())
    gc.collect()
    assert not alive
    assert (entity.name, entity.type, entity.aliases) == ("Anna Quill", "person", ["Ms Quill"])
    assert entity.mentions == [(0, 0, 10, 1), (0, 21, 24, 0.8), (1, 11, 19, 1)]


def test_one_doc_is_refused(annotate):
    with pytest.raises(CorefError, match="many Docs"):
        link_entities(annotate("{Anna|a} left."))
