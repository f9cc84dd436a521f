import pytest

from spacy_jointcoref.text.headings import find_chapters

PROSE = "It rained all day, and nobody came. " * 10


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "headings", [["CHAPTER I.", "Chapter Two: The Storm"], ["I", "II", "III"], ["1.", "2."]]
)
def test_chapters(headings, line_end):
    text = "".join(f"{heading}\n\n\n{PROSE}\n\n" for heading in headings).replace("\n", line_end)
    found = find_chapters(text)
    assert [heading for _, heading in found] == headings
    assert all(text.startswith(heading, start) for start, heading in found)


def test_a_table_of_contents_and_prose_are_no_chapters():
    contents = "".join(f"Chapter {number}\n\n" for number in range(1, 6))
    text = f"{contents}{PROSE}\n\nChapter 1\n\n{PROSE}\n\nChapter 2 reviews it.\n\n{PROSE}"
    assert find_chapters(text) == [(text.rindex("Chapter 1"), "Chapter 1")]
