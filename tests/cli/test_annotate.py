import gzip
import json
import os
import re
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_jointcoref.batch import inputs
from spacy_jointcoref.batch.loading import cached_pipeline, make_settings
from spacy_jointcoref.corpus import read_documents
from spacy_jointcoref.text import long_texts

TEXT = "Helen met Simon. She sent him a letter."
CLUSTERS = [["Helen", "She"], ["Simon", "him"]]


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
    assert last["resolved"] == "Helen met Simon. Helen sent Simon a letter."
    assert [entity["name"] for entity in last["entities"]] == ["Helen", "Simon"]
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
    assert all(part in page for part in ("<html", "letter", "thanked"))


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
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Helen", "She"]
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
    source, names = save("in.jsonl", {"text": TEXT}), save("names.jsonl", {"name": "Helen"})
    for output in (source, names):
        result = run("annotate", source, "--known-names", names, "-o", output)
        assert result.code == 1
        assert "also an input" in result.err


def test_the_vocabulary_does_not_grow_with_the_corpus(run, save):
    strings = cached_pipeline(make_settings("en_core_web_sm")).vocab.strings
    before = len(strings)
    texts = [{"text": f"Helen met Xq{i}. She liked zz{i}."} for i in range(70)]
    assert run("annotate", save("in.jsonl", *texts), "-o", "out.jsonl").code == 0
    assert len(strings) == before


def test_quotations_chunks_and_the_options_of_resolved_text(run, save):
    source = save("a.txt", f'"Go," said Helen.\n\n{TEXT}')
    assert run("annotate", source, "-o", "out.jsonl", "--once", "--chunk-size", 23).code == 0
    (record,) = records()
    assert record["resolved"] == record["text"]
    assert [(each["text"], each["speaker"]) for each in record["quotations"]] == [
        ('"Go,"', "Helen")
    ]
    last = {"start": 36, "end": 58, "resolved": "Helen sent Simon a letter."}
    assert record["chunks"][-1] == last
    assert run("annotate", source, "-o", "out.conllu", "--chunk-size", 23).code == 2


def test_the_text_field_of_json_lines(run, save):
    source = save("in.jsonl", {"Text": TEXT, "body": "Hi"}, {"text": None, "body": 7})
    assert run("annotate", source, "-o", "out.jsonl").code == 0
    assert [record["text"] for record in records()] == [TEXT, ""]
    result = run("annotate", source, "-o", "body.jsonl", "--text-field", "body")
    assert [(each["text"], each["Text"]) for each in records("body.jsonl")] == [("Hi", TEXT)]
    assert "line 2: 'body' is 7, and not text" in result.err


def test_corrections_do_not_vouch_for_new_entities(run, save):
    corrected = {"text": TEXT, "entities": [], "checked": True, "links": []}
    own = {"text": TEXT, "checked": True, "links": ["a.html"]}
    run("annotate", save("in.jsonl", corrected, own), "-o", "out.jsonl")
    first, second = records()
    assert (first["input_checked"], "checked" in first, "links" in first) == (True, False, False)
    assert second.items() >= own.items()


def test_files_of_one_name_and_linked_folders(run, save, tmp_path):
    save("2023/report.txt", TEXT)
    save("all/report.txt", TEXT)
    (tmp_path / "all" / "2023").symlink_to(tmp_path / "2023")
    assert run("annotate", "all", "-o", "out.conllu").code == 0
    assert [each.name for each in read_documents("out.conllu")] == ["2023/report", "all/report"]
    ids = re.findall("# sent_id.*", Path("out.conllu").read_text(encoding="utf-8"))
    assert len(set(ids)) == len(ids) == 4


def test_files_that_number_their_records_alike(run, save):
    sources = [save(f"{year}/report.csv", "id,text\n1,Hello\n") for year in (2023, 2024)]
    assert run("annotate", *sources, "-o", "out.conll").code == 0
    assert [each.name for each in read_documents("out.conll")] == ["1", "2024/report/1"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8(run, save):
    save(os.fsdecode(b"texts/caf\xe9.txt"), TEXT)
    output = os.fsdecode(b"r\xe9sultat.jsonl")
    assert run("annotate", "texts", "-o", output).code == 0
    assert [record["id"] for record in records(output)] == ["caf\\xe9"]


def test_prose_that_begins_like_a_corpus_and_the_format_option(run, save):
    texts = [f"# Begin document review\n\n{TEXT}", f'{{"debug": true}}\n\n{TEXT}']
    sources = [save("a.md", texts[0]), save("b.txt", texts[1])]
    assert run("annotate", *sources, "-o", "out.jsonl").code == 0
    assert [record["text"] for record in records()] == texts
    table = f"text\n{TEXT}".encode()
    assert run("annotate", "-", "--format", "csv", "-o", "out.jsonl", stdin=table).code == 0
    assert [record["text"] for record in records()] == [TEXT]
    assert run("annotate", save("c.csv", "a,b"), "--format", "text", "-o", "out.jsonl").code == 0
    assert [record["text"] for record in records()] == ["a,b"]


@pytest.mark.parametrize("name", ["in.json", "in.jsonl.gz"])
def test_skip_bad_does_not_accept_a_file_that_was_not_read_to_its_end(run, save, name):
    good = json.dumps({"text": TEXT})
    if name.endswith(".gz"):
        Path(name).write_bytes(gzip.compress(f"{good}\n".encode() * 3)[:-12])
    else:
        save(name, f'[{good},\n{{"text": "broken,\n{good}]')
    command = ["annotate", name, save("a.txt", TEXT), "-o", "out.jsonl", "--skip-bad"]
    for outcome in ("is incomplete", "is unchanged", "is unchanged"):
        result = run(*command)
        assert (result.code, records()[-1]["id"]) == (1, "a")
        assert f"{outcome}. 1 file could not be read to the end" in result.err


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
@pytest.mark.parametrize("output", ["out.jsonl", "out.csv", "out.html"])
def test_a_file_that_cannot_be_written_whole_is_an_error(run, save, output):
    import resource

    source, limits = save("a.txt", TEXT * 5), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        result = run("annotate", source, "-o", output)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (result.code, Path(output).exists()) == (1, False)
    assert "File too large" in result.err


def test_text_that_is_not_english_gets_one_note(run, save, monkeypatch):
    monkeypatch.setattr(inputs, "BATCH_DOCUMENTS", 1)
    spanish = "Yo he comido con Juan"
    source = save("in.jsonl", {"text": TEXT}, {"text": spanish}, {"text": spanish})
    result = run("annotate", source, "-o", "out.jsonl")
    assert (
        len(re.findall("note: .*line 2: .*English", result.err)) == result.err.count("note:") == 1
    )
    result = run("resolve", stdin=spanish.encode())
    assert re.fullmatch("note: .*English.*\n", result.err)


@pytest.mark.parametrize("suffix", ["jsonl", "conll", "conllu"])
def test_singletons_are_those_with_a_name(run, save, suffix):
    save("a.txt", "Greta Lund sold a boat in Oslo. She was glad.")
    for options, named in (([], []), (["--singletons"], [[(26, 30)]])):
        run("annotate", "a.txt", "-o", f"out.{suffix}", "--weights", "light", *options)
        (document,) = read_documents(f"out.{suffix}")
        assert document.char_clusters() == [[(0, 10), (32, 35)], *named]


def test_an_entity_says_whether_it_is_named(run):
    text = b"We flew to Oslo. We slept."
    run("annotate", "-", "-o", "out.jsonl", "--weights", "light", "--singletons", stdin=text)
    entities = json.loads(Path("out.jsonl").read_bytes())["entities"]
    assert [(e["id"], e["is_named"]) for e in entities] == [(1, False), (None, True)]


@pytest.mark.parametrize("output", ["out.spacy", "out.html"])
def test_singletons_are_refused_where_they_would_change_nothing(run, output):
    result = run("annotate", "-", "-o", output, "--singletons")
    assert (result.code, "would not change" in result.err) == (2, True)
