"""Gathers what a resolved Doc says of a book: its chapters, its cast and who says each line."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from spacy.tokens import Doc

from ..results.entity import Entity
from ..results.quotations import find_quotations
from ..text.headings import find_headings
from .characters import Character, KnownName, find_characters


@dataclass(frozen=True, slots=True)
class Line:
    """A quotation whose speaker and addressee are of the cast, or unknown."""

    start: int
    end: int
    chapter: int
    speaker: Character | None
    addressee: Character | None
    confidence: float


@dataclass(frozen=True, slots=True)
class Book:
    """Offsets count the characters of `text`."""

    text: str
    chapters: list[tuple[int, str]]
    """The start and heading of each. Chapter 1 is the first, whatever its heading says."""
    cast: list[Character]
    lines: list[Line]


def read_book(doc: Doc, known_names: Sequence[KnownName] = ()) -> Book:
    """A character in `known_names` keeps the name, aliases and gender that it has there."""
    quotations = find_quotations(doc)
    text = doc.text
    chapters = [(chapter.start, chapter.text) for chapter in find_headings(text)[1]]
    starts = [start for start, _ in chapters] or [0]

    def place_of(offset: int) -> str:
        return f" in chapter {bisect_right(starts, offset)}" if chapters else ""

    speakers = {q.speaker: q.speaker_name for q in quotations if q.speaker and q.speaker_name}
    cast = find_characters(doc, speakers, known_names, place_of)
    character_of: dict[Entity | None, Character] = {
        entity: character for character in cast for entity in character.entities
    }
    lines = []
    for quotation in quotations:
        start, end = quotation.span.start_char, quotation.span.end_char
        speaker, addressee = map(character_of.get, (quotation.speaker, quotation.addressee))
        if speaker:
            speaker.quotations += 1
        # Two entities may have become one character.
        addressee = None if addressee is speaker else addressee
        confidence = round(float(quotation.confidence), 3) if speaker else 0.0
        lines.append(Line(start, end, bisect_right(starts, start), speaker, addressee, confidence))
    return Book(text, chapters, cast, lines)
