"""Gathers what a resolved Doc says of a book: its chapters, its cast and who says each line."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy.tokens import Doc

from ..english.names.keys import spelling_key
from ..results.entity import Entity
from ..results.quotations import find_quotations
from ..text.headings import find_headings
from .characters import Character, find_characters
from .corrections import KnownName, correct_cast


class Line(NamedTuple):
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
    left_out: list[Character] = field(default_factory=list)
    """The user's rows that name a thing, or nothing in the text."""


def read_book(doc: Doc, known_names: Sequence[KnownName] = ()) -> Book:
    """A character in `known_names` keeps the name, aliases and gender that it has there."""
    quotations = find_quotations(doc)
    text = doc.text
    chapters = [(chapter.start, chapter.text) for chapter in find_headings(text)[1]]
    starts = [start for start, _ in chapters] or [0]

    def place_of(offset: int) -> str:
        return f" in chapter {bisect_right(starts, offset)}" if chapters else ""

    speakers = {q.speaker: q.speaker_name for q in quotations if q.speaker and q.speaker_name}
    cast = correct_cast(find_characters(doc, speakers, (), place_of), known_names)
    if missing := {spelling_key(character.name) for character in cast if not character.entities}:
        cast = correct_cast(find_characters(doc, speakers, missing, place_of), known_names)
    for character in cast:
        spans = (span for entity in character.entities for span in entity.mentions)
        character.mentions = sorted((span.start_char, span.end_char) for span in spans)
    cast.sort(key=lambda character: (-len(character.mentions), character.mentions[:1]))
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
    left_out = [c for c in cast if not c.mentions or (c.gender == "neuter" and not c.quotations)]
    return Book(text, chapters, [c for c in cast if c not in left_out], lines, left_out)
