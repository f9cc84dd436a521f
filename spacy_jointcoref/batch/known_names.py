"""Reads a file of known names: JSON, JSON Lines, or a table as a spreadsheet saves it."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..english.words.defining_words import LEGAL_FORMS
from ..english.words.personal_names import SUFFIXES
from ..errors import FormatError, counted
from ..files.cells import unguard_cell
from ..files.finding import suffix_of
from ..files.records import read_records
from ..files.source import Source
from ..files.tables import MissingColumn, Row, find_column, read_table

_SPELLINGS: dict[str, dict[str, tuple[str, ...]]] = {
    "gender": {
        "masculine": ("m", "male", "man", "masc", "he", "he/him"),
        "feminine": ("f", "female", "woman", "fem", "she", "she/her"),
        "neuter": ("n", "neut", "it"),
    },
    "number": {"singular": ("s", "sg", "sing"), "plural": ("p", "pl", "plur")},
    "type": {
        "person": ("per", "people", "character"),
        "organization": ("org", "organisation", "company"),
        "place": ("loc", "location", "gpe"),
        "time": ("date",),
        "thing": ("object", "product"),
    },
}
_FIELDS = ("name", "aliases", *_SPELLINGS)
_COUNTS = ("id", "documents", "mentions", "quotations")
"""The columns of cast.csv and entities.csv that say nothing about a name."""
_NAME_ENDINGS = {*LEGAL_FORMS, *SUFFIXES, "esq", "md", "phd", "dc"}
_BLANK = ("", "-", "?", "unknown", "n/a", "na", "#n/a", "null", "none")


def read_known_names(source: Source) -> list[dict[str, Any]]:
    """The `known_names` setting of the resolver."""
    rows = read_name_rows(source)
    if others := {title for _, cells in rows for title in cells} - {*_FIELDS, "found_as"}:
        source.notify(f"{source.label}: ignored the columns {', '.join(sorted(others))}.")
    entries = [entry for entry, _ in rows]
    is_of_collection = re.match(r".*\bdocuments\b", source.text())
    return _without_namesakes(entries, source) if is_of_collection else entries


def _without_namesakes(entries: list[dict[str, Any]], source: Source) -> list[dict[str, Any]]:
    """In entities.csv, rows of one full name are one entity, and several may go by "Lee"."""
    from ..english.names.keys import spelling_key

    merged: dict[object, dict[str, Any]] = {}
    for place, entry in enumerate(entries):
        key = (spelling_key(entry["name"]), entry.get("type")) if " " in entry["name"] else place
        merged.setdefault(key, entry | {"aliases": []})["aliases"] += entry["aliases"]
    spellings = [{spelling_key(n): n for n in (*e["aliases"], e["name"])} for e in merged.values()]
    rows = Counter(key for own in spellings for key in own)
    if shared := sorted({name for own in spellings for key, name in own.items() if rows[key] > 1}):
        source.notify(
            f"{source.label}: the model decides on {counted(len(shared), 'name')} that several "
            f"rows have, such as {', '.join(shared[:5])}."
        )
    return [
        entry | {"aliases": [name for name in entry["aliases"] if rows[spelling_key(name)] == 1]}
        for entry in merged.values()
        if rows[spelling_key(entry["name"])] == 1
    ]


def read_name_rows(source: Source) -> list[tuple[dict[str, Any], dict[str, Any]]]:
    """Each entry, with its cells in the columns that are the user's own."""
    is_json = source.text().lstrip().startswith(("[", "{")) or ".json" in suffix_of(source.path)
    rows = list(_json_rows(source) if is_json else _table_rows(source))
    if rows and _is_total(rows[-1]):
        source.notify(f"{rows.pop().where}: ignored the row of totals.")
    if not rows:
        raise source.error(None, "this file lists no names. Add one, or leave out --known-names.")
    # A column called "type" may be the user's own, with roles such as "villain".
    types = (str(row.cells.get("type")).strip() for row in rows)
    if odd := sorted({t for t in types if not _spelled("type", t) and t.lower() not in _BLANK}):
        source.notify(
            f"{source.label}: ignored the types {', '.join(odd[:10])}. The types are "
            f"{', '.join(_SPELLINGS['type'])}."
        )
    return [(_checked(row), _own_cells(row)) for row in rows]


def _own_cells(row: Row) -> dict[str, Any]:
    ours = ("name", "aliases", "gender", *_COUNTS)
    return {title: cell for title, cell in row.cells.items() if title.lower() not in ours}


def _json_rows(source: Source) -> Iterator[Row]:
    for item in read_records(source):
        if isinstance(item, FormatError):
            raise item
        yield Row(f"{source.label}, line {item[0]}", item[1])


def _table_rows(source: Source) -> Iterator[Row]:
    try:
        for row in read_table(source, "name", typed_by_hand=True):
            if isinstance(row, FormatError):
                raise row
            if any(map(str.strip, row.cells.values())):
                yield Row(row.where, _entry(row))
    except MissingColumn as error:
        raise FormatError(f"{error} Begin with the header 'name,aliases,gender'.") from None


def _entry(row: Row) -> dict[str, Any]:
    entry: dict[str, Any] = {"aliases": []}
    is_written_here = find_column(row.cells, "mentions") is not None
    for heading, guarded in row.cells.items():
        title, cell = heading.lower(), unguard_cell(guarded.strip())
        if re.fullmatch(r"alias(es)?[ _]?[0-9]*", title):
            is_list = title == "aliases" and not is_written_here
            entry["aliases"] += _split_aliases(cell, at_commas=is_list)
        elif cell and re.fullmatch(r"column_[0-9]+", title):
            raise FormatError(
                f"{row.where}: a cell has no heading. Put ';' between aliases, and quote a cell "
                "that has it."
            )
        elif title and not title.startswith("column_"):
            entry[title if title in (*_FIELDS, *_COUNTS) else heading] = cell
    return entry


def _is_total(row: Row) -> bool:
    """A spreadsheet's sums under the counts of a cast."""
    filled = {title for title, cell in row.cells.items() if cell}
    is_sums = "mentions" in filled and filled <= {"name", *_COUNTS}
    return is_sums and str(row.cells.get("name")).lower() in ("", "total", "grand total", "sum")


def _split_aliases(cell: str, *, at_commas: bool = True) -> list[str]:
    aliases = re.split(r"[;|\r\n]", cell)
    if at_commas and len(aliases) == 1:
        aliases = []
        for piece in cell.split(","):
            if aliases and _continues_name(piece.strip()):
                aliases[-1] += f",{piece}"
            else:
                aliases.append(piece)
    return [alias.strip() for alias in aliases if alias.strip().lower() not in _BLANK]


def _continues_name(piece: str) -> bool:
    """As the ends of "Acme, Inc.", "Lee, A. B." and "Hale, Cole & Ray" do."""
    words = piece.lower().split()
    is_ending = all(w.replace(".", "") in _NAME_ENDINGS or w.endswith(".") for w in words)
    return bool(words) and (is_ending or "&" in words)


def _spelled(field: str, given: str) -> str | None:
    spellings = _SPELLINGS[field].items()
    return next((value for value, others in spellings if given.lower() in (value, *others)), None)


def _checked(row: Row) -> dict[str, Any]:
    name, aliases = row.cells.get("name"), row.cells.get("aliases") or []
    if not isinstance(name, str) or not any(map(str.isalnum, name)):
        raise FormatError(f"{row.where}: this entry has no name. Give it a 'name', or remove it.")
    if re.search(r"[\r\n]", name.strip()):
        raise FormatError(
            f"{row.where}: a name runs over several lines. Check the quotation marks."
        )
    if isinstance(aliases, str):
        aliases = _split_aliases(aliases)
    if not isinstance(aliases, list) or not all(isinstance(alias, str) for alias in aliases):
        raise FormatError(f"{row.where}: 'aliases' should be a list of names.")
    checked = {"name": " ".join(name.split()), "aliases": [" ".join(a.split()) for a in aliases]}
    for field, spellings in _SPELLINGS.items():
        given = str(row.cells.get(field)).strip().lower()
        if value := _spelled(field, given):
            checked[field] = value
        elif given not in _BLANK and field != "type":
            cure = f"Use {', '.join(spellings)}, or leave it empty."
            raise FormatError(f"{row.where}: {given[:40]!r} is no {field}. {cure}")
    return checked
