import pytest

from spacy_jointcoref.corpus import read_documents


def test_it_converts_a_folder_and_says_what_is_lost(run, save, record):
    save("corpus/a.jsonl", record | {"year": 1990})
    save("corpus/b.jsonl", record | {"doc_key": "e"})
    result = run("convert", "corpus", "out.spacy")
    assert result.code == 0
    assert "out.spacy does not hold other JSON fields (documents): 1" in result.err
    assert [document.name for document in read_documents("out.spacy")] == ["d", "e"]


def test_a_failed_run_leaves_the_earlier_output(run, save, record, tmp_path):
    source, output = save("in.jsonl", record, "{broken\n", record), save("out.conll", "earlier")
    result = run("convert", source, output)
    assert (result.code, output.read_text()) == (1, "earlier")
    assert "in.jsonl, line 2: broken JSON" in result.err
    assert sorted(tmp_path.iterdir()) == [source, output]
    result = run("convert", source, output, "--skip-bad")
    assert (result.code, len(list(read_documents(output)))) == (0, 2)
    assert "skipped: " in result.err


@pytest.mark.parametrize(
    ("source", "output", "message"),
    [
        ("corpus/a.jsonl", "corpus/../corpus/a.jsonl", "also an input"),
        ("corpus", "corpus/a.jsonl", "also an input"),
        ("corpus", "link.jsonl", "also an input"),
        ("corpus", "out.xml", "names no output format"),
        ("corpus", "absent/out.conll", "does not exist"),
        ("absent", "out.conll", "does not exist"),
        ("empty.conll", "out.conll", "no document"),
    ],
)
def test_paths_that_cannot_work(run, save, record, tmp_path, source, output, message):
    original = save("corpus/a.jsonl", record)
    before = original.read_bytes()
    save("empty.conll")
    (tmp_path / "link.jsonl").symlink_to(original)
    result = run("convert", source, output)
    assert (result.code, original.read_bytes()) == (1, before)
    assert message in result.err


@pytest.mark.parametrize("output", ["out.conllu.gz", "out.conll.bz2", "out.spacy.xz"])
def test_it_writes_compressed_files(run, save, record, output):
    assert run("convert", save("in.jsonl", record), output).code == 0
    assert next(read_documents(output)).clusters == [[(0, 3), (8, 9)], [(4, 5), (6, 7)]]


def test_skip_bad_does_not_forgive_unread_records(run, save, record, tmp_path):
    source = save("in.json", "[", record, ', {"doc_key": ,', record, "]")
    result = run("convert", source, "out.conll", "--skip-bad")
    assert (result.code, list(tmp_path.iterdir())) == (1, [source])
    assert "was not read" in result.err
