import errno

import filelock
import pytest

from spacy_jointcoref.batch.journal import Journal, fingerprint
from spacy_jointcoref.batch.loading import Settings
from spacy_jointcoref.batch.work import Outcome
from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.files.source import Source


@pytest.fixture
def stopped(tmp_path):
    with (
        pytest.raises(KeyboardInterrupt),
        Journal(tmp_path / "out.jsonl", "same", print) as journal,
    ):
        journal.append(Outcome(b"one\n", 1, ["bad"]))
        journal.append(Outcome(b"two\n", 1))
        raise KeyboardInterrupt
    return journal


def go_on(tmp_path, stamp="same"):
    with pytest.raises(KeyboardInterrupt), Journal(tmp_path / "out.jsonl", stamp, print) as journal:
        journal.append(Outcome(b"next\n", 1))
        state = journal.totals.batches, list(journal.errors()), journal.partial.read_bytes()
        raise KeyboardInterrupt
    return state


@pytest.mark.parametrize(("file", "cut"), [("log", 1), ("log", 5), ("output", 2)])
def test_a_batch_that_was_cut_off_is_redone(tmp_path, stopped, file, cut):
    path = stopped.folder / file
    path.write_bytes(path.read_bytes()[:-cut])
    assert go_on(tmp_path) == (2, ["bad"], b"one\nnext\n")
    assert go_on(tmp_path) == (3, ["bad"], b"one\nnext\nnext\n")


def test_other_inputs_start_over(tmp_path, stopped, capsys):
    assert go_on(tmp_path, "other") == (1, [], b"next\n")
    assert "starts over" in capsys.readouterr().out


def test_the_fingerprint_follows_inputs_and_settings(save):
    def stamp(config="{}"):
        return fingerprint([Source(path, print)], Settings("base", config), None)

    path = save("a.txt", "One")
    first = stamp()
    assert stamp() == first != stamp('{"decoder": "ilp"}')
    save("a.txt", "Another")
    assert stamp() != first


def test_two_runs_cannot_write_one_output(tmp_path):
    output = tmp_path / "out.jsonl"
    with Journal(output, "same", print), pytest.raises(CorefError, match="Another run"):
        Journal(output, "same", print)


@pytest.mark.parametrize(
    "error", [OSError(errno.ENOLCK, ""), OSError(errno.EINVAL, ""), NotImplementedError()]
)
def test_a_file_system_without_locks_is_named_and_used(tmp_path, monkeypatch, capsys, error):
    def refuse(self, **options):
        raise error

    monkeypatch.setattr(filelock.FileLock, "acquire", refuse)
    assert go_on(tmp_path) == (1, [], b"next\n")
    assert "file system has no locks" in capsys.readouterr().out
