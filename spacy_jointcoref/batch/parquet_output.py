"""Makes a Parquet file of the finished rows. Columns from Parquet are copied with their types."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import FormatError
from ..files.cells import cell_text
from ..files.parquet import pa, plain_value, pq, read_batches, read_schema
from ..files.source import Notify, Source
from .records import SOLVER
from .table_output import FinishedRow, output_names, read_blocks

_TEXT, _WHOLE, _REAL = pa.string(), pa.int64(), pa.float64()
_PLACE = {"start": _WHOLE, "end": _WHOLE}
_MENTION = pa.struct(_PLACE | {"text": _TEXT, "confidence": _REAL})
_ENTITY = {
    "id": _WHOLE,
    "name": _TEXT,
    "aliases": pa.list_(_TEXT),
    "type": _TEXT,
    "mentions": pa.list_(_MENTION),
    "members": pa.list_(_WHOLE),
}
_QUOTATION = _PLACE | {
    "text": _TEXT,
    "speaker": _TEXT,
    "speaker_id": _WHOLE,
    "addressee": _TEXT,
    "addressee_id": _WHOLE,
    "confidence": _REAL,
}
# Declared, so that a file with no quotation in it has the same types as any other.
RESULT_TYPES = {
    "resolved": _TEXT,
    "entities": pa.list_(pa.struct(_ENTITY)),
    "quotations": pa.list_(pa.struct(_QUOTATION)),
    "chunks": pa.list_(pa.struct(_PLACE | {"resolved": _TEXT})),
    SOLVER: pa.struct(
        {"optimal": pa.bool_(), "gap": _REAL, "pieces": _WHOLE, "optimal_pieces": _WHOLE}
    ),
}


def write_parquet(
    partial: Path, stream: BinaryIO, output: Path, sources: list[Source], notify: Notify
) -> None:
    fields, results, metadata = _survey(partial, sources)
    names = output_names(fields, results, output, notify)
    schema = pa.schema(
        [
            *(fields[old].with_name(new) for old, new in names.items()),
            *(pa.field(name, RESULT_TYPES[name]) for name in results),
        ],
        # It describes the input's columns by name.
        None if fields.keys() & results else metadata,
    )
    try:
        with pq.ParquetWriter(stream, schema) as writer:
            for rows, copied in _parts(partial, sources):
                columns = [_column(rows, copied, name, fields[name].type) for name in names]
                for name in results:
                    values = [row.results[name] for row in rows]
                    columns.append(pa.array(values, RESULT_TYPES[name]))
                writer.write_table(pa.Table.from_arrays(columns, schema=schema))
    except pa.ArrowException as error:
        cause = f"Parquet cannot hold the inputs' columns ({error})"
        raise FormatError(f"{cause}. Write JSON Lines, or annotate each input alone.") from None


def _survey(partial: Path, sources: list[Source]) -> tuple[dict[str, Any], list[str], Any]:
    """The fields that hold all the input's columns, the results' names, and shared metadata."""
    schemas: dict[int | None, pa.Schema] = {}
    results: list[str] = []
    for block in read_blocks(partial):
        results = list(block[0].results)
        for place in dict.fromkeys(row.origin[0] for row in block if row.origin):
            if place not in schemas:
                schemas[place] = read_schema(sources[place])
        if names := dict.fromkeys(name for row in block for name in row.fields):
            types = {name: _type_of([row.fields.get(name) for row in block]) for name in names}
            schemas[None] = _united([schemas.get(None, pa.schema([])), pa.schema(types)])
    first, *others = schemas.values()
    schema = first if all(map(first.equals, others)) else _united([first, *others])
    return {field.name: field for field in schema}, results, schema.metadata


def _type_of(values: list[Any]) -> pa.DataType:
    """Values of mixed types, and an object without fields, can be stored only as text."""
    try:
        found = pa.array(values).type
    except (pa.ArrowException, OverflowError):
        return _TEXT
    return _TEXT if "struct<>" in str(found) else found


def _united(schemas: list[pa.Schema]) -> pa.Schema:
    types: dict[str, pa.DataType] = {}
    for field in (field for schema in schemas for field in schema):
        both = [pa.schema({"": kind}) for kind in (types.get(field.name, field.type), field.type)]
        try:
            types[field.name] = pa.unify_schemas(both, promote_options="permissive").types[0]
        except pa.ArrowException:
            types[field.name] = _TEXT
    return pa.schema(types)


def _parts(partial: Path, sources: list[Source]) -> Iterator[tuple[list[FinishedRow], Any]]:
    """Runs of rows, each with the table of those rows if they came from a Parquet file."""
    current, reader = None, None
    for block in read_blocks(partial):
        for place, run in groupby(block, lambda row: row.origin[0] if row.origin else None):
            rows = list(run)
            if place != current:
                current, reader = place, None if place is None else _RowReader(sources[place])
            yield rows, reader and reader.take([row.origin[1] for row in rows if row.origin])


class _RowReader:
    """Goes once through a Parquet file, and picks the rows that were annotated."""

    def __init__(self, source: Source) -> None:
        self._batches = read_batches(source)
        self._batch = next(self._batches)
        self._start = 0

    def take(self, rows: list[int]) -> pa.Table:
        slices = []
        for _, pairs in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            run = [row for _, row in pairs]
            row, end = run[0], run[-1] + 1
            while row < end:
                while row >= self._start + self._batch.num_rows:
                    self._start += self._batch.num_rows
                    self._batch = next(self._batches)
                slices.append(self._batch.slice(row - self._start, end - row))
                row += slices[-1].num_rows
        return pa.Table.from_batches(slices)


def _column(rows: list[FinishedRow], copied: Any, name: str, kind: pa.DataType) -> Any:
    if copied is None or name not in copied.column_names:
        values = [row.fields.get(name) for row in rows]
    elif copied[name].type == kind:
        return copied[name]
    elif kind == _TEXT:
        values = list(map(plain_value, copied[name]))
    else:
        return copied[name].cast(kind)
    if kind == _TEXT:
        values = [None if value is None else cell_text(value) for value in values]
    return pa.array(values, kind)
