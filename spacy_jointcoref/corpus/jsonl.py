"""JSON Lines, and the `sentences`, `clusters` and `speakers` records of research code."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate, chain, islice
from typing import Any

from ..errors import FormatError
from .document import Document, Range, split_key
from .limits import MAX_JSON_DEPTH, MAX_WORDS
from .source import Source
from .spacing import align_spaces

Record = dict[str, Any]

_ONTONOTES_KEY = re.compile(r"(?:bc|bn|mz|nw|pt|tc|wb)/.*_[0-9]{4}_([0-9]{1,3})")
_OWN_FIELDS = ("doc_key", "sentences", "clusters", "speakers")


def read_records(source: Source) -> Iterator[tuple[int, Record] | FormatError]:
    """Each object with its line: one a line, or in one array, or spread over many lines."""
    for item in _read_values(source):
        if isinstance(item, FormatError):
            yield item
            continue
        number, value = item
        try:
            _check_record(source, number, value)
            yield number, value
        except FormatError as error:
            yield error


def read_jsonl(source: Source) -> Iterator[Document | FormatError]:
    for count, item in enumerate(read_records(source), 1):
        try:
            yield item if isinstance(item, FormatError) else to_document(source, *item, count)
        except FormatError as error:
            yield error


def record_name(source: Source, record: Record, count: int) -> str:
    return _given_name(record) or f"{source.path.stem}_{count}"


def _given_name(record: Record) -> str:
    names = (record.get(field) for field in ("doc_key", "doc_id", "id", "name"))
    return next((str(name) for name in names if isinstance(name, str | int)), "")


def to_document(source: Source, line: int, record: Record, count: int) -> Document:
    try:
        return _to_document(record, record_name(source, record, count))
    except FormatError as error:
        raise source.error(line, str(error)) from None


def read_clusters(clusters: Any, length: int) -> list[list[Range]]:
    """Checks a record's clusters, whose ends are inclusive."""
    if not isinstance(clusters, list) or not all(isinstance(item, list) for item in clusters):
        raise FormatError("'clusters' should be a list of lists of [first word, last word] pairs.")
    for mention in chain.from_iterable(clusters):
        is_pair = isinstance(mention, list) and list(map(_is_whole, mention)) == [True, True]
        if not is_pair or not 0 <= mention[0] <= mention[1] < length:
            raise FormatError(
                f"the mention {json.dumps(mention)[:40]} is not a [first word, last word] pair "
                f"within {length} words. Count from 0 through the whole document."
            )
    return [sorted({(int(a), int(b) + 1) for a, b in item}) for item in clusters if item]


def _is_whole(number: Any) -> bool:
    """Data frames write 3 as 3.0."""
    return type(number) is int or (type(number) is float and number.is_integer())


def _to_document(record: Record, key: str) -> Document:
    sentences = record.get("sentences")
    if "subtoken_map" in record:
        raise FormatError("these are a transformer's word pieces. Use the file with whole words.")
    if not isinstance(sentences, list) or not all(isinstance(item, list) for item in sentences):
        raise FormatError(
            "a corpus record needs 'sentences', a list of lists of words. To get words from plain "
            "text, annotate it with an output that ends in .conllu."
        )
    words = list(chain.from_iterable(sentences))
    if len(words) > MAX_WORDS:
        raise FormatError(f"the document passes the limit of {MAX_WORDS:,} words. Split it.")
    for position, word in enumerate(words):
        if not isinstance(word, str) or not word:
            raise FormatError(f"word {position} is {json.dumps(word)[:40]}. Make it a word.")
    ontonotes = _ONTONOTES_KEY.fullmatch(key)
    part = record.get("part", int(ontonotes[1]) if ontonotes else None)
    name, part = split_key(key, part if type(part) is int and part >= 0 else None)
    lengths = [len(sentence) for sentence in sentences if sentence]
    document = Document(name, words, list(accumulate(lengths, initial=0))[:-1], part=part)
    document.has_name = bool(_given_name(record))
    document.clusters = read_clusters(record.get("clusters") or [], len(words))
    document.speakers = _read_speakers(record.get("speakers") or [], sentences)
    document.fields = {field: value for field, value in record.items() if field not in _OWN_FIELDS}
    if part is not None:
        document.fields.pop("part", None)
    if isinstance(record.get("text"), str) and (aligned := align_spaces(record["text"], words)):
        document.indent, document.spaces = aligned
        del document.fields["text"]
    return document


def _read_speakers(given: Any, sentences: list[list[str]]) -> list[str]:
    """Takes one speaker a word, by sentence or in one list, or one speaker a sentence."""
    lengths = [len(sentence) for sentence in sentences]
    if isinstance(given, list) and len(given) == len(sentences):
        nested = [
            item if isinstance(item, list) else [item] * length
            for item, length in zip(given, lengths, strict=True)
        ]
        given = list(chain.from_iterable(nested)) if list(map(len, nested)) == lengths else None
    if (
        not isinstance(given, list)
        or len(given) not in (0, sum(lengths))
        or any(isinstance(speaker, list | dict) for speaker in given)
    ):
        raise FormatError("'speakers' should have the shape of 'sentences', one name a word.")
    speakers = ["" if speaker in (None, "-", "_") else str(speaker) for speaker in given]
    return speakers if any(speakers) else []


def _read_values(source: Source) -> Iterator[tuple[int, Any] | FormatError]:
    first = [line for _, line in islice((line for line in source.lines() if line[1]), 2)]
    if first and _is_spread(first):
        yield from _read_spread_values(source)
        return
    for number, line in source.lines():
        if line:
            try:
                source.check_characters(number, line)
                value = json.loads(line)
                yield number, {"turns": value} if _is_conversation(value) else value
            except FormatError as error:
                yield error
            except (ValueError, RecursionError) as error:
                yield _broken_json(source, number, error)


def _is_spread(first_lines: list[str]) -> bool:
    if not first_lines[0].startswith("["):
        return first_lines[0] == "{" or (
            not first_lines[0].endswith("}") and first_lines[-1].startswith('"')
        )
    try:
        return not _is_conversation(json.loads(first_lines[0]))
    except (ValueError, RecursionError):
        return True


def _is_conversation(value: Any) -> bool:
    """A line that lists speakers' turns is one document, and not an array of documents."""
    turns = value if isinstance(value, list) else []
    return bool(turns) and all(isinstance(t, dict) and {"speaker", "role"} & {*t} for t in turns)


def _read_spread_values(source: Source) -> Iterator[tuple[int, Any] | FormatError]:
    """An array, or indented objects. Nothing marks where to go on after a break in these."""
    text, decoder = source.text(), json.JSONDecoder()
    in_array = text.lstrip().startswith("[")
    between = re.compile(r"[\s,]*")
    position, counted, number = text.index("[") + 1 if in_array else 0, 0, 1
    while (gap := between.match(text, position)) and gap.end() < len(text):
        number += text.count("\n", counted, gap.end())
        counted = gap.end()
        if in_array and text[counted] == "]":
            in_array, position = False, counted + 1
            continue
        try:
            value, position = decoder.raw_decode(text, counted)
        except (ValueError, RecursionError) as error:
            raise _broken_json(source, getattr(error, "lineno", number), error) from None
        yield number, value
    if in_array:
        raise source.error(number, "the array never closes. Add ']', unless the file is cut short.")


def _broken_json(source: Source, line: int, error: Exception) -> FormatError:
    if isinstance(error, RecursionError):
        return _too_deep(source, line)
    cause = str(error).partition(";")[0]
    if isinstance(error, json.JSONDecodeError):
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return source.error(line, f"broken JSON ({cause}). Repair or remove the line.")


def _too_deep(source: Source, line: int) -> FormatError:
    return source.error(line, f"JSON is nested past the limit of {MAX_JSON_DEPTH}. Flatten it.")


def _check_record(source: Source, line: int, record: Any) -> None:
    if not isinstance(record, dict):
        raise source.error(line, 'each record should be a JSON object, such as {"text": "…"}.')
    level: list[Any] = [record]
    for _ in range(MAX_JSON_DEPTH + 1):
        try:
            "".join(value for value in level if isinstance(value, str)).encode()
        except UnicodeEncodeError:
            cause = "a \\u escape is half of a character. Repair or remove it."
            raise source.error(line, cause) from None
        nested = [value for value in level if isinstance(value, dict | list)]
        if not nested:
            return
        level = [
            inner
            for value in nested
            for inner in (chain(value, value.values()) if isinstance(value, dict) else value)
        ]
    raise _too_deep(source, line)
