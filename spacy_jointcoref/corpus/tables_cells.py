"""Keeps text from running as a formula when a spreadsheet opens a CSV or TSV file."""

import re

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_HARMLESS = re.compile(r"[+-]?[0-9.,]*(?:[0-9][eE][+-]?[0-9]+|%)?")


def guard_cell(cell: str) -> str:
    """Puts an apostrophe before what could run as a formula. A signed number stays a number."""
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def unguard_cell(cell: str) -> str:
    """The inverse of `guard_cell`."""
    return cell[1:] if cell.startswith("'") and guard_cell(cell[1:]) == cell else cell
