import pytest

from spacy_jointcoref.text.headings import find_headings

PROSE = "It rained all day, and nobody came. " * 10


def book(*headings, prose=PROSE):
    return "".join(f"{heading}\n\n\n{prose}\n\n" for heading in headings)


def chapters(text):
    return [chapter.text for chapter in find_headings(text)[1]]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "headings",
    [
        ["CHAPTER I.", "Chapter Two: The Storm", "CHAPTER III--HOME", "CHAPTER THE LAST"],
        ["CHAPTER TWENTY", "CHAPTER TWENTY-ONE", "Chapter the Twenty-second"],
        ["I", "II", "III"],
        ["1.", "2."],
        ["One", "Two", "Three"],
        ["I. The Mill", "II. A Long Way Round, and Back"],
        ["I  The Mill", "II The Ford"],
        ["STAVE I: THE MILL", "STAVE II: THE FORD"],
        ["Letter 1", "Letter 2", "Letter 4"],
        ["Part 1", "Part 2"],
        ["FIRST CHAPTER", "SECOND CHAPTER"],
        ["Chapter 1", "Chapter 12", "Chapter 3"],
    ],
)
def test_a_rising_series_of_like_lines(headings, line_end):
    text = book(*headings).replace("\n", line_end)
    assert chapters(text) == headings
    assert all(text.startswith(one.text, one.start) for one in find_headings(text)[1])


@pytest.mark.parametrize("shape", ["_{}_", "## {}", "      {}", "[{}]", "{}\nThe Mill"])
def test_markup_is_no_part_of_a_label(shape):
    headings = ["Chapter I", "Chapter II"]
    assert chapters(book(*map(shape.format, headings))) == headings


def test_a_table_of_contents_and_prose_are_no_chapters():
    contents = "".join(f"Chapter {number}\n\n" for number in range(1, 6))
    text = f"{contents}{PROSE}\n\n" + book("Chapter 1", "Chapter 2 reviews it.", "Chapter 2")
    found = find_headings(text)[1]
    assert [one.start for one in found] == [text.rindex("Chapter 1"), text.rindex("Chapter 2")]


@pytest.mark.parametrize("outer", [["CHAPTER I", "CHAPTER II"], ["1. Out", "2. Back"]])
def test_sections_are_not_counted(outer):
    assert chapters(book(outer[0], "I", "II", "III", outer[1], "I", "II")) == outer


def test_stanzas_are_not_counted():
    poem = book("I.", "II.", "III.", prose="The wind is up,\nThe tide is out.")
    assert chapters(f"{PROSE * 3}\n\n{poem}{PROSE * 3}") == []


def test_a_label_names_its_part():
    text = "PART I. Out\n\n" + book("I", "II") + "PART II. Back\n\n" + book("I", "II")
    assert chapters(text)[1:3] == ["PART I. Out, II", "PART II. Back, I"]


def test_long_chapters_need_no_numbers():
    titles = ["THE MILL", "THE FORD", "A LETTER", "HOME AGAIN"]
    assert chapters(book(*titles, prose=PROSE * 15)) == titles
    assert chapters(book(*titles)) == []
