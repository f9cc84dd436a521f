"""Makes a Parquet file of the finished rows. Columns from Parquet are copied with their types."""

import json
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import FormatError
from ..files.cells import cell_text
from ..files.parquet import pa, plain_value, pq, read_rows, read_schema
from ..files.source import Notify, Source
from .records import SKIPPED, SOLVER, TURNS
from .table_output import FinishedRow, output_names, read_blocks

_Group = list[tuple[FinishedRow, Any]]
_GROUP_BYTES = 1 << 26
_TRUTH = re.compile("true|false")
_TEXT, _WHOLE, _REAL = pa.string(), pa.int64(), pa.float64()
_PLACE = {"start": _WHOLE, "end": _WHOLE}
_MENTION = pa.struct(_PLACE | {"text": _TEXT, "confidence": _REAL})
_ENTITY = {
    "id": _WHOLE,
    "name": _TEXT,
    "aliases": pa.list_(_TEXT),
    "type": _TEXT,
    "is_named": pa.bool_(),
    "gender": _TEXT,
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
    TURNS: pa.list_(_TEXT),
    SKIPPED: _TEXT,
    SOLVER: pa.struct(
        {"optimal": pa.bool_(), "gap": _REAL, "pieces": _WHOLE, "optimal_pieces": _WHOLE}
    ),
}


def write_parquet(
    partial: Path, stream: BinaryIO, output: Path, sources: list[Source], notify: Notify
) -> None:
    own, results = _survey(partial, sources)
    names = output_names(own.names, results, output, notify)
    schema = pa.schema(
        [
            *(field.with_name(names[field.name]) for field in own),
            *(pa.field(name, RESULT_TYPES[name]) for name in results),
        ],
        # It describes the input's columns by name.
        own.metadata if list(names.values()) == own.names else None,
    )
    try:
        with pq.ParquetWriter(stream, schema) as writer:
            for group in _groups(partial, sources):
                columns = [_column(group, field) for field in own]
                columns += ([row.results.get(name) for row, _ in group] for name in results)
                writer.write_table(pa.Table.from_arrays(columns, schema=schema))
    except pa.ArrowException as error:
        cause = f"Parquet cannot hold the inputs' columns ({error})"
        raise FormatError(f"{cause}. Write JSON Lines, or annotate each input alone.") from None


def _survey(partial: Path, sources: list[Source]) -> tuple[pa.Schema, list[str]]:
    """A schema that holds all the input's columns, and the names of the results."""
    schema_of = cache(lambda place: read_schema(sources[place]))
    fields: dict[str, pa.Field] = {}
    metadata, results = set(), set[str]()
    for block in read_blocks(partial):
        results.update(*(row.results for row in block))
        for place, run in groupby(block, lambda row: row.origin[0]):
            rows = list(run)
            given = schema_of(place) if rows[0].copied else pa.schema([])
            metadata.add(frozenset((given.metadata or {}).items()))
            for name in dict.fromkeys(name for row in rows for name in row.fields):
                found = pa.field(name, _type_of([row.fields.get(name) for row in rows]))
                found = given.field(name) if name in rows[0].copied else found
                fields[name] = _united(fields.get(name, found), found)
    shared = dict(metadata.pop()) if len(metadata) == 1 else None
    # A column that one input requires, another may lack.
    held = [f if len(sources) == 1 else f.with_nullable(True) for f in fields.values()]
    return pa.schema(held, shared or None), [name for name in RESULT_TYPES if name in results]


def _type_of(values: list[Any]) -> pa.DataType:
    """Values of mixed types, and an object without fields, can be stored only as text."""
    try:
        found = pa.array(values)
    except (pa.ArrowException, OverflowError):
        return _TEXT
    # Among fractions, PyArrow takes true for 1.0.
    before, after = (len(_TRUTH.findall(json.dumps(v))) for v in (values, found.to_pylist()))
    return _TEXT if before != after or "struct<>" in str(found.type) else found.type


def _united(one: pa.Field, other: pa.Field) -> pa.Field:
    try:
        both = [pa.schema([one]), pa.schema([other])]
        return pa.unify_schemas(both, promote_options="permissive").field(0)
    except pa.ArrowException:
        return pa.field(one.name, _TEXT)


def _groups(partial: Path, sources: list[Source]) -> Iterator[_Group]:
    """Finished rows, each with its Parquet row if it had one, as many as are written at once."""
    given = lru_cache(1)(lambda place: enumerate(read_rows(sources[place])))
    for block in read_blocks(partial):
        group, size = [], 0
        for row in block:
            place, number = row.origin
            original = next(r for n, r in given(place) if n == number) if row.copied else None
            group.append((row, original))
            size += original.get_total_buffer_size() if original else 0
            if size > _GROUP_BYTES or row is block[-1]:
                yield group
                group, size = [], 0


def _column(group: _Group, field: pa.Field) -> pa.Array:
    name, kind, cells = field.name, field.type, []
    for row, original in group:
        if name in row.copied and (kind != _TEXT or original[name].type == _TEXT):
            cells.append(original[name].cast(kind))
        else:
            value = plain_value(original[name][0]) if name in row.copied else row.fields.get(name)
            is_spelled = kind == _TEXT and value is not None
            cells.append(pa.array([cell_text(value) if is_spelled else value], kind))
    return pa.concat_arrays(cells)
