"""Turns templates such as "j.form & i.form & string_match" into rows of a weight table."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import prod
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Ints, gather
from ...english.mentions.table import Mentions
from ...errors import CorefError
from .of_entities import Entities
from .registry import WORD, Feature, Level, feature_named

_LEVELS = ("mention", "pair", "entity")
_MAX_WORDS = 1 << 20
_ROWS_AT_ONCE = 1 << 13

Rows = slice | Ints
ALL = slice(None)
Encoder = Callable[[Rows], csr_array]
"""Gives one row a mention or pair, with a 1 for each template that is on."""


@dataclass(frozen=True)
class Atom:
    """A feature in a template. A mention's feature in a pair's template is of side "j" or "i"."""

    name: str
    side: str

    @property
    def feature(self) -> Feature:
        # By name, so that a pipeline pickles without its features' functions.
        return feature_named(self.name)

    @property
    def size(self) -> int:
        values = self.feature.values
        return 2 if values is None else _MAX_WORDS if values == WORD else len(values)

    @property
    def is_optional(self) -> bool:
        """Whether code 0, which is false, "none" or a rare word, switches the template off."""
        values = self.feature.values
        return values is None or values == WORD or values[0] == "none"


def parse_template(template: str, level: Level) -> tuple[Atom, ...]:
    atoms = []
    for part in template.split("&"):
        side, _, name = part.strip().rpartition(".")
        feature = feature_named(name)
        sides = ("j", "i") if feature.level == "mention" and level != "mention" else ("",)
        if side not in sides or _LEVELS.index(feature.level) > _LEVELS.index(level):
            raise CorefError(
                f"{part.strip()!r} cannot stand in the {level} template {template!r}. Write a "
                "mention's feature as j.NAME or i.NAME in a pair's template, and as NAME in a "
                "mention's. A pair's feature belongs in a pair's template, as NAME."
            )
        atoms.append(Atom(name, side))
    return tuple(atoms)


class Vocabulary:
    """The words that have weights, numbered from 1."""

    def __init__(self, words: Iterable[str] = (), *, growing: bool = False) -> None:
        self.numbers = {word: number for number, word in enumerate(("", *words))}
        self.growing = growing

    def number(self, word: str) -> int:
        if self.growing and len(self.numbers) < _MAX_WORDS:
            return self.numbers.setdefault(word, len(self.numbers))
        return self.numbers.get(word, 0)


class Columns:
    """The codes of atoms over some mentions, pairs or entities, each computed once."""

    def __init__(self, mentions: Mentions, vocabulary: Vocabulary) -> None:
        self.mentions, self.vocabulary = mentions, vocabulary
        self.length = len(mentions)
        self._sides: dict[str, Ints] = {}
        self._entities: Entities | None = None
        self._of_mentions: dict[str, Ints] = {}
        self._of_rows: dict[tuple[str, str], Ints] = {}

    def of_pairs(self, j: Ints, i: Ints, entities: Entities | None = None) -> "Columns":
        columns = Columns(self.mentions, self.vocabulary)
        columns.length, columns._sides, columns._entities = len(i), {"j": j, "i": i}, entities
        columns._of_mentions = self._of_mentions
        return columns

    def __getitem__(self, atom: Atom) -> Ints:
        name, level = atom.feature.name, atom.feature.level
        if (name, atom.side) not in self._of_rows:
            if level == "mention":
                if name not in self._of_mentions:
                    self._of_mentions[name] = self._compute(atom, len(self.mentions))
                codes = self._of_mentions[name]
                codes = codes[self._sides[atom.side]] if atom.side else codes
            elif level == "pair":
                codes = self._compute(atom, self.length, self._sides["j"], self._sides["i"])
            else:
                codes = self._compute(atom, self.length, self._entities)
            self._of_rows[name, atom.side] = codes
        return self._of_rows[name, atom.side]

    def _compute(self, atom: Atom, length: int, *arguments: object) -> Ints:
        codes = np.asarray(atom.feature.compute(self.mentions, *arguments))
        is_word = atom.feature.values == WORD
        size = len(self.mentions.tokens.strings) if is_word else atom.size
        if codes.shape != (length,) or (length and not 0 <= codes.min() <= codes.max() < size):
            raise CorefError(
                f"The feature {atom.feature.name!r} must return {length} whole numbers from 0 to "
                f"{size - 1}, one for each row. Correct the function or its declared values."
            )
        if is_word:
            return self.mentions.tokens.look_up(codes, self.vocabulary.number)
        return codes.astype(np.uint8 if size <= 256 else np.int32)


class Templates:
    """A list of templates, and the weight row of each of their values.

    A closed template has a row for every value. One with a word in it has rows for its `keys`,
    the values that training saw often enough.
    """

    def __init__(self, templates: Sequence[str], level: Level) -> None:
        self.names = tuple(templates)
        self.atoms = [parse_template(template, level) for template in templates]
        self.keys: dict[int, Ints] = {
            number: np.empty(0, dtype=np.int64)
            for number, atoms in enumerate(self.atoms)
            if any(atom.feature.values == WORD for atom in atoms)
        }

    @property
    def offsets(self) -> list[int]:
        sizes = (
            len(self.keys[number]) if number in self.keys else prod(atom.size for atom in atoms)
            for number, atoms in enumerate(self.atoms)
        )
        return np.cumsum([0, *sizes]).tolist()

    def __len__(self) -> int:
        return self.offsets[-1]

    def encoder(self, columns: Columns) -> Encoder:
        """Computes the features now, and keeps their codes, which are smaller than their rows."""
        codes = [[columns[atom] for atom in atoms] for atoms in self.atoms]
        return partial(self._encode, codes, self.offsets, columns.length)

    def _encode(
        self, codes: list[list[Ints]], offsets: list[int], length: int, which: Rows
    ) -> csr_array:
        codes = [[column[which] for column in own] for own in codes]
        length = len(range(length)[which] if isinstance(which, slice) else which)
        # Room for the most that could be on. Memory that is never written costs nothing.
        indices = np.empty(length * len(self.atoms), dtype=np.int32)
        starts = np.zeros(length + 1, dtype=np.int32)
        for first in range(0, length, _ROWS_AT_ONCE):
            last = min(first + _ROWS_AT_ONCE, length)
            rows, counts = self._encode_rows(codes, offsets, first, last)
            starts[first + 1 : last + 1] = starts[first] + np.cumsum(counts)
            indices[starts[first] : starts[last]] = rows
        indices.resize(starts[-1], refcheck=False)
        ones = np.ones(len(indices), dtype=np.float32)
        return csr_array((ones, indices, starts), shape=(length, offsets[-1]))

    def _encode_rows(
        self, codes: list[list[Ints]], offsets: list[int], first: int, last: int
    ) -> tuple[Ints, Ints]:
        """The weight rows that are on, row by row, and how many each row has."""
        rows = np.empty((len(self.atoms), last - first), dtype=np.int32)
        on = np.ones(rows.shape, dtype=bool)
        for number, atoms in enumerate(self.atoms):
            own = [column[first:last] for column in codes[number]]
            key = self._key(number, own)
            if number in self.keys:
                found = np.searchsorted(self.keys[number], key)
                on[number] = gather(self.keys[number], found, -1) == key
                key = found
            np.add(key, offsets[number], out=rows[number], casting="unsafe")
            for atom, column in zip(atoms, own, strict=True):
                if atom.is_optional:
                    on[number] &= column != 0
        return rows.T[on.T], on.sum(axis=0, dtype=np.int32)

    def count_keys(self, columns: Columns, docs: Ints, counts: dict[int, Counter[int]]) -> None:
        """Adds, for each open template, in how many Docs each value occurs."""
        for number in self.keys:
            on = np.all([columns[a] != 0 for a in self.atoms[number] if a.is_optional], axis=0)
            keys = self._key(number, [columns[atom] for atom in self.atoms[number]])
            seen = set(zip(docs[on].tolist(), keys[on].tolist(), strict=True))
            counts.setdefault(number, Counter()).update(key for _, key in seen)

    def _key(self, number: int, codes: list[Ints]) -> Ints:
        key: Ints = codes[0].astype(np.int64 if number in self.keys else np.int32)
        for atom, column in zip(self.atoms[number][1:], codes[1:], strict=True):
            key *= atom.size
            key += column
        return key

    def codes(self, row: int) -> list[tuple[Atom, int]]:
        """The atoms of a weight row's template, each with its code."""
        offsets = self.offsets
        number = int(np.searchsorted(offsets, row, side="right")) - 1
        key = row - offsets[number]
        key = int(self.keys[number][key]) if number in self.keys else key
        return list(zip(self.atoms[number], _digits(key, self.atoms[number]), strict=True))

    def word_numbers(self) -> Iterator[int]:
        for number, keys in self.keys.items():
            for atom, digits in zip(
                self.atoms[number], _digits(keys, self.atoms[number]), strict=True
            ):
                if atom.feature.values == WORD:
                    yield from digits.tolist()

    def renumber_words(self, new_numbers: Ints) -> None:
        for number, keys in self.keys.items():
            atoms, renumbered = self.atoms[number], np.zeros_like(keys)
            for atom, digits in zip(atoms, _digits(keys, atoms), strict=True):
                is_word = atom.feature.values == WORD
                renumbered = renumbered * atom.size + (new_numbers[digits] if is_word else digits)
            self.keys[number] = np.sort(renumbered)


def _digits(key: Any, atoms: Sequence[Atom]) -> list[Any]:
    digits = []
    for atom in reversed(atoms):
        key, digit = divmod(key, atom.size)
        digits.append(digit)
    return digits[::-1]
