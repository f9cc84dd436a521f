"""Streams the inputs of `annotate` as batches of jobs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ..corpus import Document
from ..corpus.jsonl import Record, read_records, record_name, to_document
from ..corpus.reading import detect_format, read_source
from ..corpus.source import Source
from ..errors import FormatError

TEXT_SUFFIXES = (".txt", ".text", ".md")
BATCH_DOCUMENTS = 64
BATCH_CHARACTERS = 50_000

_TURN_LISTS = ("turns", "messages", "utterances", "dialogue", "conversation", "text")
_SPEAKER_FIELDS = ("speaker", "name", "role")
_TEXT_FIELDS = ("text", "content", "utterance")


@dataclass(slots=True)
class RawText:
    name: str
    text: str
    turns: list[tuple[int, int, str]] = field(default_factory=list)
    fields: Record = field(default_factory=dict)


@dataclass(slots=True)
class Job:
    number: int
    """Its place among all the inputs, from 1."""
    where: str
    content: RawText | Document | FormatError


def read_batches(sources: Iterable[Source]) -> Iterator[list[Job]]:
    """The batches depend on the inputs alone.

    A parse can differ in its last digits with the rest of its batch. So that the output is always
    the same, neither the number of workers nor a restart may move a document to another batch.
    """
    batch: list[Job] = []
    size = 0
    items = (item for source in sources for item in _read(source))
    for number, (where, content) in enumerate(items, 1):
        length = _length(content)
        if batch and (len(batch) == BATCH_DOCUMENTS or size + length > BATCH_CHARACTERS):
            yield batch
            batch, size = [], 0
        batch.append(Job(number, where, content))
        size += length
    if batch:
        yield batch


def _length(content: RawText | Document | FormatError) -> int:
    if isinstance(content, Document):
        return sum(map(len, content.words)) + len(content.words)
    return len(content.text) if isinstance(content, RawText) else 0


def _read(source: Source) -> Iterator[tuple[str, RawText | Document | FormatError]]:
    path = source.path
    try:
        name = detect_format(source)
        if name is None:
            fields = {"id": path.stem, "file": path.as_posix()}
            yield str(path), RawText(path.stem, source.text(), fields=fields)
        elif name == "jsonl":
            yield from _read_json(source)
        else:
            for item in read_source(source):
                if isinstance(item, Document) and name == "spacy":
                    from ..corpus.spacy_docs import detached

                    item.original["spacy"] = detached(item.original["spacy"])
                yield f"{path}, {item.key}" if isinstance(item, Document) else "", item
    except FormatError as error:
        yield "", error


def _read_json(source: Source) -> Iterator[tuple[str, RawText | Document | FormatError]]:
    for count, item in enumerate(read_records(source), 1):
        if isinstance(item, FormatError):
            yield "", item
            continue
        line, record = item
        where = f"{source.path}, line {line}"
        try:
            if _has_words(record):
                yield where, to_document(source, line, record, count)
            else:
                text, turns = _text_and_turns(source, line, record)
                yield where, RawText(record_name(source, record, count), text, turns, record)
        except FormatError as error:
            yield where, error


def _has_words(record: Record) -> bool:
    """Beside a text, `sentences` may be the user's own field, with a count or with strings."""
    sentences = record.get("sentences")
    if isinstance(record.get("text"), str):
        return isinstance(sentences, list) and bool(sentences) and isinstance(sentences[0], list)
    return sentences is not None


def _text_and_turns(
    source: Source, line: int, record: Record
) -> tuple[str, list[tuple[int, int, str]]]:
    listed = next(
        (record[name] for name in _TURN_LISTS if isinstance(record.get(name), list)), None
    )
    turns = list(map(_read_turn, listed or []))
    text = record.get("text")
    if not isinstance(text, str):
        if listed is None:
            cause = "the record needs 'text', a string, or 'turns', a list of speakers' turns."
            raise source.error(line, cause)
        if None in turns:
            shape = '{"speaker": "Ann", "text": "…"}'
            raise source.error(line, f"turn {turns.index(None) + 1} should look like {shape}.")
        # A blank line ends a sentence, even where the speaker left out the full stop.
        text = "\n\n".join(turn[1] for turn in turns if turn)
    spans, end = [], 0
    for speaker, said in filter(None, turns):
        if (start := text.find(said, end)) < 0:
            raise source.error(line, "'text' does not contain the turns. Keep one of the two.")
        end = start + len(said)
        if speaker and said.strip():
            spans.append((start, end, speaker))
    return text, spans


def _read_turn(turn: Any) -> tuple[str, str] | None:
    if isinstance(turn, dict):
        turn = [
            next((turn[name] for name in names if turn.get(name) is not None), None)
            for names in (_SPEAKER_FIELDS, _TEXT_FIELDS)
        ]
    match turn:
        case [str() | int() | None as speaker, str() as said]:
            return "" if speaker is None else str(speaker).strip(), said
    return None
