"""Applies a user's table of names to the cast that was found.

Most of a corrected cast.csv only repeats what was found. Told all that, the resolver would change
characters whom nobody touched. So rows are renamed and merged here, and it hears only the news.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ..english.names.keys import spelling_key
from ..english.rules.known_names import KnownNames
from .characters import Character

KnownName = Mapping[str, Any]

FOUND_AS = "found_as"
"""The column of cast.csv that repeats each name, so that a row is known after it is renamed."""


def read_corrections(rows: Sequence[tuple[KnownName, Mapping[str, Any]]]) -> list[KnownName]:
    """From entries with the user's own cells. Rows of one name are merged."""
    taken = {key for entry, _ in rows for key in _keys_of(entry)}
    merged: dict[str, dict[str, Any]] = {}
    for entry, cells in rows:
        row = merged.setdefault(spelling_key(entry["name"]), {"aliases": [], "columns": {}})
        row |= {field: value for field, value in entry.items() if field not in row}
        row["columns"] |= {t: cell for t, cell in cells.items() if not row["columns"].get(t)}
        row["aliases"] += [alias for alias in entry["aliases"] if alias not in row["aliases"]]
        if (former := cells.get(FOUND_AS)) and spelling_key(former) not in taken:
            taken.add(spelling_key(former))
            row["aliases"].append(former)
    # This refuses a spelling that stands in two rows, before the long run and not after it.
    KnownNames([_for_resolver(row) for row in merged.values()])
    return list(merged.values())


def news_in(table: Sequence[KnownName], cast: list[Character], text: str) -> list[KnownName]:
    """The entries that can change which mentions are whose, for the resolver's `known_names`."""
    listed = {key for entry in table for key in _keys_of(entry)}
    by_name = {spelling_key(character.name): character for character in cast}

    def is_news(entry: KnownName) -> bool:
        keys = _keys_of(entry)
        own = [by_name[key] for key in keys if key in by_name]
        found = {spelling_key(name) for one in own for name in (one.name, *one.aliases)}
        written = [name for name in _spellings(entry) if _is_written(name, text)]
        gains = any(spelling_key(name) not in found for name in written)
        loses = not listed.isdisjoint(found - keys)
        genders = {None, *(character.gender for character in own)}
        states = entry.get("gender") not in genders or "type" in entry or "number" in entry
        return bool(written) and (gains or loses or states)

    return [_for_resolver(entry) for entry in table if is_news(entry)]


def correct_cast(found: list[Character], table: Sequence[KnownName]) -> list[Character]:
    """A character for each entry, even one that matches nothing, and the others as they were."""
    rows = {_as_character(entry): entry for entry in table}
    row_of = {key: row for row, entry in rows.items() for key in _keys_of(entry)}
    matched = {row_of.get(spelling_key(character.name)) for character in found}
    others = []
    for character in found:
        claims = (row_of.get(spelling_key(alias)) for alias in character.aliases)
        row = row_of.get(spelling_key(character.name))
        row = row or next((claim for claim in claims if claim and claim not in matched), None)
        if row is None:
            character.aliases = [a for a in character.aliases if spelling_key(a) not in row_of]
            others.append(character)
            continue
        row.entities += character.entities
        row.gender = character.gender if row.gender == "unknown" else row.gender
        # An alias that the user took out of cast.csv stays out.
        names = [character.name, *([] if FOUND_AS in row.columns else character.aliases)]
        row.aliases += [name for name in names if spelling_key(name) not in row_of]
    return [*rows, *others]


def _keys_of(entry: KnownName) -> set[str]:
    return set(map(spelling_key, _spellings(entry)))


def _spellings(entry: KnownName) -> list[str]:
    return [entry["name"], *entry.get("aliases", ())]


def _as_character(entry: KnownName) -> Character:
    name, *aliases = _spellings(entry)
    gender = entry.get("gender", "unknown")
    return Character(name, aliases, gender, columns=entry.get("columns", {}))


def _for_resolver(entry: KnownName) -> KnownName:
    return {field: value for field, value in entry.items() if field != "columns"}


def _is_written(name: str, text: str) -> bool:
    pattern = re.sub("['’]", "['’]", r"\s+".join(map(re.escape, name.split())))
    return bool(re.search(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE if " " in name else 0))
