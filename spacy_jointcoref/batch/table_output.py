"""Makes a table of the finished rows. Its columns are known only once every row is."""

import csv
import io
import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..errors import counted
from ..files.cells import cell_text, guard_cell
from ..files.compression import compress
from ..files.records import Record
from ..files.source import Notify
from .records import make_room, mark_apostrophes, moved_message

_BLOCK_BYTES = 1 << 20
_LONGEST_SPREADSHEET_CELL = 32_767


class FinishedRow(NamedTuple):
    """One line of the unfinished output of a table."""

    fields: Record
    results: Record
    origin: tuple[int, int]
    copied: list[str]
    """The fields whose values are to be taken from the Parquet row at `origin`."""


def encode_row(row: FinishedRow) -> bytes:
    return json.dumps(row, ensure_ascii=False).encode() + b"\n"


def read_blocks(partial: Path) -> Iterator[list[FinishedRow]]:
    with partial.open("rb") as stream:
        while lines := stream.readlines(_BLOCK_BYTES):
            yield [FinishedRow(*json.loads(line)) for line in lines]


def output_names(
    fields: Collection[str], results: Collection[str], output: Path, notify: Notify
) -> dict[str, str]:
    """The input's columns, each with its name in the output."""
    moved = make_room(fields, results)
    for old, new in moved.items():
        notify(f"{output} does not hold {moved_message(old, new)}.")
    return {name: moved.get(name, name) for name in fields}


def write_csv(
    partial: Path, stream: BinaryIO, output: Path, separator: str, notify: Notify
) -> None:
    fields: Record = {}
    results: Record = {}
    for block in read_blocks(partial):
        for row in block:
            fields |= dict.fromkeys(row.fields)
            results |= dict.fromkeys(row.results)
    names = output_names(fields, results, output, notify)
    counts: Counter[str] = Counter()

    def write(rows: Iterable[Iterable[object]], start: str = "") -> None:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator)
        for cells in ([*map(cell_text, row)] for row in rows):
            guarded = list(map(guard_cell, cells))
            counts["guarded"] += sum(map(str.__ne__, cells, guarded))
            counts["long"] += sum(len(cell) > _LONGEST_SPREADSHEET_CELL for cell in cells)
            writer.writerow(guarded)
        stream.write(compress((start + text.getvalue()).encode(), output))

    # Without a byte-order mark, Excel garbles accents.
    write([[*names.values(), *results]], "\ufeff")
    for block in read_blocks(partial):
        own = ({new: row.fields.get(old) for old, new in names.items()} for row in block)
        write(
            mark_apostrophes(cells | results | row.results).values()
            for cells, row in zip(own, block, strict=True)
        )
    if counts["guarded"]:
        notify(
            f"{output} has an apostrophe before {counted(counts['guarded'], 'cell')} that could "
            "run as a formula. Offsets do not count it. Parquet and JSON Lines need none."
        )
    if counts["long"]:
        notify(
            f"{output} has {counted(counts['long'], 'cell')} past Excel's limit of "
            f"{_LONGEST_SPREADSHEET_CELL:,} characters. Do not save it from Excel."
        )
