"""Reads Parquet files, a row at a time. Importing this needs the extra `parquet`."""

import math
import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from ..errors import CorefError, FormatError
from .limits import MAX_CHARACTERS
from .source import Source, rest_unread
from .tables import Row

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError as error:
    raise CorefError(
        f"Parquet files need PyArrow 16 or later ({error}). Install or upgrade it with:\n"
        "    pip install 'spacy-jointcoref[parquet]'"
    ) from None

_BUFFER_BYTES = 1 << 20
"""Without a buffer, PyArrow reads a whole group of rows, which may be the whole file."""
_SECOND_DIGITS = {"s": 0, "ms": 3, "us": 6, "ns": 9}


def read_schema(source: Source) -> pa.Schema:
    with _opened(source) as file:
        schema = file.schema_arrow
    if len(set(schema.names)) < len(schema):
        raise source.error(None, "two columns have the same name. Rename one of them.")
    return schema


def read_rows(source: Source) -> Iterator[pa.RecordBatch]:
    """One at a time, because a file stores a repeated cell once, however long it is."""
    with _opened(source) as file:
        for number in range(file.num_row_groups):
            if _is_too_dense(file.metadata.row_group(number)):
                cause = (
                    f"group {number + 1} of its rows passes the limit of {4 * MAX_CHARACTERS:,} "
                    "bytes when unpacked. Shorten its cells, or write smaller groups."
                )
                raise rest_unread(source.error(None, cause))
            yield from file.iter_batches(1, [number], use_threads=False)


def read_parquet(source: Source, text_column: str | None) -> Iterator[Row | FormatError]:
    """Each row with values that JSON can hold, or an error if its text cell holds no text."""
    for number, row in enumerate(read_rows(source), 1):
        where, cells = f"{source.label}, row {number}", {}
        try:
            for name, (cell,) in zip(row.schema.names, row.columns, strict=True):
                cells[name] = _text(cell) if name == text_column else plain_value(cell)
                if isinstance(cells[name], str) and len(cells[name]) > MAX_CHARACTERS:
                    raise ValueError(f"it passes the limit of {MAX_CHARACTERS:,} characters")
        except (ValueError, OverflowError, pa.ArrowException) as error:
            cause = "its bytes are not UTF-8" if isinstance(error, UnicodeError) else error
            cure = "Repair it, or choose another column with --text-field."
            yield FormatError(
                f"{where}: the cell in {name!r} is not text to read ({cause}). {cure}"
            )
        else:
            yield Row(where, cells)


def plain_value(cell: pa.Scalar) -> Any:
    """Times in ISO 8601, decimals as their digits, bytes in Base64, and NaN as nothing."""
    match cell if cell.is_valid else None:
        case None:
            return None
        case pa.StructScalar():
            return {name: plain_value(inner) for name, inner in cell.items()}
        case pa.MapScalar():
            return [list(plain_value(pair).values()) for pair in cell.values]
        case pa.ListScalar():
            return list(map(plain_value, cell.values))
        case pa.DictionaryScalar():
            return plain_value(cell.value)
        case pa.FloatScalar():
            # As a double, 0.1 would gain digits.
            return plain_value(cell.cast(pa.string()).cast(pa.float64()))
        case pa.DurationScalar():
            seconds = Decimal(abs(cell.value)).scaleb(-_SECOND_DIGITS[cell.type.unit])
            return f"{'-' * (cell.value < 0)}PT{seconds.normalize():f}S"
        case pa.TimestampScalar() if cell.type.tz:
            digits = _SECOND_DIGITS[cell.type.unit]
            whole, rest = divmod(cell.value, 10**digits)
            spelled = pa.scalar(whole, pa.timestamp("s", cell.type.tz)).as_py().isoformat()
            return spelled[:19] + f".{rest:0{digits}}" * bool(rest) + spelled[19:]
        case _ if pa.types.is_temporal(cell.type):
            # Python's own types have no nanoseconds, and no year past 9999.
            return re.sub(r"\.0+$", "", cell.cast(pa.string()).as_py().replace(" ", "T"))
    match value := cell.as_py():
        case str() | int() | list():
            return value
        case float():
            return value if math.isfinite(value) else None if math.isnan(value) else str(value)
        case bytes():
            return b64encode(value).decode()
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def _text(cell: pa.Scalar) -> Any:
    """Some programs store text as bytes. A list may be a conversation, which the caller checks."""
    if isinstance(value := cell.as_py(), bytes):
        return value.decode()
    if not isinstance(value, str) and not isinstance(value := plain_value(cell), list | None):
        raise ValueError(f"it is of the type {cell.type}")
    return value


def _is_too_dense(group: pq.RowGroupMetaData) -> bool:
    """A page of long cells is unpacked whole. Real text does not shrink to a tenth of its size."""
    packed = sum(group.column(n).total_compressed_size for n in range(group.num_columns))
    return group.total_byte_size > max(4 * MAX_CHARACTERS, 10 * packed, 1000 * group.num_rows)


@contextmanager
def _opened(source: Source) -> Iterator[pq.ParquetFile]:
    with source.binary() as stream:
        try:
            yield pq.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        except pa.ArrowException as error:
            cause = f"this is no Parquet file, or is cut short ({error}). Copy or save it again."
            raise rest_unread(source.error(None, cause)) from None
