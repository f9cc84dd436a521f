"""The objects of a JSON file: one a line, or in an array, or spread over many lines."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from ..errors import FormatError
from .limits import MAX_JSON_DEPTH
from .source import LINE_END, Source, look_ahead, rest_unread

Record = dict[str, Any]

_Item = tuple[int, Any] | FormatError
_BETWEEN = re.compile(r"[\s,\ufeff\x1a]*")
_NEXT_RECORD = re.compile(r'\}\s*\{\s*"')
_DECODER = json.JSONDecoder()


def read_records(source: Source) -> Iterator[tuple[int, Record] | FormatError]:
    """Each object with its line, and an error in the place of each bad one."""
    first = list(look_ahead((line for _, line in source.lines() if line), 2))
    for item in _read_spread(source) if _is_spread(first) else _read_lines(source):
        if isinstance(item, FormatError):
            yield item
            continue
        number, value = item
        record = {"turns": value} if _is_conversation(value) else value
        try:
            _check_record(source, number, record)
            yield number, record
        except FormatError as error:
            yield error


def record_name(source: Source, record: Record, count: int) -> str:
    return given_name(record) or f"{source.name}_{count}"


def given_name(record: Record) -> str:
    names = (record.get(field) for field in ("doc_key", "doc_id", "id", "name"))
    return next((str(name) for name in names if isinstance(name, str | int)), "")


def is_pair(value: Any) -> bool:
    """Of whole numbers. Data frames write 3 as 3.0."""
    is_two = isinstance(value, list) and len(value) == 2
    return is_two and all(type(n) in (int, float) and n % 1 == 0 for n in value)


def _is_spread(first_lines: list[str]) -> bool:
    """Whether a line is something other than one record, by the first two lines."""
    if not first_lines:
        return False
    first, last = first_lines[0], first_lines[-1]
    if first.startswith("["):
        try:
            return not _is_conversation(json.loads(first))
        except (ValueError, RecursionError):
            return True
    is_continued = not first.endswith("}") and last.startswith(('"', ",", "}"))
    return first.startswith("{") and (first.endswith(("{", "[", "},", "],")) or is_continued)


def _is_conversation(value: Any) -> bool:
    """A list of speakers' turns is one document, and not an array of documents."""
    return isinstance(value, list) and bool(value) and all(map(_is_turn, value))


def _is_turn(value: Any) -> bool:
    fields = value.keys() if isinstance(value, dict) else set()
    is_spoken = fields & {"speaker", "role"} and fields & {"text", "content", "utterance"}
    is_annotated = fields & {"sentences", "clusters", "entities"}
    return bool(is_spoken and not is_annotated)


def _read_lines(source: Source) -> Iterator[_Item]:
    for number, line in source.lines():
        try:
            source.check_characters(number, line)
            # Files that lack a final line end share a line once they are joined.
            yield from list(_scan(source, line, number))
        except FormatError as error:
            if _NEXT_RECORD.search(line):
                raise rest_unread(error) from None
            yield error


def _read_spread(source: Source) -> Iterator[_Item]:
    """An array, or indented objects. Nothing marks where to go on after a break in these."""
    try:
        yield from _scan(source, source.text(checked=False), 1)
    except FormatError as error:
        raise rest_unread(error) from None


def _scan(source: Source, text: str, number: int) -> Iterator[_Item]:
    """The values of a text that begins on this line. An array gives its items, or one talk."""
    array: list[_Item] | None = None
    position = counted = 0
    while (gap := _BETWEEN.match(text, position)) and (start := gap.end()) < len(text):
        number += len(LINE_END.findall(text, counted, start))
        counted, position = start, start + 1
        if array is None and text[start] == "[":
            array, opened = [], number
        elif array is not None and text[start] == "]":
            yield from _items_or_conversation(opened, array)
            array = None
        else:
            try:
                value, position = _DECODER.raw_decode(text, start)
            except (ValueError, RecursionError) as error:
                raise _broken_json(source, number, text, start, error) from None
            item: _Item = number, value
            try:
                source.check_characters(number, text[start:position])
            except FormatError as error:
                item = error
            if array is None:
                yield item
            else:
                array.append(item)
    if array is not None:
        raise source.error(number, "the array never closes. Add ']', unless the file is cut short.")


def _items_or_conversation(line: int, items: list[_Item]) -> list[_Item]:
    values = [item[1] for item in items if isinstance(item, tuple)]
    if not _is_conversation(values):
        return items
    errors = [item for item in items if isinstance(item, FormatError)]
    return [errors[0] if errors else (line, values)]


def _broken_json(source: Source, line: int, text: str, start: int, error: Exception) -> FormatError:
    if isinstance(error, RecursionError):
        return _too_deep(source, line)
    cause = str(error).partition(";")[0]
    if isinstance(error, json.JSONDecodeError):
        further = len(LINE_END.findall(text, start, error.pos))
        column = error.pos - max(text.rfind(end, 0, error.pos) for end in "\r\n")
        place = f"line {line + further}, column {column}" if further else f"column {column}"
        cause = f"{error.msg.removesuffix(' at')} at {place}"
    return source.error(line, f"broken JSON ({cause}). Repair or remove the record.")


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
