import csv
from pathlib import Path

import pytest

from spacy_jointcoref.batch import inputs, work

LIGHT = ("--weights", "light")
TEXTS = {
    "a": "Renée Okafor runs Tarn Valley Bank Ltd. She joined in May.",
    "b": "Ms. Okafor visited Oslo. =1+1 was her answer.",
    "c": "Tarn Valley Bank hired Peter Okafor. He starts soon.",
}


@pytest.fixture
def news(save):
    for name, text in TEXTS.items():
        save(f"news/{name}.txt", text)
    return "news"


def table(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def counts(folder):
    return [(r["name"], r["documents"], r["mentions"]) for r in table(f"{folder}/entities.csv")]


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_a_folder_becomes_two_tables(run, news):
    assert run("entities", news, "-o", "who", *LIGHT).code == 0
    assert table("who/entities.csv")[0] == {
        "id": "1",
        "name": "Renée Okafor",
        "aliases": "Ms. Okafor",
        "type": "person",
        "documents": "2",
        "mentions": "4",
    }
    assert ("Oslo", "1", "1") in counts("who")
    mentions = table("who/mentions.csv")
    assert all(TEXTS[m["document"]][int(m["start"]) : int(m["end"])] == m["text"] for m in mentions)
    assert [m["sentence"] for m in mentions if m["entity"] == "1"][2:] == [
        "Ms. Okafor visited Oslo.",
        "'=1+1 was her answer.",
    ]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet", "spacy"])
def test_annotated_documents_are_not_resolved_again(run, news, suffix, monkeypatch):
    if suffix == "parquet":
        pytest.importorskip("pyarrow")
    run("entities", news, "-o", "direct", *LIGHT)
    run("annotate", news, "-o", f"out.{suffix}", *LIGHT, *["--singletons"] * (suffix != "spacy"))
    monkeypatch.setattr(work, "cached_pipeline", None)
    result = run("entities", f"out.{suffix}", "-o", "who")
    assert (result.code, "note" in result.err) == (0, False)
    assert contents("who") == contents("direct")


def test_an_output_without_singletons_gets_a_note(run, news):
    run("annotate", news, "-o", "out.jsonl", *LIGHT)
    assert "--singletons" in run("entities", "out.jsonl", "-o", "who").err


def test_an_answer_that_no_longer_fits_its_text_is_worked_out_again(run, news, save):
    run("annotate", news, "-o", "out.jsonl", *LIGHT)
    save("out.jsonl", Path("out.jsonl").read_text(encoding="utf-8").replace("Oslo.", "old Oslo."))
    run("entities", "out.jsonl", "-o", "who", *LIGHT)
    assert [m["start"] for m in table("who/mentions.csv") if m["text"] == "her"] == ["38"]


def test_a_stopped_run_goes_on(run, news, monkeypatch):
    monkeypatch.setattr(inputs, "BATCH_DOCUMENTS", 1)
    run("entities", news, "-o", "whole", *LIGHT)
    resolve, done = work._resolve_batch, []

    def stop_once(jobs, *rest):
        done.append(jobs[0].number)
        if len(done) == 3:
            raise KeyboardInterrupt
        return resolve(jobs, *rest)

    monkeypatch.setattr(work, "_resolve_batch", stop_once)
    assert run("entities", news, "-o", "who", *LIGHT).code != 0
    assert run("entities", news, "-o", "who", *LIGHT).code == 0
    assert (done, contents("who")) == ([1, 2, 3, 3], contents("whole"))


def test_the_table_is_a_file_of_known_names(run, news, save):
    save("news/d.txt", "Okafor resigned.")
    save("news/e.txt", "Nobody blamed Okafor.")
    run("entities", news, "-o", "news/who", *LIGHT)
    before, path = counts("news/who"), Path("news/who/entities.csv")
    assert [name for name, *_ in before].count("Okafor") == 2
    corrected = path.read_bytes().replace(b"Oslo,,place", b"Kristiania,Oslo,thing")
    path.write_bytes(corrected)
    assert run("entities", news, "-o", "news/who", "--known-names", path, *LIGHT).code == 0
    renamed = [(name.replace("Oslo", "Kristiania"), *rest) for name, *rest in before]
    assert sorted(counts("news/who")) == sorted(renamed)
    assert b"Kristiania,Oslo,thing" in path.read_bytes()
    assert path.with_stem("entities.corrected-1").read_bytes() == corrected


def test_find_ignores_case_and_accents(run, news):
    result = run("entities", news, "-o", "who", "--find", "RENEE okafor", *LIGHT)
    assert (result.code, counts("who")) == (0, [("Renée Okafor", "2", "4")])
    assert "Searched 3 documents." in result.err
    assert [m["text"] for m in table("who/mentions.csv")][1:] == ["She", "Ms. Okafor", "her"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("slides.key", "Okafor"),
        ("list.csv", "who,where\nOkafor,Oslo\n"),
        ("broken.jsonl", "{\n"),
        (
            "german.txt",
            "Frau Okafor hat die Bank gestern verlassen, weil sie nicht mehr wollte. " * 3,
        ),
    ],
)
def test_an_unread_file_fails_a_search(run, news, save, name, content):
    save(f"news/{name}", content)
    result = run("entities", news, "-o", "who", "--find", "Okafor", *LIGHT)
    assert result.code == 1
    assert "Searched 3 documents, and could not read 1." in result.err
    assert any(line.startswith("error") and name[:4] in line for line in result.err.splitlines())
    assert len(counts("who")) == 2


def test_every_option_of_annotate_is_taken():
    from typer.main import get_command

    from spacy_jointcoref.cli.commands import app

    def flags(command):
        return {
            flag for option in get_command(app).commands[command].params for flag in option.opts
        }

    assert flags("entities") == flags("annotate") | {"--find"}
