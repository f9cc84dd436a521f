"""The four files that describe a book."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import chain

from ..files.cells import guard_cell
from ..render.page import build_page
from .book import Book
from .characters import Character
from .network import Tie, find_ties, to_graphml

FILE_NAMES = ("cast.csv", "quotations.csv", "network.graphml", "book.html")


def book_files(book: Book, title: str = "Book", offset: int = 0) -> dict[str, bytes]:
    """Each file's name and content.

    Args:
        offset: Where the book's text begins in its file. It is added to each quotation's offsets.
    """
    ties = find_ties(book)
    contents = (
        _cast_table(book),
        _quotation_table(book, offset),
        to_graphml(book.cast, ties),
        _page(book, ties, title),
    )
    return {name: content.encode() for name, content in zip(FILE_NAMES, contents, strict=True)}


def _cast_table(book: Book) -> str:
    rows = (
        (one.name, "; ".join(one.aliases), one.gender, len(one.mentions), one.quotations)
        for one in book.cast
    )
    return _table(("name", "aliases", "gender", "mentions", "quotations"), rows)


def _quotation_table(book: Book, offset: int) -> str:
    rows = (
        (
            line.start + offset,
            line.end + offset,
            line.chapter,
            book.text[line.start : line.end],
            line.speaker.name if line.speaker else "",
            line.addressee.name if line.addressee else "",
            line.confidence,
        )
        for line in book.lines
    )
    return _table(("start", "end", "chapter", "text", "speaker", "addressee", "confidence"), rows)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    stream = io.StringIO(newline="")
    # Without a byte-order mark, Excel misreads curly quotation marks and accents.
    stream.write("\ufeff")
    guarded = ([guard_cell(str(cell)) for cell in row] for row in rows)
    csv.writer(stream).writerows(chain([header], guarded))
    return stream.getvalue()


def _page(book: Book, ties: list[Tie], title: str) -> str:
    rank: dict[Character | None, int] = {one: number for number, one in enumerate(book.cast)}
    data = {
        "title": title,
        "text": book.text,
        "chapters": book.chapters,
        "cast": [
            {"name": one.name, "aliases": one.aliases, "mentions": one.mentions}
            for one in book.cast
        ],
        "lines": [
            (
                line.start,
                line.end,
                rank.get(line.speaker),
                rank.get(line.addressee),
                line.confidence,
            )
            for line in book.lines
        ],
        "ties": [(rank[t.source], rank[t.target], t.speaks_to, t.appears_with) for t in ties],
    }
    return build_page(title, data, style="book.css", scripts=("charts.js", "book.js"))
