import sys

import pytest

from spacy_jointcoref.batch.journal import Journal, fingerprint
from spacy_jointcoref.batch.work import Outcome
from spacy_jointcoref.cli.loading import Settings
from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.files.source import Source


@pytest.fixture
def stopped(tmp_path):
    journal = Journal(tmp_path / "out.jsonl", "same")
    journal.append(Outcome(b"one\n", 1, ["bad"]))
    journal.append(Outcome(b"two\n", 1))
    journal.close(keep=True)
    return journal


def go_on(tmp_path, stamp="same"):
    journal = Journal(tmp_path / "out.jsonl", stamp)
    journal.append(Outcome(b"next\n", 1))
    state = journal.totals.batches, list(journal.errors()), journal.partial.read_bytes()
    journal.close(keep=True)
    return state


@pytest.mark.parametrize(("file", "cut"), [("log", 1), ("log", 5), ("output", 2)])
def test_a_batch_that_was_cut_off_is_redone(tmp_path, stopped, file, cut):
    path = stopped.folder / file
    path.write_bytes(path.read_bytes()[:-cut])
    assert go_on(tmp_path) == (2, ["bad"], b"one\nnext\n")
    assert go_on(tmp_path) == (3, ["bad"], b"one\nnext\nnext\n")


def test_other_inputs_start_over(tmp_path, stopped, capsys):
    assert go_on(tmp_path, "other") == (1, [], b"next\n")
    assert "starts over" in capsys.readouterr().err


def test_the_fingerprint_follows_inputs_and_settings(save):
    def stamp(config="{}"):
        return fingerprint([Source(path, print)], Settings("base", config), None)

    path = save("a.txt", "One")
    first = stamp()
    assert stamp() == first != stamp('{"decoder": "ilp"}')
    save("a.txt", "Another")
    assert stamp() != first


@pytest.mark.skipif(sys.platform == "win32", reason="there is no lock on Windows")
def test_two_runs_cannot_write_one_output(tmp_path):
    journal = Journal(tmp_path / "out.jsonl", "same")
    with pytest.raises(CorefError, match="Another run"):
        Journal(tmp_path / "out.jsonl", "same")
    journal.close(keep=False)
