"""Finding files, and telling their compression, encoding and format."""

import bz2
import gzip
import json
import lzma
import os
from pathlib import Path

import pytest

from spacy_jointcoref.corpus import read_documents
from spacy_jointcoref.corpus.reading import detect_format
from spacy_jointcoref.errors import FormatError
from spacy_jointcoref.files import encoding
from spacy_jointcoref.files.compression import compress
from spacy_jointcoref.files.finding import find_sources
from spacy_jointcoref.files.records import read_records
from spacy_jointcoref.files.source import Source

PACKERS = {"gz": gzip, "bz2": bz2, "xz": lzma}


def source_of(content, name="notes.txt", **options):
    data = content.encode() if isinstance(content, str) else content
    return Source(Path(name), lambda message: None, content=data, **options)


@pytest.mark.parametrize("suffix", PACKERS)
def test_compressed_files_read_like_plain_ones(read, samples, suffix):
    for name, sample in samples.items():
        packed = PACKERS[suffix].compress(sample.encode("utf-16"))
        assert read(packed, f"{name}.{suffix}") == read(sample, name)


@pytest.mark.parametrize("suffix", PACKERS)
def test_packed_pieces_can_be_joined(suffix):
    joined = b"".join(compress(piece, Path(f"a.{suffix}")) for piece in (b"one", b"two"))
    assert PACKERS[suffix].decompress(joined) == b"onetwo"


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_damaged_later_stream_is_an_error(suffix):
    stream = PACKERS[suffix].compress(b"A line.\n")
    for place in (0, 2, len(stream) // 2):
        damaged = stream[:place] + bytes([stream[place] ^ 0xFF]) + stream[place + 1 :]
        with pytest.raises(FormatError, match="damaged"):
            source_of(stream + damaged + stream, f"a.txt.{suffix}").text()


@pytest.mark.parametrize("padding", [4, 20_000])
def test_xz_may_have_padding_between_its_streams(padding):
    packed = b"".join(lzma.compress(word) + bytes(padding) for word in (b"one ", b"two"))
    assert source_of(packed, "a.txt.xz").text() == "one two"


def test_a_compressed_file_that_is_cut_short_gives_its_good_lines():
    packed = gzip.compress("".join(f"Line {n}\n" for n in range(50_000)).encode())
    lines = []
    with pytest.raises(FormatError, match="cut short"):
        lines.extend(source_of(packed[:-100], "a.txt.gz").lines())
    assert lines[49_000] == (49_001, "Line 49000")


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_file_cut_short_anywhere_is_an_error(read, samples, suffix):
    packed = PACKERS[suffix].compress(samples["jsonl"].encode() * 3)
    for length in (*range(0, len(packed), 7), len(packed) - 1):
        with pytest.raises(FormatError, match="cut short"):
            read(packed[:length], f"jsonl.{suffix}", on_error=print)


@pytest.mark.parametrize("text", ["Zoë left", "étio", "£5\xa0§ ½", "“ÉCOLE ÉTÉ”", "Hi"])
@pytest.mark.parametrize("name", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_short_texts_are_decoded_rightly(text, name):
    assert source_of(text.encode(name)).text() == text


@pytest.mark.parametrize("name", ["utf-8", "utf-16", "utf-16-be", "cp1252"])
def test_the_first_accent_may_stand_anywhere(monkeypatch, name):
    monkeypatch.setattr(encoding, "_SAMPLE_BYTES", 32)
    for length in range(10, 50):
        text = "a" * length + ("’s café" if name == "cp1252" else "😀’s café")
        assert source_of(text.encode(name)).text() == text


def test_a_byte_order_mark_outranks_the_named_encoding():
    assert source_of("Zoë".encode("utf-16"), encoding="latin-1").text() == "Zoë"


@pytest.mark.parametrize(
    "text",
    [
        "# Begin document review\n\nAnn read it.\nShe signed (1).",
        "# Begin document review\n",
        "# newdoc is a command\n1 Run it, and then wait for 5 or 10 minutes.\nAnn does.",
        '{"debug": true}\nAnn set this. She liked it.',
        '{"debug": true}',
        '{"text": "hi"}\nThat is what Ann sent.',
        '{"text": "hi"} is what Ann sent.',
        "[1] Ann Lee, 1990.\n[2] Bob Ray, 1991.",
        "[Enter Ann.]\n[Exit.]",
    ],
)
def test_prose_that_begins_like_a_corpus_is_prose(text):
    assert detect_format(source_of(text)) is None


@pytest.mark.parametrize("indent", [None, 2])
def test_json_is_known_under_any_suffix(indent):
    record = {"id": 1, "turns": [{"speaker": "Ann", "text": "Hi."}]}
    for value in (record, [record, record], {"body": "Ann won."}):
        assert detect_format(source_of(json.dumps(value, indent=indent))) == "jsonl"


def test_a_format_can_be_forced(read, samples):
    assert detect_format(source_of(samples["conll"], "a.conll", format="text")) is None
    assert read(samples["conll"], "json", format="conll") == read(samples["conll"], "conll")
    with pytest.raises(FormatError, match="'xml' is not a format"):
        read(samples["conll"], "conll", format="xml")


TURNS = [{"speaker": name, "text": "I won."} for name in ("Ann", "Bob", "Ann")]
TEXTS = [{"text": "Ann won."}, {"text": "Bob won.", "speaker": "Cy"}]


@pytest.mark.parametrize(
    ("values", "records"),
    [
        ([TURNS], [{"turns": TURNS}]),
        ([TURNS, TURNS], [{"turns": TURNS}] * 2),
        ([[TURNS, TURNS]], [{"turns": TURNS}] * 2),
        ([{"turns": TURNS}, *TEXTS], [{"turns": TURNS}, *TEXTS]),
        ([TEXTS, TEXTS], TEXTS * 2),
    ],
)
def test_white_space_changes_nothing_in_json(values, records):
    compact = [json.dumps(value) for value in values]
    indented = "\n".join(json.dumps(value, indent=2) for value in values)
    wrapped = "\n".join(compact).replace("}, ", "},\n")
    for text in ("\n".join(compact), "".join(compact), indented, wrapped):
        assert [record for _, record in read_records(source_of(text))] == records


@pytest.fixture
def touch(tmp_path):
    def touch(*names):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text('{"sentences": [["Hi"]]}')

    return touch


def test_files_of_one_name_get_names_of_their_own(tmp_path, touch):
    touch("2023/report.txt", "2024/report.txt", "2024/memo.md", "2024/memo.txt", "2024/x.txt.gz")
    paths = [tmp_path / "2023", tmp_path / "2024", tmp_path / "2024/x.txt.gz"]
    names = [source.name for source in find_sources(paths, print, also=(".txt", ".md"))]
    assert names == ["2023/report", "memo.md", "memo.txt", "2024/report", "x", "x~2"]


def test_linked_folders_are_read_once(tmp_path, touch, notes):
    touch("corpus/a.jsonl", "elsewhere/b.jsonl")
    for name, target in {"linked": "elsewhere", "loop": "corpus", "up": "", "gone": "x"}.items():
        (tmp_path / "corpus" / name).symlink_to(tmp_path / target)
    documents = read_documents(tmp_path / "corpus", notify=notes.append)
    assert [document.name for document in documents] == ["a_1", "b_1"]
    assert [Path(note.partition(",")[0]).name for note in notes] == ["gone", "loop", "up"]


def test_a_name_that_is_not_utf8(tmp_path, touch, write):
    try:
        touch(os.fsdecode(b"in/caf\xe9.jsonl"))
    except (OSError, UnicodeError):
        pytest.skip("this file system takes only Unicode names")
    (document,) = read_documents(write(read_documents(tmp_path / "in"), "conllu"))
    assert document.name == "caf\\xe9_1"
