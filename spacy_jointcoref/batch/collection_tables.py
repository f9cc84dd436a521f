"""The two tables of `jointcoref entities`. Mentions stay in the journal, which is read twice."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..english.names.across import Bearer, KnownName
from ..files.cells import write_table
from ..files.records import Record
from ..results.collection import bearers_of, goes_by, link

_ENTITIES = ("id", "name", "aliases", "type", "documents", "mentions")
_MENTIONS = ("entity", "document", "start", "end", "text", "confidence", "sentence")


class Collection:
    def __init__(
        self, lines: Path, known: Sequence[KnownName], find: str | None, min_confidence: float
    ) -> None:
        self._lines, self._min_confidence = lines, min_confidence
        self._bearers: list[Bearer] = []
        self.foreign: list[str] = []
        """The documents that are not English."""
        stored = set()
        for number, line in enumerate(self._read()):
            self._bearers += bearers_of(line["entities"], number, line["checksum"])
            self.foreign += [line["document"]] if line.get("is_foreign") else []
            stored.add(line.get("has_singletons"))
        self.lacks_singletons = False in stored and True not in stored
        linked = enumerate(link(self._bearers, known), 1)
        self.entities = {n: pair for n, pair in linked if find is None or goes_by(pair[0], find)}

    def write(self, entities: Path, mentions: Path) -> None:
        tables = (entities, _ENTITIES, self._entities()), (mentions, _MENTIONS, self._mentions())
        for path, header, rows in tables:
            with path.open("w", encoding="utf-8", errors="replace", newline="") as stream:
                write_table(stream, header, rows)

    def _entities(self) -> Iterator[Any]:
        for number, (entity, bearers) in self.entities.items():
            counts = len({b.document for b in bearers}), sum(b.mentions for b in bearers)
            yield number, entity.name, "; ".join(entity.aliases), entity.type, *counts

    def _mentions(self) -> Iterator[Any]:
        numbers = {bearer: n for n, (_, own) in self.entities.items() for bearer in own}
        in_order = map(numbers.get, self._bearers)
        for line in self._read():
            rows = [
                (number, line["document"], *(mention[column] for column in _MENTIONS[2:]))
                for record, number in zip(line["entities"], in_order, strict=False)
                for mention in record["mentions"]
                if number
            ]
            yield from sorted(rows, key=lambda row: row[2:4])

    def _read(self) -> Iterator[Record]:
        with self._lines.open("rb") as stream:
            for line in map(json.loads, stream):
                for record in line["entities"] if self._min_confidence else ():
                    names = [record["name"], *record["aliases"]]
                    record["mentions"] = [
                        mention
                        for mention in record["mentions"]
                        if mention["confidence"] >= self._min_confidence or mention["text"] in names
                    ]
                yield line
