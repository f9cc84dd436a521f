import json

import pytest
import spacy

from spacy_jointcoref.cli.loading import load_pipeline, make_settings
from spacy_jointcoref.text import long_texts

TEXT = "Laura met David. She gave him a ticket."
RESOLVED = "Laura met David. Laura gave David a ticket.\n"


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
