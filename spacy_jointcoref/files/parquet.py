"""Reads Parquet files, a batch of rows at a time. Importing this needs the extra `parquet`."""

import math
from base64 import b64encode
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date, time
from typing import Any

from ..errors import CorefError, FormatError
from .source import Source, rest_unread
from .tables import Row

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError:
    raise CorefError(
        "Parquet files need PyArrow. Install it with:\n    pip install 'spacy-jointcoref[parquet]'"
    ) from None

_BATCH_ROWS = 64
_BUFFER_BYTES = 1 << 20
"""Without a buffer, PyArrow reads a whole group of rows, which may be the whole file."""


def read_schema(source: Source) -> pa.Schema:
    with _opened(source) as file:
        schema = file.schema_arrow
    if len(set(schema.names)) < len(schema):
        raise source.error(None, "two columns have the same name. Rename one of them.")
    return schema


def read_batches(source: Source, columns: list[str] | None = None) -> Iterator[pa.RecordBatch]:
    with _opened(source) as file:
        yield from file.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False)


def read_parquet(
    source: Source, text_column: str | None, only: Collection[str] | None = None
) -> Iterator[Row | FormatError]:
    """Each row with values that JSON can hold, or an error if its text cell holds no text."""
    names = [name for name in read_schema(source).names if only is None or name in only]
    number = 0
    for batch in read_batches(source, names):
        for place in range(batch.num_rows):
            number += 1
            where = f"{source.label}, row {number}"
            cells = {}
            try:
                for name, column in zip(batch.schema.names, batch.columns, strict=True):
                    read = _text if name == text_column else plain_value
                    cells[name] = read(column[place])
            except (ValueError, OverflowError, pa.ArrowException) as error:
                yield FormatError(f"{where}: the cell in {name!r} {_fault(error)}")
            else:
                yield Row(where, cells)


def plain_value(cell: pa.Scalar) -> Any:
    """Dates in ISO 8601, decimals as their digits, bytes in Base64, and NaN as nothing."""
    try:
        return _plain(cell.as_py())
    except (ValueError, OverflowError):
        if not pa.types.is_temporal(cell.type):
            raise
        # Python's own types have no nanoseconds, and no year past 9999.
        return cell.cast(pa.string()).as_py()


def _plain(value: Any) -> Any:
    match value:
        case None | str() | int():
            return value
        case float():
            return value if math.isfinite(value) else None if math.isnan(value) else str(value)
        case list() | tuple():
            return list(map(_plain, value))
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case bytes():
            return b64encode(value).decode()
        case date() | time():
            return value.isoformat()
    return str(value)


def _text(cell: pa.Scalar) -> Any:
    """Some programs store text as bytes. A list may be a conversation, which the caller checks."""
    value = cell.as_py()
    if isinstance(value, bytes):
        return value.decode()
    if not isinstance(plain := _plain(value), list | None) and not isinstance(value, str):
        raise ValueError(f"it is of the type {cell.type}")
    return plain


def _fault(error: Exception) -> str:
    cause = "its bytes are not UTF-8" if isinstance(error, UnicodeError) else error
    return f"is not text ({cause}). Store it as a string, or choose a column with --text-field."


@contextmanager
def _opened(source: Source) -> Iterator[pq.ParquetFile]:
    with source.binary() as stream:
        try:
            yield pq.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        except pa.ArrowException as error:
            cause = f"this is no Parquet file, or is cut short ({error}). Copy or save it again."
            raise rest_unread(source.error(None, cause)) from None
