"""Reads CSV and TSV files as spreadsheets save them, a row at a time."""

import csv
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise, zip_longest
from typing import Any, NamedTuple

from ..errors import FormatError, counted
from .finding import suffix_of
from .limits import MAX_ROW_PIECES
from .rows import Split, split_rows
from .source import Source, look_ahead

TABLE_SUFFIXES = {".csv": "csv", ".tsv": "tsv", ".parquet": "parquet"}

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
"""For a table of one column, where commas need no quotation marks."""
_LINES_ABOVE_HEADER = 200
_COLUMNS_LISTED = 30


class MissingColumn(FormatError):
    """A table or a record lacks the column that is wanted."""


class Row(NamedTuple):
    where: str
    """The file and the place in it, for messages."""
    cells: dict[str, Any]


def table_format(source: Source) -> str | None:
    name = source.format or TABLE_SUFFIXES.get(suffix_of(source.path))
    return name if name in TABLE_SUFFIXES.values() else None


def find_column(columns: Iterable[str], wanted: str) -> str | None:
    """The column of this name, or else the first that has it in another letter case."""
    matches = [name for name in columns if name.strip().casefold() == wanted.strip().casefold()]
    return wanted if wanted in matches else next(iter(matches), None)


def list_columns(columns: Iterable[str]) -> str:
    names = [repr(name.strip()[:40]) for name in columns if name.strip()]
    more = " and more" if len(names) > _COLUMNS_LISTED else ""
    return ", ".join(names[:_COLUMNS_LISTED]) + more or "none"


def missing_column(where: str, wanted: str, columns: Iterable[str]) -> MissingColumn:
    listed = list_columns(columns)
    found = "The file is empty" if listed == "none" else f"The columns are {listed}"
    return MissingColumn(f"{where}: no column is called {wanted!r}. {found}.")


def read_table(
    source: Source, wanted: str, *, typed_by_hand: bool = False
) -> Iterator[Row | FormatError]:
    """The rows under the header that has the wanted column, with an error for each bad one.

    In a table that is `typed_by_hand`, a row may stop early, and spaces may follow a separator.
    """
    separator, above, header = _find_header(source, wanted)
    names = _column_names(source, header.cells)
    spaced = next(csv.reader(header.lines, delimiter=separator))[1:]
    is_padded = bool(spaced) and all(title[:1] in (" ", "") for title in spaced) and any(spaced)
    if len(names) == 1 and not typed_by_hand:
        separator = _NO_SEPARATOR
    lines = islice(source.raw_lines(), header.line + len(header.lines) - 1, None)
    tabs = len(names) - 1 if separator == "\t" and source.format != "csv" else 0
    rows = split_rows(source, lines, separator, is_padded or typed_by_hand, tabs)
    # Rows are numbered as a spreadsheet shows them.
    for number, row in enumerate(_without_last_lines(rows), above + 2):
        if len(names) > 1 and row.cells == header.cells:
            source.notify(f"{source.label}: left out row {number}, which repeats the header.")
            continue
        where = f"{source.label}, row {number}" + f" (line {row.line})" * (row.line != number)
        try:
            source.check_characters(row.line, "".join(row.lines))
        except FormatError as error:
            yield error
            continue
        if fault := _fault(source, row, header, typed_by_hand):
            yield FormatError(f"{where}: {fault}")
        else:
            yield Row(where, dict(zip_longest(names, row.cells[: len(names)], fillvalue="")))


def _find_header(source: Source, wanted: str) -> tuple[str, int, Split]:
    """The separator, the number of rows above the header, and the header.

    `csv.Sniffer` takes the commas of prose for separators. The wanted column is a surer guide.
    """
    top, room = [], MAX_ROW_PIECES
    for line in look_ahead(source.raw_lines(), _LINES_ABOVE_HEADER):
        top.append(line)
        if (room := room - len(line[1])) <= 0:
            break
    splits = {mark: split_rows(source, iter(top), mark, True) for mark in _SEPARATORS}
    readings = {mark: list(look_ahead(rows, _LINES_ABOVE_HEADER)) for mark, rows in splits.items()}
    named = sorted(
        (
            (separator, place, row)
            for separator, rows in readings.items()
            for place, row in enumerate(rows)
            if find_column(row.cells, wanted) and not _is_data(row, rows[:place])
        ),
        key=lambda found: (found[2].line, -found[2].width, -len(found[2].cells)),
    )
    # The wanted word alone on a line is a title if a wider header follows at once.
    wide = (
        found for found in named if found[2].width > 1 and found[2].line <= named[0][2].line + 2
    )
    separator, place, header = next(wide, named[0]) if named else ("", 0, None)
    likely = _likely_header(readings.values())
    # With the wrong separator, a line within a quoted cell looks like a row.
    if header is None or (header.width == 1 < likely.width and likely.line < header.line):
        source.check_characters(1, "".join(line for _, line in top))
        raise missing_column(source.label, wanted, likely.cells)
    if any(row.width for row in readings[separator][:place]):
        source.notify(
            f"{source.label}: the header is on line {header.line}. Nothing above is read."
        )
    return separator, place, header


def _is_data(row: Split, above: list[Split]) -> bool:
    """A cell may well say "text". Its row is then under one as wide, that is no title or note."""
    as_wide = [other.cells[: other.width] for other in above if other.width >= row.width]
    if any(cell.isdigit() or cell.endswith((".", "!")) for cell in row.cells):
        return bool(as_wide)
    if as_wide and max(map(len, as_wide)) <= 2 and not above[-1].width:
        # Notes of a name and a value, and then an empty row.
        return False
    # A name over a group of columns is repeated, or leaves a gap.
    return any(
        not cells[0].endswith(":") and all(b not in (a, "") for a, b in pairwise(cells))
        for cells in as_wide
    )


def _likely_header(readings: Iterable[list[Split]]) -> Split:
    """The first row of several cells that is as long as the next, or else the first row."""
    rows = [[row for row in reading if row.width] for reading in readings]
    pairs = (pair for reading in rows for pair in pairwise(reading[:6]))
    even = [a for a, b in pairs if 1 < a.width <= len(b.cells) <= len(a.cells)]
    first = [reading[0] for reading in rows if reading]
    return min(even or first, key=lambda row: (row.line, -row.width), default=Split(1, [], []))


def _column_names(source: Source, titles: list[str]) -> list[str]:
    """Distinct names. The first column may have none, as a data frame's index has none."""
    names: dict[str, None] = {}
    for number, title in enumerate(map(str.strip, titles), 1):
        name = title or ("" if number == 1 else f"column_{number}")
        while name in names:
            name = f"{name}_{number}"
        if title and name != title:
            source.notify(f"{source.label}: {title!r} heads two columns. The later is {name!r}.")
        names[name] = None
    return list(names)


def _without_last_lines(rows: Iterator[Split]) -> Iterator[Split]:
    """An empty line is an empty row, unless only such lines follow."""
    empty = 0
    for row in rows:
        if row.lines[0].strip(" \r\n\x1a"):
            yield from (Split(line, [], []) for line in range(row.line - empty, row.line))
            yield row
            empty = 0
        else:
            empty += 1


def _fault(source: Source, row: Split, header: Split, may_stop_early: bool) -> str | None:
    if row.is_broken:
        return (
            "the quotation marks do not pair up. Close the cell with one, and double each one "
            "inside it."
        )
    is_in_doubt = len(header.cells) == 1 < len(row.lines) and '"' not in row.cells[0]
    if is_in_doubt and table_format(source) == "tsv":
        return (
            f"the quotation marks are ambiguous: these {len(row.lines)} lines may be one cell, or "
            "rows of their own. For one cell add --format csv, and for rows add a second column."
        )
    is_long = row.width > len(header.cells)
    if is_long or (row.width and len(row.cells) < header.width and not may_stop_early):
        cure = "Quote each cell that holds the separator" if is_long else "Add the missing cells"
        count = counted(len(row.cells), "cell")
        return f"the row has {count}, and the header has {len(header.cells)} columns. {cure}."
    return None
