"""Reads a file of known names: JSON, JSON Lines, or a table as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

from ..corpus.jsonl import read_records
from ..corpus.source import Source
from ..errors import FormatError

_FIELDS = ("name", "aliases", "gender", "number")
_SPELLINGS: dict[str, dict[str, tuple[str, ...]]] = {
    "gender": {
        "masculine": ("m", "male", "man", "masc", "he", "he/him"),
        "feminine": ("f", "female", "woman", "fem", "she", "she/her"),
        "neuter": ("n", "neut", "it"),
    },
    "number": {"singular": ("s", "sg", "sing"), "plural": ("p", "pl", "plur")},
}
_BLANK = ("", "-", "?", "unknown", "n/a", "na", "#n/a", "null", "none")

_Entries = Iterator[tuple[int, dict[str, Any]]]
_Rows = Iterator[tuple[int, list[str]]]


def read_known_names(source: Source) -> list[dict[str, Any]]:
    """The `known_names` setting of the resolver."""
    text = source.text()
    is_json = text.lstrip().startswith(("[", "{")) or ".json" in source.path.suffix.lower()
    entries = _json_entries(source) if is_json else _table_entries(source, text)
    names = [_checked(source, line, entry) for line, entry in entries]
    if not names:
        raise source.error(None, "this file lists no names. Add one, or leave out --known-names.")
    return names


def _json_entries(source: Source) -> _Entries:
    others: set[str] = set()
    for item in read_records(source):
        if isinstance(item, FormatError):
            raise item
        line, record = item
        others |= record.keys() - set(_FIELDS)
        yield line, record
    if others:
        source.notify(f"{source.path}: ignored the fields {', '.join(sorted(others))}.")


def _table_entries(source: Source, text: str) -> _Entries:
    header_line, header, rows = _find_table(source, text)
    if others := [title for title in header if title and title not in _FIELDS]:
        source.notify(f"{source.path}: ignored the columns {', '.join(others)}.")
    for line, row in rows:
        if line <= header_line or not any(row) or list(map(_column_name, row)) == header:
            continue
        if any(row[len(header) :]) or any(c and not t for t, c in zip(header, row, strict=False)):
            cause = "a cell has no heading. Put ';' between aliases, and quote a cell that has it."
            raise source.error(line, cause)
        entry: dict[str, Any] = {"aliases": []}
        for title, cell in zip(header, row, strict=False):
            if title == "aliases":
                entry[title] += _split_aliases(cell)
            elif title in _FIELDS:
                entry[title] = cell
        yield line, entry


def _find_table(source: Source, text: str) -> tuple[int, list[str], _Rows]:
    """The header's line, its columns and all rows, under the delimiter that finds most columns."""
    headers = []
    for delimiter in ",;\t|":
        for line, row in _rows(source, text, delimiter, strict=False):
            if "name" in (header := list(map(_column_name, row))):
                headers.append((line, header, delimiter))
                break
    if not headers:
        raise source.error(None, "no row is a header. Begin with 'name,aliases,gender,number'.")
    line, header, delimiter = max(headers, key=lambda found: len({*found[1]} & {*_FIELDS}))
    # Strictly, or one stray quotation mark would swallow the rows after it.
    return line, header, _rows(source, text, delimiter, strict=True)


def _rows(source: Source, text: str, delimiter: str, *, strict: bool) -> _Rows:
    stream = io.StringIO(text, newline=None)
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        for row in reader:
            yield reader.line_num, [cell.strip() for cell in row]
    except csv.Error as error:
        raise source.error(reader.line_num, f"{error}. Check the quotation marks.") from None


def _column_name(cell: str) -> str:
    title = cell.lower()
    return "aliases" if re.fullmatch(r"alias(es)?[ _]?[0-9]*", title) else title


def _split_aliases(cell: str) -> list[str]:
    aliases = re.split(r"[;|\n]" if re.search(r"[;|\n]", cell) else ",", cell)
    return [alias.strip() for alias in aliases if alias.strip().lower() not in _BLANK]


def _checked(source: Source, line: int, entry: dict[str, Any]) -> dict[str, Any]:
    name, aliases = entry.get("name"), entry.get("aliases") or []
    if not isinstance(name, str) or not any(map(str.isalnum, name)):
        raise source.error(line, "this entry has no name. Give it a 'name', or remove it.")
    if "\n" in name.strip():
        raise source.error(line, "a name runs over several lines. Check the quotation marks.")
    if isinstance(aliases, str):
        aliases = _split_aliases(aliases)
    if not isinstance(aliases, list) or not all(isinstance(alias, str) for alias in aliases):
        raise source.error(line, "'aliases' should be a list of names.")
    checked = {"name": " ".join(name.split()), "aliases": [" ".join(a.split()) for a in aliases]}
    for field, spellings in _SPELLINGS.items():
        given = str(entry.get(field)).strip().lower()
        value = next((v for v, others in spellings.items() if given in (v, *others)), None)
        if value:
            checked[field] = value
        elif given not in _BLANK:
            cause = f"{given[:40]!r} is no {field}. Use {', '.join(spellings)}, or leave it empty."
            raise source.error(line, cause)
    return checked
