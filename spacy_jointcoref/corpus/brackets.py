"""The bracket notation for mentions that CoNLL-2012 and CorefUD share."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..files.limits import MAX_OPEN_MENTIONS
from ..files.source import Source
from .annotated_text import Range

_BRACKET = re.compile(r"\(([^()|]+)(\))?|([^()|]+)\)|\|")

Bracket = tuple[str, bool, bool]
"""A label, whether a mention opens here, and whether it closes."""


def parse_brackets(cell: str) -> list[Bracket] | None:
    """The brackets of one word, or None if the cell is something else."""
    brackets, position = [], 0
    while position < len(cell):
        found = _BRACKET.match(cell, position)
        if not found:
            return None
        opened, also_closed, closed = found.groups()
        if opened or closed:
            brackets.append((opened or closed, bool(opened), bool(closed or also_closed)))
        position = found.end()
    return brackets


class Opening(NamedTuple):
    start: int
    line: int
    kind: str = ""
    head: int | None = None
    """The declared head, as a place among the document's words and empty nodes."""


class OpenMentions:
    """Pairs each closing bracket with the latest opening bracket of its entity."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._stacks: dict[str, list[Opening]] = defaultdict(list)
        self._depth = 0

    def open(self, entity: str, opening: Opening) -> None:
        self._depth += 1
        if self._depth > MAX_OPEN_MENTIONS:
            raise self._source.error(
                opening.line,
                f"more than {MAX_OPEN_MENTIONS:,} mentions are open at once, which is the limit. "
                "Add the missing closing brackets.",
            )
        self._stacks[entity].append(opening)

    def close(self, entity: str, line: int) -> Opening:
        if not self._stacks[entity]:
            raise self._source.error(
                line,
                f"a mention of entity {entity} closes here but never opened. "
                f"Add '({entity}' to its first word, or remove this bracket.",
            )
        self._depth -= 1
        return self._stacks[entity].pop()

    def check_all_closed(self) -> None:
        unclosed = [(stack[0].line, entity) for entity, stack in self._stacks.items() if stack]
        if unclosed:
            line, entity = min(unclosed)
            raise self._source.error(
                line,
                f"a mention of entity {entity} opens here but never closes. "
                f"Add '{entity})' to its last word, or remove this bracket.",
            )


def writable_clusters(
    clusters: Sequence[Sequence[Range]], losses: Counter[str]
) -> list[list[Range]]:
    kept = [without_crossing(cluster) for cluster in clusters]
    if dropped := sum(len(set(cluster)) for cluster in clusters) - sum(map(len, kept)):
        losses["mentions that partly overlap another of their entity"] += dropped
    return kept


def without_crossing(cluster: Sequence[Range]) -> list[Range]:
    """Drops each mention that overlaps an earlier one of its entity without nesting in it.

    Brackets cannot say which of the two ends first, so it would read back as other mentions.
    """
    kept: list[Range] = []
    open_ends: list[int] = []
    for start, end in sorted(set(cluster), key=lambda mention: (mention[0], -mention[1])):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if not open_ends or end <= open_ends[-1]:
            kept.append((start, end))
            open_ends.append(end)
    return kept


def format_brackets(
    clusters: Sequence[Sequence[Range]],
    opening: Callable[[int, Range], str],
    closing: Callable[[int], str],
) -> dict[int, list[str]]:
    """The brackets of each word that has any, outer mentions round inner ones.

    The two functions make a bracket's label from the index of its cluster.
    """
    mentions = sorted((a, -b, index) for index, cluster in enumerate(clusters) for a, b in cluster)
    opens: dict[int, list[str]] = defaultdict(list)
    closes: dict[int, list[str]] = defaultdict(list)
    for start, negated_end, index in mentions:
        label = opening(index, (start, -negated_end))
        if -negated_end == start + 1:
            opens[start].append(f"({label})")
        else:
            opens[start].append(f"({label}")
            closes[-negated_end - 1].insert(0, f"{closing(index)})")
    cells = {}
    for word in {*opens, *closes}:
        # CorefUD's order: what closes comes last, unless a longer mention opens on this word.
        only_single = all(bracket.endswith(")") for bracket in opens[word])
        cells[word] = opens[word] + closes[word] if only_single else closes[word] + opens[word]
    return cells
