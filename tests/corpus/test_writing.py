import json
import random

import pytest
import spacy
import udapi
from spacy.tokens import DocBin

from spacy_jointcoref.corpus import Document, read_documents

TARGETS = ("conllu", "spacy", "jsonl", "conll")
WORDS = [
    "Ann",
    "é",
    "#",
    "_",
    "-",
    "(",
    ")",
    "1",
    "|",
    "n't",
    "“",
    "日本",
    "😀",
    "a=b",
    "(1)",
    "\\",
]


def random_document(rng, number):
    length = rng.randint(2, 25)
    words = ["Once", *rng.choices(WORDS, k=length - 1)]
    starts = sorted({0, *rng.sample(range(length), rng.randint(0, 2))})
    document = Document(f"doc-{number}", words, starts, part=rng.choice([1, 12]))
    document.spaces = rng.choices([" ", " ", "", "\n\n", "  \t", "\xa0", "\r\n"], k=length)
    document.indent = rng.choice(["", " \n"])
    if rng.random() < 0.5:
        document.speakers = ["Ann", *rng.choices(["", "Ann", "B|%20"], k=length - 1)]
    for _ in range(rng.randint(0, 5)):
        cluster = set()
        for _ in range(rng.randint(1, 4)):
            first, last = rng.choice(document.sentences())
            start = rng.randrange(first, last)
            end = rng.randint(start + 1, last)
            if not any(a < start < b < end or start < a < end < b for a, b in cluster):
                cluster.add((start, end))
        document.clusters.append(sorted(cluster))
    return document


def essence(document):
    return document.key, document.words, document.sentences(), sorted(document.clusters)


def udapi_entities(path):
    document = udapi.Document()
    document.from_conllu_string(path.read_text(encoding="utf-8"))
    position = {id(node): index for index, node in enumerate(document.nodes)}
    return sorted(
        sorted(
            (position[id(mention.words[0])], position[id(mention.words[-1])] + 1)
            for mention in entity.mentions
        )
        for entity in document.coref_entities
    )


def joined_clusters(documents):
    clusters, offset = [], 0
    for document in documents:
        clusters += [[(a + offset, b + offset) for a, b in item] for item in document.clusters]
        offset += len(document.words)
    return sorted(clusters)


@pytest.fixture
def documents():
    rng = random.Random(0)
    return [random_document(rng, number) for number in range(150)]


@pytest.mark.parametrize("target", TARGETS)
def test_random_documents_come_back_the_same(documents, write, target):
    again = read_documents(write(documents, target))
    for before, after in zip(documents, again, strict=True):
        assert essence(after) == essence(before)
        assert after.speakers == before.speakers
        assert after.text == before.text or target == "conll"


def test_udapi_reads_the_same_entities_from_a_valid_file(documents, write, validate):
    path = write(documents, "conllu")
    assert udapi_entities(path) == joined_clusters(documents)
    validate(path)


@pytest.mark.parametrize(
    "pattern",
    [
        "gum/dep/GUM_interview_c*",
        "gum/coref/ontogum/conllu/GUM_conversation_gr*",
        "gum/coref/ontogum/conll/GUM_news_i*",
        "litbank/coref/conll/54*",
        "corefBias/**/dev_type1_anti*",
    ],
)
def test_real_corpora_pass_through_every_format(shared_data, write, notes, pattern):
    documents = list(read_documents(min(shared_data.glob(pattern)), notify=notes.append))[:20]
    expected = joined_clusters(documents)
    assert expected
    for target in TARGETS:
        path = write(documents, target)
        documents = list(read_documents(path, notify=notes.append))
        assert joined_clusters(documents) == expected
        assert target != "conllu" or udapi_entities(path) == expected


def test_a_format_keeps_its_own_columns(read, write, samples, losses):
    assert write(read(samples["conll"], "conll"), "conll").read_text("utf-8") == samples["conll"]
    written = write(read(samples["conllu"], "conllu"), "conllu").read_text("utf-8")
    assert written == samples["conllu"].replace("e1", "d1.1").replace("e2", "d1.2")
    written = write(read(samples["jsonl"], "jsonl"), "jsonl").read_text("utf-8")
    assert json.loads(written) == json.loads(samples["jsonl"])
    assert not losses


def test_spacy_reads_the_docbin_with_its_own_norms(read, write, samples):
    path = write(read(samples["conllu"], "conllu"), "spacy")
    (doc,) = DocBin().from_disk(path).get_docs(spacy.blank("en").vocab)
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Zoë", "Her"]
    assert (doc[0].norm_, doc[0].head.text) == ("zoë", "go")


@pytest.mark.parametrize(
    ("name", "target", "lost"),
    [
        ("conllu", "conll", ["entity types", "syntax", "spacing", "multiword", "became '_'"]),
        ("conllu", "spacy", ["multiword"]),
        (
            "jsonl",
            "conllu",
            ["other JSON fields", "trees, which were not given", "tags, which were not"],
        ),
        ("conll", "jsonl", ["tags"]),
    ],
)
def test_what_a_format_cannot_hold_is_counted(read, write, samples, losses, name, target, lost):
    write(read(samples[name], name), target)
    assert len(losses) == len(lost)
    assert all(any(what in message for message in losses) for what in lost)


@pytest.mark.parametrize("target", ["conll", "conllu"])
def test_crossing_mentions_are_reported_and_not_garbled(write, losses, target):
    (document,) = read_documents(write([Document("d", [*"abcd"], [0], [[(0, 3), (1, 4)]])], target))
    assert document.clusters == [[(0, 3)]]
    assert losses["mentions that partly overlap another of their entity"] == 1


def test_conllu_joins_the_sentences_that_a_mention_spans(write, losses):
    path = write([Document("d", [*"abcd"], [0, 2, 3], [[(1, 3)]])], "conllu")
    (document,) = read_documents(path)
    assert (document.sentence_starts, udapi_entities(path)) == ([0, 3], [[(1, 3)]])
    assert losses["sentence breaks within a mention"] == 1
