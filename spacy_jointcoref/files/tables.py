"""Reads CSV and TSV files as spreadsheets save them, a row at a time."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice, pairwise
from typing import Any, NamedTuple

from ..errors import FormatError
from .limits import MAX_CHARACTERS
from .source import Source, rest_unread

TABLE_SUFFIXES = {".csv": "csv", ".tsv": "tsv", ".parquet": "parquet"}

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
"""For a table of one column, where commas need no quotation marks."""
_LINES_ABOVE_HEADER = 200
_MOST_REREADINGS = 20
_COLUMNS_LISTED = 30


class MissingColumn(FormatError):
    """A table or a record lacks the column that is wanted."""


class Row(NamedTuple):
    where: str
    """The file and the place in it, for messages."""
    cells: dict[str, Any]


class _Split(NamedTuple):
    """A row before it is matched with the header."""

    number: int
    line: int
    lines: list[str]
    cells: list[str] | None
    """None if its quotation marks do not pair up."""

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells or ())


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
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    separator, header = _find_header(source, wanted)
    titles = header.cells or []
    names = _column_names(source, titles)
    is_padded = "".join(header.lines).count(f"{separator} ") >= max(header.filled - 1, 1)
    if len(titles) == 1 and not typed_by_hand:
        separator = _NO_SEPARATOR
    rows = _split_rows(source, _lines(source, header.line), separator, is_padded or typed_by_hand)
    for split in _data_rows(islice(rows, 1, None), titles, separator == _NO_SEPARATOR):
        where = _place(source, split, header)
        try:
            source.check_characters(split.line + header.line - 1, "".join(split.lines))
            cells = _checked_cells(where, split, titles, typed_by_hand)
        except FormatError as error:
            yield error
        else:
            columns = zip(names, titles, cells, strict=False)
            yield Row(where, {name: cell for name, title, cell in columns if title.strip() or cell})


def _find_header(source: Source, wanted: str) -> tuple[str, _Split]:
    """The separator, and the first row that has the wanted column and is no title or data."""
    with closing(_lines(source, 1)) as lines:  # type: ignore[type-var]
        top = _top(lines)
    readings = {mark: list(_split_rows(source, iter(top), mark, True)) for mark in _SEPARATORS}
    found = sorted(
        (
            (separator, row)
            for separator, rows in readings.items()
            for row in rows
            if find_column(row.cells or (), wanted) and not _is_data(row, rows)
        ),
        key=lambda pair: (pair[1].line, -pair[1].filled, -len(pair[1].cells or ())),
    )
    if not found:
        source.check_characters(1, "".join(top))
        raise missing_column(source.label, wanted, _likely_header(readings.values()))
    # The wanted word alone on a line is a title if a wider header follows at once.
    wide = (pair for pair in found if pair[1].filled > 1 and pair[1].line <= found[0][1].line + 2)
    separator, header = next(wide, found[0])
    if any(row.filled for row in readings[separator][: header.number - 1]):
        source.notify(
            f"{source.label}: the header is on line {header.line}. Nothing above is read."
        )
    return separator, header


def _top(lines: Iterator[str]) -> list[str]:
    """The start of the first lines, which is enough to find a header in."""
    return [line[:100_000] for line in islice(lines, _LINES_ABOVE_HEADER)]


def _is_data(row: _Split, rows: list[_Split]) -> bool:
    """A cell may well say "text". Its row is under full ones, or has numbers or sentences."""
    above = [other.filled for other in rows[max(row.number - 3, 0) : row.number - 1]]
    if not above or above[-1] < max(row.filled, 2):
        return False
    has_data = any(cell.isdigit() or cell.endswith((".", "!")) for cell in row.cells or ())
    return has_data or (len(above) > 1 and min(above) >= row.filled > 2)


def _likely_header(readings: Iterable[list[_Split]]) -> list[str]:
    """The first row of several cells that is as long as the next, or else the first row."""
    rows = [[row for row in reading if row.filled] for reading in readings]
    pairs = (pair for reading in rows for pair in pairwise(reading[:6]))
    even = [a for a, b in pairs if a.filled > 1 and len(a.cells or ()) == len(b.cells or ())]
    first = [reading[0] for reading in rows if reading]
    best = min(even or first, key=lambda row: (row.line, -row.filled), default=None)
    return best.cells or [] if best else []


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


def _lines(source: Source, first: int) -> Iterator[str]:
    """From this line on, with their ends. One past the limit is cut just after it."""
    with source.decoded(newline="") as stream:
        number = 0
        while line := stream.readline(MAX_CHARACTERS + 1):
            rest, number = line, number + 1
            while len(rest) > MAX_CHARACTERS and not rest.endswith(("\n", "\r")):
                rest = stream.readline(MAX_CHARACTERS + 1)
            if number >= first:
                yield line.removeprefix("\ufeff") if number == 1 else line


def _split_rows(
    source: Source, lines: Iterator[str], separator: str, is_padded: bool
) -> Iterator[_Split]:
    """A stray quotation mark would swallow the rows after it, so those are read again."""
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    number, line, reread = 1, 1, 0
    while True:
        reader = csv.reader(feed(), delimiter=separator, skipinitialspace=is_padded, strict=True)
        try:
            cells = next(reader, None)
            if cells is None:
                return
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            reread += len(taken) - 1
            del taken[1:]
            # Many programs write tabs between cells, and never quote one.
            cells = taken[0].rstrip("\r\n").split("\t") if separator == "\t" else None
        yield _Split(number, line, taken.copy(), cells)
        number, line = number + 1, line + len(taken)
        taken.clear()
        if reread > _MOST_REREADINGS * max(line + len(again), _LINES_ABOVE_HEADER**2):
            cause = "row after row has a stray quotation mark. Save the table again as CSV."
            raise rest_unread(source.error(None, cause))


def _data_rows(rows: Iterator[_Split], titles: list[str], one_column: bool) -> Iterator[_Split]:
    """Leaves out empty rows, and the header where files were joined.

    In a table of one column, an empty line before the last row is an empty cell.
    """
    empty: list[_Split] = []
    for row in rows:
        if one_column:
            if row.cells == []:
                empty.append(row._replace(cells=[""]))
            else:
                yield from [*empty, row]
                empty.clear()
        elif row.cells is None or (row.filled and not _repeats(row.cells, titles)):
            yield row


def _repeats(cells: list[str], titles: list[str]) -> bool:
    return [cells[0].lstrip("\ufeff"), *cells[1:]] == titles


def _place(source: Source, row: _Split, header: _Split) -> str:
    """Rows are numbered as a spreadsheet shows them."""
    number, line = row.number + header.number - 1, row.line + header.line - 1
    if len(row.lines) > 1:
        return f"{source.label}, row {number} (lines {line} to {line + len(row.lines) - 1})"
    return f"{source.label}, row {number}" + (f" (line {line})" if line != number else "")


def _checked_cells(where: str, row: _Split, titles: list[str], may_stop_early: bool) -> list[str]:
    if row.cells is None:
        raise FormatError(
            f"{where}: the quotation marks do not pair up. Close the cell with one, and double "
            "each one inside it."
        )
    is_long = any(cell.strip() for cell in row.cells[len(titles) :])
    is_short = any(title.strip() for title in titles[len(row.cells) :]) and not may_stop_early
    if is_long or is_short:
        cure = "Quote each cell that holds the separator" if is_long else "Add the missing cells"
        count = f"{len(row.cells)} cell{'' if len(row.cells) == 1 else 's'}"
        raise FormatError(
            f"{where}: the row has {count}, and the header has {len(titles)} columns. {cure}."
        )
    return row.cells
