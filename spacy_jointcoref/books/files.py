"""The four files that describe a book."""

import io
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path

from ..files.cells import write_table
from ..render.page import build_page
from .book import Book, Line
from .characters import Character
from .corrections import FOUND_AS
from .network import Tie, find_ties, to_graphml

FILE_NAMES = ("cast.csv", "quotations.csv", "network.graphml", "book.html")
_QUOTATION_COLUMNS = ("start", "end", "chapter", "text", "speaker", "addressee", "confidence")


def book_files(book: Book, title: str = "Book", offset: int = 0) -> dict[str, bytes]:
    """Each file's name and content.

    Args:
        offset: Where the book's text begins in its file. It is added to each quotation's offsets.
    """
    ties = find_ties(book)
    tables = (_cast_table(book).encode(), _quotation_table(book, offset).encode())
    page = _page(book, ties, title, offset, [sha256(table).hexdigest() for table in tables])
    contents = (*tables, to_graphml(book.cast, ties).encode(), page.encode())
    return dict(zip(FILE_NAMES, contents, strict=True))


def edited_tables(folder: Path) -> list[Path]:
    """Those of an earlier run that are not as it wrote them. Its page holds their checksums."""
    *tables, _, page = (folder / name for name in FILE_NAMES)
    written = page.read_bytes() if page.exists() else b""
    checksums = {path: sha256(path.read_bytes()).hexdigest() for path in tables if path.exists()}
    return [path for path, checksum in checksums.items() if checksum.encode() not in written]


def _cast_table(book: Book) -> str:
    cast = book.cast + book.left_out
    own = list({title: None for one in cast for title in one.columns if title != FOUND_AS})

    def row(one: Character) -> Sequence[object]:
        found = (one.name, "; ".join(one.aliases), one.gender, len(one.mentions), one.quotations)
        return (*found, one.name, *map(one.columns.get, own))

    header = ("name", "aliases", "gender", "mentions", "quotations", FOUND_AS, *own)
    return _table(header, map(row, cast))


def _quotation_table(book: Book, offset: int) -> str:
    def row(line: Line) -> Sequence[object]:
        start, end, chapter, speaker, addressee, confidence = line
        names = (one.name if one else "" for one in (speaker, addressee))
        return (start + offset, end + offset, chapter, book.text[start:end], *names, confidence)

    return _table(_QUOTATION_COLUMNS, map(row, book.lines))


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    stream = io.StringIO(newline="")
    write_table(stream, header, rows)
    return stream.getvalue()


def _page(book: Book, ties: list[Tie], title: str, offset: int, checksums: list[str]) -> str:
    rank: dict[Character | None, int] = {one: number for number, one in enumerate(book.cast)}
    data = {
        "title": title,
        "text": book.text,
        "offset": offset,
        "columns": _QUOTATION_COLUMNS,
        "checksums": checksums,
        "chapters": book.chapters,
        "cast": [{"name": c.name, "aliases": c.aliases, "mentions": c.mentions} for c in book.cast],
        "lines": [
            (*place, rank.get(speaker), rank.get(addressee), confidence)
            for *place, speaker, addressee, confidence in book.lines
        ],
        "ties": [(rank[t.source], rank[t.target], t.appears_with) for t in ties],
    }
    return build_page(title, data, style="book.css", scripts=("charts.js", "book.js"))
