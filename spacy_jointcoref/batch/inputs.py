"""Streams the inputs of `annotate` as batches of jobs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..corpus import Document
from ..corpus.jsonl import to_document
from ..corpus.reading import detect_format, read_source
from ..corpus.turns import TURN_LISTS, Turn, listed_turns
from ..errors import FormatError
from ..files.documents import DOCUMENT_SUFFIXES, document_suffix, read_document, read_mailbox
from ..files.finding import find_sources, partitions_of, suffix_of
from ..files.pages import Page
from ..files.records import Record, read_records, record_name
from ..files.source import Notify, Source
from ..files.tables import (
    TABLE_SUFFIXES,
    MissingColumn,
    Row,
    find_column,
    missing_column,
    read_table,
    table_format,
)
from .records import TEXT, read_text, unguarded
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
        also = (*TEXT_SUFFIXES, *DOCUMENT_SUFFIXES, *TABLE_SUFFIXES)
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
    origin: tuple[int, int] = (0, 0)
    """The places of its source, and of the document in that."""
    typed: Sequence[str] = ()
    """From Parquet to Parquet, the fields that keep their types."""
    page: Page | None = None
    """The web page that shows the text."""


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


def _length(content: Content) -> int:
    if isinstance(content, Document):
        return sum(map(len, content.words)) + len(content.words)
    if isinstance(content, FormatError):
        return 0
    # The other fields cost memory, and no time.
    held = sum(len(str(value)) for value in content.fields.values())
    held += len(content.page.source) if content.page else 0
    return max(len(content.text), held // 100)


def _read_all(sources: list[Source], inputs: Inputs, request: Request) -> _Items:
    """Files often number their records alike, and a corpus's documents are known by name alone."""
    owners: dict[str, int] = {}
    needs_names = len(sources) > 1 and not request.holds_resolved_text
    are_tables = all(map(table_format, sources))
    partitions = partitions_of(source.path for source in sources)
    for place, (source, partition) in enumerate(zip(sources, partitions, strict=True)):
        for count, (where, content) in enumerate(_read(source, inputs, are_tables)):
            if isinstance(content, RawText):
                content.origin = place, count
                content.fields |= {k: v for k, v in partition.items() if k not in content.fields}
                content.typed = content.typed if request.target == "parquet" else ()
                if needs_names and owners.setdefault(content.name, place) != place:
                    content.name = f"{source.name}/{content.name}"
            yield where, content


def _read(source: Source, inputs: Inputs, are_tables: bool) -> _Items:
    try:
        is_document = not source.format and suffix_of(source.path) in DOCUMENT_SUFFIXES
        name = None if is_document else table_format(source) or detect_format(source)
        if name is None and document_suffix(source) == ".mbox":
            for count, (where, mail) in enumerate(read_mailbox(source), 1):
                key = f"{source.name}-{count}"
                yield where, _whole(source, key, mail) if isinstance(mail, str) else mail
        elif name is None:
            yield source.label, _whole(source, source.name, read_document(source))
        elif name == "jsonl":
            yield from _read_json(source, inputs.text_field)
        elif name == "parquet":
            yield from _read_parquet(source, inputs.text_field)
        elif name in TABLE_FORMATS:
            rows = read_table(source, inputs.text_field or TEXT)
            rows = (Row(r.where, unguarded(r.cells)) if isinstance(r, Row) else r for r in rows)
            yield from _read_rows(source, rows, inputs.text_field)
        else:
            yield from _read_corpus(source)
    except MissingColumn as error:
        cure = "Name the one that holds the text with --text-field."
        if inputs.text_field or are_tables or source.path in inputs.paths or source.content:
            yield "", FormatError(f"{error} {cure}")
        else:
            # A folder of texts often has a table about them.
            source.notify(f"passed over {error} {cure}")
    except FormatError as error:
        yield "", error


def _whole(source: Source, name: str, document: str | Page) -> RawText:
    fields = {"id": name, "file": source.label}
    text, page = (document.text, document) if isinstance(document, Page) else (document, None)
    return RawText(name, text, fields=fields, page=page)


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
        elif text_field or not _has_words(item[1]):
            row = Row(f"{source.label}, line {item[0]}", item[1])
            yield row.where, _raw_text(source, row, count, text_field)
        else:
            yield f"{source.label}, line {item[0]}", to_document(source, *item, count)


def _has_words(record: Record) -> bool:
    """Beside a text, `sentences` may be the user's own field, with a count or with strings."""
    sentences = record.get("sentences")
    if isinstance(record.get(find_column(record, TEXT) or TEXT), str):
        return isinstance(sentences, list) and bool(sentences) and isinstance(sentences[0], list)
    is_split = isinstance(record.get("tokens", record.get(TEXT)), list) and "clusters" in record
    return sentences is not None or (is_split and not listed_turns(record))


def _read_parquet(source: Source, text_field: str | None) -> _Items:
    from ..files.parquet import read_parquet, read_schema

    schema = read_schema(source)
    column = find_column(schema.names, text_field or TEXT)
    has_turns = any(each.name in TURN_LISTS and "list" in str(each.type) for each in schema)
    if column is None and (text_field or not has_turns):
        raise missing_column(source.label, text_field or TEXT, schema.names)
    for where, content in _read_rows(source, read_parquet(source, column), text_field):
        if isinstance(content, RawText):
            content.typed = schema.names
        yield where, content


def _read_rows(source: Source, rows: Iterable[Row | FormatError], text_field: str | None) -> _Items:
    for count, row in enumerate(rows, 1):
        if isinstance(row, FormatError):
            yield "", row
        else:
            yield row.where, _raw_text(source, row, count, text_field)


def _raw_text(source: Source, row: Row, count: int, text_field: str | None) -> Content:
    try:
        text, turns, column = read_text(row.cells, text_field)
    except FormatError as error:
        return FormatError(f"{row.where}: {error}")
    return RawText(record_name(source, row.cells, count), text, turns, row.cells, column)
