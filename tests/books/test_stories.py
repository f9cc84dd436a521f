"""The cast and the speakers of small stories, from text to rows."""

import pytest
import spacy

from spacy_jointcoref.books.book import read_book
from spacy_jointcoref.text.long_texts import parse_and_resolve


@pytest.fixture(scope="module")
def read():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("joint_coref", config={"weights": "light"})
    return lambda text: read_book(parse_and_resolve(nlp, text))


def names(book):
    return {character.name: character.aliases for character in book.cast}


@pytest.mark.parametrize("uses", [2, 6, 14])
def test_namesakes_of_two_chapters_stay_apart(read, uses):
    text = "".join(
        f"Chapter {number}\n\n{given} Baird came home. {'Baird lit his pipe. ' * uses}\n\n"
        for number, given in enumerate(("Hugh", "Owen"), 1)
    )
    book = read(text)
    assert set(names(book)) == {"Hugh Baird", "Owen Baird"}
    for character in book.cast:
        assert sum("Baird" in text[start:end] for start, end in character.mentions) == uses + 1


def test_a_dozen_people_of_one_given_name(read):
    surnames = "Abbott Baird Carver Dalton Ennis Foley Garner Hobbs Irwin Jarvis Keane Lyle".split()
    book = read("".join(f"Mary {name} opened the door. Mary sat down.\n\n" for name in surnames))
    assert set(names(book)) == {f"Mary {name}" for name in surnames}


def test_a_narrator_is_one_character_and_is_not_named_for_someone_talked_about(read):
    book = read(
        "I took a room by the harbour.\n\n“Is it quiet?” I asked.\n\n"
        "“Miss Clara Penhale never complained,” said Mrs. Orde.\n\n“Then it will do,” said I.\n\n"
        + "The rain fell all week, and the boats stayed in. " * 40
        + "\n\n“May I have a fire?” I asked."
    )
    narrator = "the narrator (unnamed)"
    assert [line.speaker.name for line in book.lines] == [narrator, "Mrs. Orde", narrator, narrator]


def test_headings_and_cries_are_no_names(read):
    book = read(
        "Chapter 1\nHugh Baird Goes Fishing\n\nHugh Baird rose early. "
        + "Baird baited his hook. " * 12
        + "\n\n“Confound! The line is gone,” he said.\n\nA farmer fell in the river. He looked "
        "up. “Blessed Queen of Heaven, save me!” He swam, and he reached the bank."
    )
    named = [name for row, aliases in names(book).items() for name in (row, *aliases)]
    assert {name for name in named if "(unnamed" not in name} == {"Hugh Baird", "Baird"}


def test_one_stray_tag_makes_no_narrator(read):
    talk = "“Is it late?” asked Hugh.\n\n“Not very,” said Edith.\n\n"
    assert set(names(read(talk * 30 + "“Then stay,” said I.\n\n" + talk))) == {"Hugh", "Edith"}
