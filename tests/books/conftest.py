import re

import pytest

from spacy_jointcoref.books.book import Book, Line
from spacy_jointcoref.books.characters import Character
from tests.browser import browser, show, tab

__all__ = ["browser", "show", "tab"]

ODD_NAME = '=Zoë <b>&"Co"</script>'
TEXT = (
    "Chapter 1\r\n\r\n😀 Ann met Bob.\r\n\r\n“Where is\r\nZoë?” said Ann.\r\n\r\n"
    "Chapter 2\r\n\r\nZoë sat alone.\x01\r\n\r\n-Who knows?"
)


@pytest.fixture
def book():
    def mentions(word):
        return [match.span() for match in re.finditer(word, TEXT)]

    ann = Character("Ann", ["Annie", "Miss Lane"], "feminine", [], mentions("Ann"), 1)
    zoe = Character(ODD_NAME, mentions=mentions("Zoë"))
    bob = Character("Bob", mentions=mentions("Bob"))
    lines = [
        Line(*mentions("“[^”]*”")[0], 1, ann, bob, 0.9),
        Line(*mentions("-Who.*")[0], 2, None, None, 0.0),
    ]
    chapters = [(start, TEXT[start:end]) for start, end in mentions(r"Chapter \d")]
    return Book(TEXT, chapters, [ann, zoe, bob], lines)
