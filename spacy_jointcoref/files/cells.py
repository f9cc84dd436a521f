"""Values as the cells of a CSV or TSV file, where none may run as a formula."""

import csv
import json
import re
from collections.abc import Iterable
from itertools import chain
from typing import Any, TextIO

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
# With no letter there is no name to call: a number, a price or a telephone number.
_HARMLESS = re.compile(
    r" *[+-]([-–0-9.,:'’()/%‰° \xa0\u2009\u202f$¢£¥₠-₿]*|[0-9.,]*[0-9][eE][+-]?[0-9]+ *)"
)


def cell_text(value: Any) -> str:
    """Text as it is, nothing as an empty cell, and anything else as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def guard_cell(cell: str) -> str:
    """Puts an apostrophe before what could run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def unguard_cell(cell: str) -> str:
    """The inverse of `guard_cell`."""
    return cell[1:] if cell.startswith("'") and guard_cell(cell[1:]) == cell else cell


def write_table(stream: TextIO, header: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    # Without a byte-order mark, Excel misreads curly quotation marks and accents.
    stream.write("\ufeff")
    guarded = ([guard_cell(cell_text(cell)) for cell in row] for row in chain([header], rows))
    csv.writer(stream).writerows(guarded)
