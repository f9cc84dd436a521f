import errno
import io
import json
import sys
from types import SimpleNamespace

import pytest
import spacy

from spacy_jointcoref import resolve_text
from spacy_jointcoref.batch.loading import cached_pipeline, load_pipeline, make_settings
from spacy_jointcoref.text import long_texts

TEXT = "Helen met Simon. She sent him a letter."
RESOLVED = "Helen met Simon. Helen sent Simon a letter.\n"


def test_standard_input(run):
    assert run("resolve", stdin=TEXT.encode()) == (0, RESOLVED, "")


def test_a_windows_file_keeps_its_line_ends(run, tmp_path):
    (tmp_path / "a.txt").write_bytes(f"Café\r\n\r\n{TEXT}\r\n".encode("utf-16"))
    result = run("resolve", "a.txt", "--decoder", "ilp")
    assert result.out == f"Café\r\n\r\n{RESOLVED.strip()}\r\n"


def test_a_text_past_the_parsers_limit_resolves_as_one(run, monkeypatch):
    monkeypatch.setattr(long_texts, "PIECE_CHARACTERS", 25)
    text = TEXT.replace(". ", ".\n\n")
    assert run("resolve", stdin=text.encode()).out == RESOLVED.replace(". ", ".\n\n")


def test_a_missing_pipeline_gives_the_command_that_installs_it(run):
    result = run("resolve", "--pipeline", "en_core_web_absent", stdin=b"Hi")
    assert result.code == 1
    assert "python -m spacy download en_core_web_absent" in result.err


@pytest.mark.parametrize("option", [("--decoder", "best"), ("--min-confidence", "2")])
def test_a_bad_option_is_a_usage_error(run, option):
    assert run("resolve", *option).code == 2


def test_options_reach_a_resolver_that_the_pipeline_already_has(tmp_path, save):
    nlp = spacy.blank("en")
    nlp.add_pipe("joint_coref", name="mine", config={"min_confidence": 0.25})
    nlp.to_disk(tmp_path / "saved")
    names = [{"name": "A$AP Ferg", "aliases": ["Ferg"], "gender": "masculine"}]
    path = save("names.json", json.dumps(names))
    loaded = load_pipeline(make_settings(str(tmp_path / "saved"), decoder="ilp", known_names=path))
    assert loaded.pipe_names == ["joint_coref_prepare", "mine"]
    config = loaded.get_pipe_config("mine")
    assert (config["decoder"], config["min_confidence"]) == ("ilp", 0.25)
    assert config["known_names"] == names


@pytest.fixture
def saved(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("joint_coref")
    nlp.to_disk(tmp_path / "saved")
    return tmp_path / "saved"


def test_weights_and_encoder_are_never_ignored(run, saved):
    result = run("resolve", "--pipeline", saved, "--weights", "accurate", stdin=b"Hi")
    assert (result.code, "weights of its own" in result.err) == (1, True)
    result = run("resolve", "--encoder", saved, stdin=b"Hi")
    assert (result.code, "Add --weights accurate" in result.err) == (1, True)


def test_the_flags_are_the_options_of_resolved_text(run):
    text = 'Helen said, "I met Simon." She sent him a letter.\n'
    doc = cached_pipeline(make_settings("en_core_web_sm"))(text)
    for option in ("once", "first_and_second_person", "descriptions"):
        result = run("resolve", "--" + option.replace("_", "-"), stdin=text.encode())
        assert result.out == resolve_text(doc, **{option: True}).text
    assert run("resolve", "--once", stdin=TEXT.encode()).out == TEXT + "\n"


class FillingDisk(io.RawIOBase):
    """Takes a few bytes a write, as an unbuffered file may, until it is full."""

    def __init__(self, room):
        self.room, self.taken = room, b""

    def write(self, data):
        if len(self.taken) >= self.room:
            raise OSError(errno.EFBIG, "File too large")
        self.taken += data[:10]
        return len(data[:10])


@pytest.mark.parametrize(("room", "code"), [(20, 1), (1000, 0)])
def test_standard_output_is_written_whole_or_is_an_error(run, monkeypatch, room, code):
    disk = FillingDisk(room)
    monkeypatch.setattr(sys, "stdout", SimpleNamespace(buffer=disk, flush=disk.flush))
    result = run("resolve", stdin=TEXT.encode())
    assert (result.code, disk.taken.decode()) == (code, RESOLVED[:room])
    assert ("standard output: File too large" in result.err) == bool(code)
