"""Splits the lines of a CSV or TSV file into rows, so that a stray quotation mark costs one row."""

import csv
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from .limits import MAX_CHARACTERS, MAX_ROW_PIECES
from .source import Line, Source, rest_unread


class Split(NamedTuple):
    line: int
    lines: list[str]
    cells: list[str]
    is_broken: bool = False
    """Whether its quotation marks do not pair up."""

    @property
    def width(self) -> int:
        """Up to the last cell that is filled."""
        return max((n for n, cell in enumerate(self.cells, 1) if cell.strip()), default=0)


def split_rows(
    source: Source, lines: Iterator[Line], separator: str, is_padded: bool, tabs: int = 0
) -> Iterator[Split]:
    """Many programs put `tabs` tabs in each line, and never quote a cell."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    taken: list[Line] = []
    again: deque[Line] = deque()

    def feed() -> Iterator[str]:
        size = pieces = 0
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            size, pieces = size + len(line[1]), pieces + 1 + line[1].count(separator)
            if size > MAX_CHARACTERS or pieces > MAX_ROW_PIECES:
                cause = (
                    f"the row passes the limit of {MAX_CHARACTERS:,} characters, or of "
                    f"{MAX_ROW_PIECES:,} cells and lines. Split it, or close its quotation marks."
                )
                raise rest_unread(source.error(taken[0][0], cause))
            yield line[1]

    reread = 0
    while True:
        reader = csv.reader(feed(), delimiter=separator, skipinitialspace=is_padded, strict=True)
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        if cells is not None and _are_rows([text for _, text in taken], tabs):
            source.notify(
                f"{source.label}: lines {taken[0][0]} to {taken[-1][0]} were read as rows. If "
                "their quotation marks enclose one cell, add --format csv."
            )
            cells = None
        if cells is None:
            again.extendleft(reversed(taken[1:]))
            reread += len(taken) - 1
            del taken[1:]
            cells = taken[0][1].rstrip("\r\n").split("\t") if separator == "\t" else None
        yield Split(taken[0][0], [text for _, text in taken], cells or [], cells is None)
        if reread > MAX_ROW_PIECES + 20 * taken[0][0]:
            cause = "row after row has a stray quotation mark. Save the table again as CSV."
            raise rest_unread(source.error(None, cause))
        taken.clear()


def _are_rows(lines: list[str], tabs: int) -> bool:
    """A quoted cell may hold indented paragraphs, and doubles its quotation marks."""
    counts = [line.count("\t") for line in lines]
    later = zip(lines[1:], counts[1:], strict=True)
    has_row = any(count == tabs and line[0] != "\t" and '""' not in line for line, count in later)
    return has_row and counts[0] == counts[-1] == tabs > 0
