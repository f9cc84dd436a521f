import random
import zlib
from contextlib import suppress

import pytest

from spacy_jointcoref.corpus import conll, spacy_files
from spacy_jointcoref.errors import FormatError
from spacy_jointcoref.files import source

FORMATS = ("conll", "conllu", "jsonl")
WAYS_TO_SAVE = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 LE with no mark": lambda text: text.encode("utf-16-le"),
    "UTF-16 BE with no mark": lambda text: text.encode("utf-16-be"),
    "UTF-32 with no mark": lambda text: text.encode("utf-32-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "spaces for tabs": lambda text: text.replace("\t", "   "),
    "trailing tabs": lambda text: text.replace("\n", "\t\t\n"),
    "extra blank lines": lambda text: "\n\n" + text.replace("\n\n", "\n\n \n\n") + "\n\n",
    "no final newline": str.rstrip,
}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_a_file_reads_the_same_however_it_was_saved(read, samples, notes, name, way):
    assert read(WAYS_TO_SAVE[way](samples[name]), name) == read(samples[name], name)
    assert ["--encoding" in note for note in notes] == [True] * (way == "Windows-1252")


@pytest.mark.parametrize("name", FORMATS)
def test_files_joined_with_their_byte_order_marks(read, samples, name):
    assert read(samples[name].encode("utf-8-sig") * 2, name) == read(samples[name], name) * 2


def test_an_encoding_can_be_named(read, samples, notes):
    content = samples["jsonl"].encode("mac_roman")
    assert read(content, "jsonl", encoding="mac_roman")[0].words[0] == "Zoë"
    assert not notes
    with pytest.raises(FormatError, match="not an encoding"):
        read(content, "jsonl", encoding="klingon")


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("conll", "\t1)", "\t-", "line 8: a mention of entity 1 opens here but never closes"),
        ("conll", "(1|(0)", "(0)", "line 9: a mention of entity 1 closes here but never opened"),
        ("conll", "(2)", "(PERSON)", "line 11: the last column holds"),
        ("conll", "#end document", "", "line 1: .* no '#end document'"),
        ("conll", "#begin document (talk/01); part 002", "", "line 2: .* no '#begin document'"),
        ("conll", "\t2\t3\tbarked", "\tbarked", "line 5: column 3 should number"),
        ("conllu", "Entity=e2)", "_", "line 17: a mention of entity e2 opens"),
        ("conllu", "Entity=e2)", "Entity=e2", "line 18: Entity=e2 is not brackets"),
        ("conllu", "4\tgo\tgo", "4\tgo", "line 11: this line has 9 columns"),
        ("conllu", "4\tgo", "5\tgo", "line 11: word 5 is out of order"),
        ("conllu", "\t3\tnsubj", "\t9\tnsubj", "line 18: the head, 9, is past"),
        ("jsonl", "1990}", "1990", "line 1: broken JSON"),
        ("jsonl", "[3, 3]", "[3, 5]", r"line 1: the mention \[3, 5\]"),
        ("jsonl", "[3, 3]", '["3", 3]', "line 1: the mention"),
        ("jsonl", '["-", "-"]', '["-"]', "line 1: 'speakers'"),
        ("jsonl", '"year"', '"subtoken_map"', "word pieces"),
        ("jsonl", "left", "\\ud800", "half of a character"),
        ("jsonl", "1990", "[" * 200 + "]" * 200, "nested past the limit"),
        pytest.param("jsonl", "1990", "[" * 100_000, "nested past the limit", id="very deep"),
        pytest.param("conll", "(2)", "(2" * 2000, "open at once", id="many open"),
    ],
)
def test_a_bad_document_is_named_and_can_be_skipped(read, samples, name, old, new, message):
    bad = samples[name].replace(old, new)
    with pytest.raises(FormatError, match=message) as raised:
        read(bad, name)
    assert f"sample.{name}" in str(raised.value)
    errors = []
    good = read(samples[name] + bad + samples[name], name, on_error=errors.append)
    assert (good, len(errors)) == (read(samples[name], name) * 2, 1)


def test_a_stray_byte_spoils_one_document(read, samples):
    good, errors = samples["jsonl"].encode(), []
    content = good + good.replace(b"left", b"l\xfft") + good
    assert len(read(content, "jsonl", on_error=errors.append)) == 2
    assert "line 2: this is not valid utf-8" in str(errors[0])


@pytest.mark.parametrize(
    ("content", "suffix", "message"),
    [
        (b"Once upon a time.", "txt", "not a corpus format"),
        (b"PK\x03\x04\0\0", "conll", "not a text file"),
        (b"junk", "spacy", "not a whole DocBin"),
        (b'[{"sentences": []}', "json", "never closes"),
    ],
)
def test_a_file_of_another_kind(read, content, suffix, message):
    with pytest.raises(FormatError, match=message):
        read(content, suffix)


def test_limits_on_size(read, samples, monkeypatch):
    monkeypatch.setattr(source, "MAX_CHARACTERS", 100)
    monkeypatch.setattr(conll, "MAX_WORDS", 5)
    monkeypatch.setattr(spacy_files, "MAX_UNPACKED_BYTES", 100)
    for name, content in {**samples, "spacy": zlib.compress(bytes(1000))}.items():
        with pytest.raises(FormatError, match="limit"):
            read(content, name)


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("filler", ["x" * 900, "\n1\tx" * 40], ids=["line", "document"])
def test_reading_goes_on_after_what_is_past_a_limit(read, samples, monkeypatch, name, filler):
    monkeypatch.setattr(source, "MAX_CHARACTERS", 300)
    monkeypatch.setattr(conll, "MAX_WORDS", 30)
    good, errors = samples[name], []
    content = good + good.replace("Zoë", filler, 2) + good
    assert read(content, name, on_error=errors.append) == read(good, name) * 2
    assert "limit" in str(errors[0]) or (name, filler[0]) == ("jsonl", "\n")


@pytest.mark.parametrize("separator", [", ", ",\n", ",\r"])
def test_a_broken_array_cannot_be_skipped(read, samples, separator):
    good = samples["jsonl"].strip()
    content = f"[{separator.join([good, good[:40], good])}]"
    line = 1 if separator == ", " else 2
    with pytest.raises(FormatError, match=f"line {line}: broken JSON.* rest of the file was not"):
        read(content, "json", on_error=print)


def test_nor_can_a_broken_line_of_several_records(read, samples):
    good = samples["jsonl"].strip()
    with pytest.raises(FormatError, match="rest of the file was not read"):
        read(f"{good} {{broken}} {good}", "jsonl", on_error=print)


def test_a_bad_record_in_a_sound_array_spoils_only_itself(read, samples):
    good, errors = samples["jsonl"].encode(), []
    records = [good, good.replace(b"left", b"l\xfft"), b"7", good.replace(b"[3, 3]", b"9"), good]
    assert len(read(b"[" + b",".join(records) + b"]", "json", on_error=errors.append)) == 2
    assert len(errors) == 3


@pytest.mark.parametrize("name", FORMATS)
def test_damage_gives_a_format_error_or_a_sound_document(read, samples, name):
    rng = random.Random(0)
    for _ in range(200):
        content = bytearray(samples[name].encode())
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(content))
            content[at : at + rng.randint(0, 3)] = [rng.choice(b'()|-_019\t\n #"[]{},.=\xff')]
        documents = []
        with suppress(source.RestUnread):
            documents = read(bytes(content), name, on_error=lambda error: None)
        for document in documents:
            ends = [(a, b) for cluster in document.char_clusters() for a, b in cluster]
            assert all(0 <= a < b <= len(document.text) for a, b in ends)
