"""Tells the formats of files apart, and reads their documents."""

import re
import warnings
from collections.abc import Callable, Iterator
from itertools import islice, takewhile
from pathlib import Path

from ..errors import FormatError
from ..files.finding import brat_twin, find_sources, format_by_suffix, suffix_of
from ..files.records import read_records
from ..files.source import Notify, RestUnread, Source, look_ahead
from .brat import read_brat
from .conll import BEGIN, END, is_row, read_conll
from .conllu import NEW_DOCUMENT, read_conllu
from .document import Document
from .jsonl import read_jsonl
from .turns import TURN_LISTS

FORMATS = ("text", "jsonl", "conll", "conllu", "spacy", "brat")

_READERS = {"conll": read_conll, "conllu": read_conllu, "jsonl": read_jsonl, "brat": read_brat}
_CONLLU_ROW = re.compile(r"[0-9][-.0-9]*([ \t]+[^ \t]+){5}[ \t]+([0-9]+|_)([ \t]+[^ \t]+){3}")
_JSON_LINE = re.compile(r'[{}\]]|\[\s*($|[\[{"0-9])|"[^"]*"\s*:|(".*"|[0-9.]+|null),?$')
_CONTENT_FIELDS = {"text", "sentences", "tokens", *TURN_LISTS}
_LINES_TO_SNIFF = 200
_RECORDS_TO_SNIFF = 20


def read_documents(
    path: str | Path,
    *,
    encoding: str | None = None,
    format: str | None = None,
    notify: Notify = warnings.warn,
    on_error: Callable[[FormatError], None] | None = None,
) -> Iterator[Document]:
    """The documents of a corpus file, or of every corpus file under a folder in order of name.

    `notify` hears of whatever is guessed or left out. A bad document raises `FormatError`, unless
    `on_error` is given: then it gets the error, and reading goes on. An error after which reading
    cannot go on is raised all the same.
    """
    sources = find_sources([Path(path)], notify, encoding=encoding, format=format)
    yield from read_sources(sources, on_error)


def read_sources(
    sources: list[Source], on_error: Callable[[FormatError], None] | None, *, blanked: bool = False
) -> Iterator[Document]:
    for source in sources:
        for item in read_source(source, blanked=blanked):
            if isinstance(item, Document):
                yield item
            elif on_error:
                on_error(item)
            else:
                raise item


def read_source(source: Source, *, blanked: bool = False) -> Iterator[Document | FormatError]:
    """One file's documents, with an error in the place of each bad one.

    Those whose words are `blanked` out are of use only for scoring.
    """
    try:
        for item in _reader(source)(source):
            if isinstance(item, Document) and not blanked and is_blanked(item):
                source.notify(f"{source.label}: skipped {item.key}, whose words are blanked out.")
            else:
                yield item
    except RestUnread:
        raise
    except FormatError as error:
        yield error


def detect_format(source: Source) -> str | None:
    """None for prose. Content outranks the suffix, since `.conll` and `.txt` are used for all."""
    if source.format:
        if source.format not in FORMATS:
            raise FormatError(f"{source.format!r} is not a format. Use {', '.join(FORMATS)}.")
        return None if source.format == "text" else source.format
    if suffix_of(source.path) == ".ann":
        return "brat"
    by_suffix = format_by_suffix(source.path)
    if by_suffix in ("spacy", "jsonl"):
        return by_suffix
    # The start of a line is enough, and a text's line can be very long.
    lines = list(look_ahead((line[:2000] for _, line in source.lines() if line), _LINES_TO_SNIFF))
    comments = list(takewhile(lambda line: line.startswith("#"), lines))
    rows = [line for line in lines if not line.startswith("#")]
    # A corpus has the first line of its format, and so can prose. What follows tells them apart.
    if any(map(BEGIN.match, comments)):
        is_empty = not rows and any(map(END.match, comments))
        return "conll" if by_suffix or is_empty or _most(is_row, rows) else None
    is_declared = any(map(NEW_DOCUMENT.match, comments))
    if by_suffix and (is_declared or _is_first_conllu_row(rows)):
        return "conllu"
    if _most(_CONLLU_ROW.match, rows) and (is_declared or "\t" in rows[0]):
        return "conllu"
    if lines and lines[0].startswith(("{", "[")) and _most(_JSON_LINE.match, lines):
        return "jsonl" if by_suffix or _has_documents(source) else None
    return by_suffix


def _most(fits: Callable[[str], object], lines: list[str]) -> bool:
    return 2 * sum(1 for line in lines if fits(line)) > len(lines)


def _is_first_conllu_row(rows: list[str]) -> bool:
    return bool(rows and re.match(r"1\b", rows[0]) and _CONLLU_ROW.match(rows[0]))


def _has_documents(source: Source) -> bool:
    """Whether a record has a field that is read as text, or all is JSON and some of it text."""
    try:
        items = list(islice(read_records(source), _RECORDS_TO_SNIFF))
    except RestUnread:
        # An array that is broken is still no prose, if it names a document's field.
        pattern = rf'\s*\[\s*\{{[^\0]{{0,2000}}?"({"|".join(_CONTENT_FIELDS)})"\s*:'
        return bool(re.match(pattern, source.text(checked=False)))
    records = [item[1] for item in items if isinstance(item, tuple)]
    has_text = any(isinstance(value, str) for record in records for value in record.values())
    is_known = any(_CONTENT_FIELDS & record.keys() for record in records)
    return is_known or (has_text and len(records) == len(items))


def _reader(source: Source) -> Callable[[Source], Iterator[Document | FormatError]]:
    name = "brat" if not source.format and brat_twin(source.path) else detect_format(source)
    if name == "spacy":
        from .spacy_files import read_spacy

        return read_spacy
    if name is None:
        raise source.error(
            None,
            "this is not a corpus format that can be read. Give CoNLL-2012, CoNLL-U, JSON Lines, "
            "brat or a .spacy file, or name its format with --format.",
        )
    return _READERS[name]


def is_blanked(document: Document) -> bool:
    """GUM may not pass on Reddit's words, and has underscores in their place."""
    return len(document.words) > 1 and not any(word.strip("_") for word in document.words)
