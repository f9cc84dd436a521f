"""Streams the inputs of `annotate` as batches of jobs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..corpus import Document
from ..corpus.jsonl import to_document
from ..corpus.reading import detect_format, read_source
from ..corpus.turns import TURN_LISTS, Turn
from ..errors import FormatError
from ..files.cells import unguard_cell
from ..files.finding import find_sources, suffix_of
from ..files.records import Record, read_records, record_name
from ..files.source import Notify, Source
from ..files.tables import (
    TABLE_SUFFIXES,
    MissingColumn,
    Row,
    find_column,
    missing_column,
    read_table,
)
from .records import SOLVER, TEXT, read_text
from .request import TABLE_FORMATS, Request

TEXT_SUFFIXES = (".txt", ".text", ".md")
BATCH_DOCUMENTS = 64
BATCH_CHARACTERS = 50_000


@dataclass(frozen=True, slots=True)
class Inputs:
    """The inputs as the user gave them."""

    paths: list[Path]
    format: str | None = None
    encoding: str | None = None
    text_field: str | None = None

    def find(self, notify: Notify) -> list[Source]:
        also = (*TEXT_SUFFIXES, *TABLE_SUFFIXES)
        return find_sources(
            self.paths, notify, encoding=self.encoding, format=self.format, also=also
        )


@dataclass(slots=True)
class RawText:
    name: str
    text: str
    turns: list[Turn] = field(default_factory=list)
    fields: Record = field(default_factory=dict)
    text_field: str | None = None
    """The one of the fields that holds the text."""
    origin: tuple[int, int] | None = None
    """From Parquet to Parquet, the places of the source and the row, in place of the fields."""


Content = RawText | Document | FormatError
_Items = Iterator[tuple[str, Content]]


@dataclass(slots=True)
class Job:
    number: int
    """Its place among all the inputs, from 1."""
    where: str
    content: Content


def read_batches(sources: list[Source], inputs: Inputs, request: Request) -> Iterator[list[Job]]:
    """The batches depend on the inputs alone.

    A parse can differ in its last digits with the rest of its batch. So that the output is always
    the same, neither the number of workers nor a restart may move a document to another batch.
    """
    batch: list[Job] = []
    size = 0
    for number, (where, content) in enumerate(_read_all(sources, inputs, request), 1):
        length = _length(content)
        if batch and (len(batch) == BATCH_DOCUMENTS or size + length > BATCH_CHARACTERS):
            yield batch
            batch, size = [], 0
        batch.append(Job(number, where, content))
        size += length
    if batch:
        yield batch


def table_format(source: Source) -> str | None:
    name = source.format or TABLE_SUFFIXES.get(suffix_of(source.path))
    return name if name in TABLE_FORMATS else None


def _length(content: Content) -> int:
    if isinstance(content, Document):
        return sum(map(len, content.words)) + len(content.words)
    return len(content.text) if isinstance(content, RawText) else 0


def _read_all(sources: list[Source], inputs: Inputs, request: Request) -> _Items:
    """Files often number their records alike, and a corpus's documents are known by name alone."""
    owners: dict[str, int] = {}
    needs_names = len(sources) > 1 and not request.holds_resolved_text
    for place, source in enumerate(sources):
        for where, content in _read(source, inputs, place if request.target == "parquet" else None):
            if (
                needs_names
                and isinstance(content, RawText)
                and owners.setdefault(content.name, place) != place
            ):
                content.name = f"{source.name}/{content.name}"
            yield where, content


def _read(source: Source, inputs: Inputs, place: int | None) -> _Items:
    try:
        name = table_format(source) or detect_format(source)
        if name is None:
            fields = {"id": source.name, "file": source.label}
            yield source.label, RawText(source.name, source.text(), fields=fields)
        elif name == "jsonl":
            yield from _read_json(source, inputs.text_field)
        elif name == "parquet":
            yield from _read_parquet(source, inputs.text_field, place)
        elif name in TABLE_FORMATS:
            rows = map(_unguarded, read_table(source, inputs.text_field or TEXT))
            yield from _read_rows(source, rows, inputs.text_field)
        else:
            yield from _read_corpus(source)
    except MissingColumn as error:
        cure = "Name the one that holds the text with --text-field."
        if source.path in inputs.paths or source.content is not None:
            yield "", FormatError(f"{error} {cure}")
        else:
            # A folder of texts often has a table about them.
            source.notify(f"passed over {error} {cure}")
    except FormatError as error:
        yield "", error


def _read_corpus(source: Source) -> _Items:
    for item in read_source(source):
        if isinstance(item, Document) and "spacy" in item.original:
            from ..corpus.spacy_docs import detached

            item.original["spacy"] = detached(item.original["spacy"])
        yield f"{source.label}, {item.key}" if isinstance(item, Document) else "", item


def _read_json(source: Source, text_field: str | None) -> _Items:
    for count, item in enumerate(read_records(source), 1):
        if isinstance(item, FormatError):
            yield "", item
            continue
        line, record = item
        where = f"{source.label}, line {line}"
        if text_field or not _has_words(record):
            yield where, _raw_text(source, Row(where, record), count, text_field)
            continue
        try:
            yield where, to_document(source, line, record, count)
        except FormatError as error:
            yield where, error


def _has_words(record: Record) -> bool:
    """Beside a text, `sentences` may be the user's own field, with a count or with strings."""
    sentences = record.get("sentences")
    if isinstance(record.get(find_column(record, TEXT) or TEXT), str):
        return isinstance(sentences, list) and bool(sentences) and isinstance(sentences[0], list)
    return sentences is not None


def _read_parquet(source: Source, text_field: str | None, place: int | None) -> _Items:
    """With the source's place, reads only the text, as the other columns are copied at the end."""
    from ..files.parquet import read_parquet, read_schema

    schema = read_schema(source)
    column = find_column(schema.names, text_field or TEXT)
    lists = [each.name for each in schema if "list" in str(each.type)]
    turns = [name for name in lists if name in TURN_LISTS]
    if column is None and (text_field or not turns):
        raise missing_column(source.label, text_field or TEXT, schema.names)
    if column in lists and TEXT in schema.names:
        # The joined turns will be called "text", so that column cannot just be copied.
        place = None
    rows = read_parquet(source, column, None if place is None else [column or "", *turns])
    for row, (where, content) in enumerate(_read_rows(source, rows, text_field)):
        if place is not None and isinstance(content, RawText):
            content.fields, content.origin = {}, (place, row)
        yield where, content


def _read_rows(source: Source, rows: Iterable[Row | FormatError], text_field: str | None) -> _Items:
    for count, row in enumerate(rows, 1):
        if isinstance(row, FormatError):
            yield "", row
        else:
            yield row.where, _raw_text(source, row, count, text_field)


def _unguarded(row: Row | FormatError) -> Row | FormatError:
    """Only in an earlier output is an apostrophe known to be a guard, and not the user's."""
    if isinstance(row, FormatError) or SOLVER not in row.cells:
        return row
    return Row(row.where, {unguard_cell(k): unguard_cell(v) for k, v in row.cells.items()})


def _raw_text(source: Source, row: Row, count: int, text_field: str | None) -> Content:
    try:
        text, turns, column = read_text(row.cells, text_field)
    except FormatError as error:
        return FormatError(f"{row.where}: {error}")
    return RawText(record_name(source, row.cells, count), text, turns, row.cells, column)
