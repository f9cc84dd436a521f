import csv
import errno
import re
from pathlib import Path

import pytest

HEADER = "Title: Tea\r\n\r\n*** START OF THE PROJECT GUTENBERG EBOOK TEA ***\r\n"
LICENCE = "*** END OF THE PROJECT GUTENBERG EBOOK TEA ***\r\nMichael Hart said, “Copy it.”\r\n"
RAIN = "The rain fell on the roofs all day, and the roads were deep in mud by evening. " * 3
STORY = (
    f"Chapter 1\n\nMary Lane poured the tea. {RAIN}\n\n“Is it still raining?” said Mary.\n\n"
    f"Chapter 2\n\nThomas Reed came in. {RAIN}\n\n“It is,” said Thomas. He looked at Mary.\n\n"
).replace("\n", "\r\n")
FILES = ["book.html", "cast.csv", "network.graphml", "quotations.csv"]


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def contents(folder):
    return {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}


def test_offsets_point_into_the_file_and_speakers_into_the_cast(run, save):
    text = HEADER + STORY + LICENCE
    result = run("book", save("tea.txt", text), "--output", "new/out")
    assert result.code == 0
    assert "left out the Project Gutenberg header" in result.err and "licence" in result.err
    assert list(contents("new/out")) == FILES
    assert {row["name"] for row in table("new/out/cast.csv")} == {"Mary Lane", "Thomas Reed"}
    assert [
        (text[int(row["start"]) : int(row["end"])], row["chapter"], row["speaker"])
        for row in table("new/out/quotations.csv")
    ] == [("“Is it still raining?”", "1", "Mary Lane"), ("“It is,”", "2", "Thomas Reed")]


def test_a_corrected_cast_names_the_next_run_and_is_not_lost(run, save):
    run("book", save("tea.txt", STORY), "-o", "out")
    cast = Path("out/cast.csv")
    corrected = cast.read_bytes().replace(b"Mary Lane,", b"Mrs. Reed,", 1)
    cast.write_bytes(corrected)
    result = run("book", "tea.txt", "-o", "out", "--known-names", cast)
    assert (result.code, "ignored" in result.err) == (0, False)
    assert table("out/quotations.csv")[0]["speaker"] == "Mrs. Reed"
    assert {row["name"]: row["aliases"] for row in table(cast)}["Mrs. Reed"] == "Mary; Mary Lane"
    assert Path("out/cast.corrected-1.csv").read_bytes() == corrected


def test_every_correction_lasts_into_a_third_run(run, save):
    save("tea.txt", STORY + "The Nancy Bell sailed. The Nancy Bell sank.")
    rows = "name,gender,My Note\nMary Lane,,aunt\nNancy Bell,neuter,a ship\nNobody Here,,\n"
    result = run("book", "tea.txt", "-o", "out", "--known-names", save("mine.csv", rows))
    assert re.findall("the row '(.*)' matches nobody", result.err) == ["Nobody Here"]
    cast = {row["name"]: (row["gender"], row["My Note"]) for row in table("out/cast.csv")}
    assert cast == {
        "Mary Lane": ("feminine", "aunt"),
        "Thomas Reed": ("masculine", ""),
        "Nancy Bell": ("neuter", "a ship"),
        "Nobody Here": ("unknown", ""),
    }
    before = contents("out")
    assert b"Nancy" not in before["network.graphml"]
    assert run("book", "tea.txt", "-o", "out", "--known-names", "out/cast.csv").code == 0
    assert contents("out") == before


@pytest.mark.parametrize("name", ["cast", "quotations"])
def test_an_edited_table_is_copied_though_the_run_does_not_read_it(run, save, name):
    run("book", save("tea.txt", STORY), "-o", "out")
    edited = Path(f"out/{name}.csv").read_bytes().replace(b"Mary", b"May")
    Path(f"out/{name}.csv").write_bytes(edited)
    run("book", "tea.txt", "-o", "out")
    copies = {name: content for name, content in contents("out").items() if name not in FILES}
    assert copies == {f"{name}.corrected-1.csv": edited}


def test_a_full_disk_leaves_the_earlier_files(run, save, monkeypatch):
    run("book", save("tea.txt", STORY), "-o", "out")
    before, write = contents("out"), Path.write_bytes

    def write_until_full(path, content):
        if "book.html" in str(path):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", write_until_full)
    result = run("book", save("other.txt", STORY.replace("Mary", "Jane")), "-o", "out")
    assert (result.code, "No space left" in result.err) == (1, True)
    assert contents("out") == before


@pytest.mark.parametrize(
    ("name", "text", "output", "message"),
    [
        ("tea.txt", HEADER + LICENCE, "out", "no text"),
        ("tea.txt", STORY, "tea.txt", "is a file"),
        ("book.html", STORY, ".", "also an input"),
    ],
)
def test_bad_input(run, save, name, text, output, message):
    result = run("book", save(name, text), "-o", output)
    assert (result.code, message in result.err) == (1, True)
    assert list(contents(".")) == [name]
