import json
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_jointcoref.cli.loading import cached_pipeline, make_settings
from spacy_jointcoref.corpus import read_documents
from spacy_jointcoref.text import long_texts

TEXT = "Laura met David. She gave him a ticket."
CLUSTERS = [["Laura", "She"], ["David", "him"]]


def records(path="out.jsonl"):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def mentions(record):
    return [
        [record["text"][mention["start"] : mention["end"]] for mention in entity["mentions"]]
        for entity in record["entities"]
    ]


def test_texts_folders_and_json_lines(run, save, tmp_path):
    save("texts/a.txt", "😀\r\n\r\n" + TEXT)
    save("texts/empty.md")
    save("more.jsonl", {"id": 7, "text": TEXT, "entities": ["mine"], "meta": {"year": 1990}})
    assert run("annotate", "texts", "more.jsonl", "--output", "out.jsonl").code == 0
    first, empty, last = records()
    assert (first["file"], mentions(first), empty["entities"]) == ("texts/a.txt", CLUSTERS, [])
    assert (last["id"], last["meta"], last["input_entities"]) == (7, {"year": 1990}, ["mine"])
    assert last["resolved"] == "Laura met David. Laura gave David a ticket."
    assert [entity["name"] for entity in last["entities"]] == ["Laura", "David"]
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize(
    "conversation",
    [
        {"turns": [{"speaker": "Ann", "text": "I won"}, {"speaker": "Bob", "text": "I lost"}]},
        {"messages": [{"role": "a", "content": "I won"}, {"role": "b", "content": "I lost"}]},
        {"text": "I won\n\nI lost", "turns": [[1, "I won"], [2, "I lost"]]},
        [{"speaker": "Ann", "text": "I won"}, {"speaker": "Bob", "text": "I lost"}],
    ],
)
def test_speakers_turns(run, save, conversation):
    assert run("annotate", save("talk.jsonl", conversation), "-o", "out.spacy").code == 0
    (document,) = read_documents("out.spacy")
    assert [document.text[a:b] for a, b, _ in document.char_turns()] == ["I won", "I lost"]
    assert document.clusters == []


@pytest.mark.parametrize("suffix", ["conll", "conllu", "spacy"])
def test_text_to_each_corpus_format(run, save, suffix):
    assert run("annotate", save("a.txt", TEXT), "-o", f"out.{suffix}").code == 0
    (document,) = read_documents(f"out.{suffix}")
    assert (document.name, document.text, len(document.sentences())) == ("a", TEXT, 2)
    assert [[TEXT[a:b] for a, b in cluster] for cluster in document.char_clusters()] == CLUSTERS


def test_html(run, save, record):
    assert run("annotate", save("a.txt", TEXT), save("b.jsonl", record), "-o", "out.html").code == 0
    page = Path("out.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("<html", "ticket", "thanked"))


@pytest.mark.parametrize("suffix", ["conll", "conllu", "spacy", "jsonl"])
def test_a_corpus_keeps_its_tokens_and_gets_new_clusters(run, save, record, suffix):
    # Tokens and a sentence break that spaCy would not choose, and an answer that is wrong.
    sentences = [*record["sentences"], ["Well-off", "folk"], ["don't", "."]]
    odd = record | {"sentences": sentences}
    run("convert", save("odd.jsonl", odd | {"clusters": [[[0, 0], [3, 3]]]}), f"in.{suffix}")
    assert run("annotate", f"in.{suffix}", "-o", f"out.{suffix}").code == 0
    (before,), (after,) = read_documents(f"in.{suffix}"), read_documents(f"out.{suffix}")
    assert after.clusters == [[(0, 3), (8, 9)], [(4, 5), (6, 7)]]
    assert after.text == before.text
    assert replace(after, clusters=before.clusters, spaces=before.spaces, fields={}) == before


def test_a_docbin_keeps_its_own_annotations_and_mentions(run, tmp_path):
    vocab = spacy.blank("en").vocab
    doc = Doc(vocab, TEXT.replace(".", " .").split(), tags=["mine"] * 10)
    doc.spans["coref_mentions"] = [doc[0:1], doc[4:5]]
    DocBin(docs=[doc]).to_disk(tmp_path / "in.spacy")
    assert run("annotate", "in.spacy", "-o", "out.spacy").code == 0
    (doc,) = DocBin().from_disk(tmp_path / "out.spacy").get_docs(vocab)
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Laura", "She"]
    assert (doc[0].tag_, "coref_clusters_2" in doc.spans) == ("mine", False)


def test_offsets_point_into_a_text_parsed_in_pieces(run, save, monkeypatch):
    monkeypatch.setattr(long_texts, "PIECE_CHARACTERS", 28)
    text = "  " + TEXT.replace(". ", ". \r\n\r\n")
    run("annotate", save("a.txt", text), "-o", "out.jsonl")
    assert [(record["text"], mentions(record)) for record in records()] == [(text, CLUSTERS)]


def test_bad_documents_do_not_stop_the_others(run, save, monkeypatch):
    monkeypatch.setattr(long_texts, "MAX_RESOLVED_CHARACTERS", 100)
    good = {"text": TEXT}
    source = save("in.jsonl", good, "{broken\n", {"body": TEXT}, {"text": TEXT * 9}, good)
    result = run("annotate", source, "-o", "out.jsonl")
    assert (result.code, list(map(mentions, records()))) == (1, [CLUSTERS] * 2)
    for cause in ("line 2: broken JSON", "line 3: the record needs", "line 4: the text has 351"):
        assert cause in result.err


def test_an_earlier_output_is_replaced_only_when_bad_documents_are_accepted(run, save):
    source, output = save("in.jsonl", {"text": TEXT}, "{broken\n"), save("out.jsonl", "earlier")
    assert (run("annotate", source, "-o", output).code, output.read_text()) == (1, "earlier")
    result = run("annotate", source, "-o", output, "--skip-bad")
    assert (result.code, len(records())) == (0, 1)
    assert "going on after" in result.err
    assert "skipped: " in result.err


def test_no_input_is_overwritten(run, save):
    source, names = save("in.jsonl", {"text": TEXT}), save("names.jsonl", {"name": "Laura"})
    for output in (source, names):
        result = run("annotate", source, "--known-names", names, "-o", output)
        assert result.code == 1
        assert "also an input" in result.err


def test_the_vocabulary_does_not_grow_with_the_corpus(run, save):
    strings = cached_pipeline(make_settings("en_core_web_sm")).vocab.strings
    before = len(strings)
    texts = [{"text": f"Laura met Xq{i}. She liked zz{i}."} for i in range(70)]
    assert run("annotate", save("in.jsonl", *texts), "-o", "out.jsonl").code == 0
    assert len(strings) == before
