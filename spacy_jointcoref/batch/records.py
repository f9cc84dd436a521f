"""Finds the text in a JSON record or a table's row, and adds the results to it."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

from ..corpus.annotations import are_links
from ..corpus.turns import Turn, join_turns, listed_turns, locate_turns, read_turn
from ..errors import FormatError
from ..files.cells import cell_text, unguard_cell
from ..files.records import Record
from ..files.tables import find_column, list_columns

TEXT = "text"
SOLVER = "coref_solver"
"""The result whose name no user's field has, so that it marks an earlier output."""
TURNS, SKIPPED = "resolved_turns", "coref_skipped"
"""Only some records have these results."""
_RESULTS = ("resolved", "entities", "quotations", TURNS, SKIPPED, SOLVER)
_CHUNKS = re.compile(r'(\[\])?$|\[\s*\{\s*("(start|end)":\s*[\d.]+,\s*){0,2}"resolved":\s*"')
_APOSTROPHES = "own_apostrophes"


def read_text(record: Record, text_field: str | None) -> tuple[str, list[Turn], str | None]:
    """The text, its speakers' turns, and the field that holds that very text, if one does."""
    field = find_column(record, text_field or TEXT)
    text = None if field is None else record[field]
    if text != text:
        # A data frame's NaN is an empty cell.
        text = None
    if isinstance(text, list):
        return *_joined(text, f"{field!r} is a list, and not text. As a conversation, its "), None
    listed = listed_turns(record)
    if isinstance(text, str):
        turns = locate_turns(text, filter(None, map(read_turn, listed or [])))
        if turns is None and not text_field:
            raise FormatError("'text' does not contain the turns. Keep one of the two.")
        return text, turns or [], field
    if listed is not None and not text_field:
        return *_joined(listed), None
    if field is None:
        wanted = f"{text_field!r}" if text_field else "'text', a string, or 'turns', a list"
        raise FormatError(
            f"the record needs {wanted}. Its fields are {list_columns(record)}. Name the one "
            "that holds the text with --text-field."
        )
    if text is not None:
        raise FormatError(f"{field!r} is {json.dumps(text)[:40]}, and not text. Make it a string.")
    return "", [], field


def with_results(
    record: Record, results: Record, text_field: str | None, losses: Counter[str]
) -> Record:
    """The record and the results. A field of the user's that is in the way gets another name."""
    # These would vouch for the new entities.
    links = record.get("links")
    has_verdict = isinstance(record.get("checked"), bool) or (links and are_links(links))
    is_corrected = has_verdict and isinstance(record.get("entities"), list)
    clashes = ["checked", "links"] if is_corrected else []
    record = own_fields(record, text_field)
    # An empty cell may have been null.
    clashes += [
        n for n, new in results.items() if record.get(n, new) != new and (n != TEXT or record[n])
    ]
    moved = make_room(record, clashes)
    losses.update(f"{moved_message(*pair)} (documents)" for pair in moved.items())
    return {moved.get(name, name): value for name, value in record.items()} | results


def own_fields(record: Record, text_field: str | None) -> Record:
    """Without the results of an earlier run. Those had chunks only if it asked for them."""
    if SOLVER not in record:
        return record
    earlier = {*_RESULTS, *["chunks"] * bool(_CHUNKS.match(cell_text(record.get("chunks"))))}
    return {n: value for n, value in record.items() if n not in earlier or n == text_field}


def mark_apostrophes(cells: Record) -> Record:
    """Lists any cells that only look guarded, so that `unguarded` spares them."""
    own = [name for name, c in cells.items() if isinstance(c, str) and unguard_cell(c) != c]
    return cells | {SOLVER: cells[SOLVER] | {_APOSTROPHES: own}} if own else cells


def unguarded(cells: Record) -> Record:
    """Only in an earlier output is an apostrophe known to be a guard, and not the user's."""
    if SOLVER not in cells:
        return cells
    own = cells[SOLVER].partition(f'"{_APOSTROPHES}"')[2]
    named = ((unguard_cell(title), cell) for title, cell in cells.items())
    return {n: c if json.dumps(n, ensure_ascii=False) in own else unguard_cell(c) for n, c in named}


def make_room(names: Collection[str], clashes: Iterable[str]) -> dict[str, str]:
    """A new name for each of the clashes that is among the names."""
    moved = {}
    for name in filter(names.__contains__, clashes):
        moved[name] = f"input_{name}"
        while moved[name] in names:
            moved[name] = f"input_{moved[name]}"
    return moved


def moved_message(old: str, new: str) -> str:
    return f"the input's '{old}' by that name, but as '{new}'"


def _joined(listed: list[Any], preface: str = "") -> tuple[str, list[Turn]]:
    turns = list(map(read_turn, listed))
    if None in turns:
        shape = '{"speaker": "Ann", "text": "…"}'
        raise FormatError(f"{preface}turn {turns.index(None) + 1} should look like {shape}.")
    return join_turns([turn for turn in turns if turn])
