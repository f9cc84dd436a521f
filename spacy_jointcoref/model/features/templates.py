"""Turns templates such as "j.form & i.form & string_match" into rows of a weight table."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from math import prod
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Ints, gather
from ...english.mentions.table import Mentions
from ...errors import CorefError
from .of_entities import Entities
from .registry import WORD, Feature, Level, feature_named

_LEVELS = ("mention", "pair", "entity")
_MAX_WORDS = 1 << 20
_ROWS_AT_ONCE = 1 << 11

Rows = slice | Ints
ALL = slice(None)
Encoder = Callable[[Rows], csr_array]
"""Gives one row a mention or pair, with a 1 for each template that is on."""


class Atom(NamedTuple):
    """A feature in a template. A mention's feature in a pair's template is of side "j" or "i"."""

    name: str
    side: str
    size: int
    is_optional: bool
    """Whether code 0, which is false, "none" or a rare word, switches the template off."""

    @classmethod
    def of(cls, feature: Feature, side: str) -> "Atom":
        values = feature.values
        if values is None or values == WORD:
            return cls(feature.name, side, _MAX_WORDS if values else 2, True)
        return cls(feature.name, side, len(values), values[0] == "none")

    @property
    def feature(self) -> Feature:
        # By name, so that a pipeline pickles without its features' functions.
        return feature_named(self.name)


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
        atoms.append(Atom.of(feature, side))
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
        self._of_rows: dict[Atom, Ints] = {}

    def of_pairs(self, j: Ints, i: Ints, entities: Entities | None = None) -> "Columns":
        columns = Columns(self.mentions, self.vocabulary)
        columns.length, columns._sides, columns._entities = len(i), {"j": j, "i": i}, entities
        columns._of_mentions = self._of_mentions
        return columns

    def __getitem__(self, atom: Atom) -> Ints:
        if atom not in self._of_rows:
            feature = atom.feature
            if feature.level == "mention":
                if atom.name not in self._of_mentions:
                    self._of_mentions[atom.name] = self._compute(feature, atom, len(self.mentions))
                codes = self._of_mentions[atom.name]
                codes = codes[self._sides[atom.side]] if atom.side else codes
            elif feature.level == "pair":
                codes = self._compute(feature, atom, self.length, *self._sides.values())
            else:
                codes = self._compute(feature, atom, self.length, self._entities)
            self._of_rows[atom] = codes
        return self._of_rows[atom]

    def _compute(self, feature: Feature, atom: Atom, length: int, *arguments: object) -> Ints:
        codes, tokens = np.asarray(feature.compute(self.mentions, *arguments)), self.mentions.tokens
        is_word = feature.values == WORD
        size = len(tokens.strings) if is_word else atom.size
        if not feature.is_built_in and (
            codes.shape != (length,) or (length and not 0 <= codes.min() <= codes.max() < size)
        ):
            raise CorefError(
                f"The feature {feature.name!r} must return {length} whole numbers from 0 to "
                f"{size - 1}, one for each row. Correct the function or its declared values."
            )
        if is_word:
            return tokens.look_up(codes, self.vocabulary.number)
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
        self._sizes = [prod(atom.size for atom in atoms) for atoms in self.atoms]
        # A closed template's key is a weighted sum of codes, so all are worked out at once. These
        # tables have a row for each place in a template. An unused place has a stride of 0.
        self._distinct = list(dict.fromkeys(atom for atoms in self.atoms for atom in atoms))
        shape = (max(map(len, self.atoms), default=0), len(self.atoms))
        self._columns = np.zeros(shape, dtype=np.int64)
        self._strides = np.zeros((*shape, 1), dtype=np.int32)
        self._least = np.zeros((*shape, 1), dtype=np.int32)
        for number, atoms in enumerate(self.atoms):
            for place, atom in enumerate(atoms):
                self._columns[place, number] = self._distinct.index(atom)
                self._least[place, number] = atom.is_optional
                if number not in self.keys:
                    self._strides[place, number] = prod(later.size for later in atoms[place + 1 :])

    @property
    def offsets(self) -> list[int]:
        sizes = self._sizes.copy()
        for number, keys in self.keys.items():
            sizes[number] = len(keys)
        return [0, *accumulate(sizes)]

    def __len__(self) -> int:
        return self.offsets[-1]

    def encoder(self, columns: Columns) -> Encoder:
        """Computes the features now, and keeps their codes, which are smaller than their rows."""
        codes = [columns[atom] for atom in self._distinct]
        return partial(self._encode, codes, self.offsets, columns.length)

    def _encode(self, codes: list[Ints], offsets: list[int], length: int, which: Rows) -> csr_array:
        codes = codes if which is ALL else [column[which] for column in codes]
        length = len(range(length)[which] if isinstance(which, slice) else which)
        # Room for the most that could be on. Memory that is never written costs nothing.
        indices = np.empty(length * len(self.atoms), dtype=np.int32)
        starts = np.zeros(length + 1, dtype=np.int32)
        for first in range(0, length, _ROWS_AT_ONCE):
            last = min(first + _ROWS_AT_ONCE, length)
            table = np.array([column[first:last] for column in codes], dtype=np.int32)
            rows, counts = self._encode_rows(table.reshape(len(codes), last - first), offsets)
            starts[first + 1 : last + 1] = starts[first] + counts.cumsum()
            indices[starts[first] : starts[last]] = rows
        indices.resize(starts[-1], refcheck=False)
        ones = np.ones(len(indices), dtype=np.float32)
        return csr_array((ones, indices, starts), shape=(length, offsets[-1]))

    def _encode_rows(self, table: Ints, offsets: list[int]) -> tuple[Ints, Ints]:
        """The weight rows that are on, row by row, and how many each row has."""
        rows = np.array(offsets[:-1], dtype=np.int32)[:, None].repeat(table.shape[1], axis=1)
        on = np.ones(rows.shape, dtype=bool)
        for columns, strides, least in zip(self._columns, self._strides, self._least, strict=True):
            codes = table[columns]
            on &= codes >= least
            codes *= strides
            rows += codes
        for number, keys in self.keys.items():
            key = self._key(number, table[self._columns[: len(self.atoms[number]), number]])
            found = keys.searchsorted(key)
            on[number] &= gather(keys, found, -1) == key
            rows[number] += found
        return rows.T[on.T], on.sum(axis=0, dtype=np.int32)

    def count_keys(self, columns: Columns, docs: Ints, counts: dict[int, Counter[int]]) -> None:
        """Adds, for each open template, in how many Docs each value occurs."""
        for number in self.keys:
            on = np.all([columns[a] != 0 for a in self.atoms[number] if a.is_optional], axis=0)
            keys = self._key(number, [columns[atom] for atom in self.atoms[number]])
            seen = set(zip(docs[on].tolist(), keys[on].tolist(), strict=True))
            counts.setdefault(number, Counter()).update(key for _, key in seen)

    def _key(self, number: int, codes: Ints | list[Ints]) -> Ints:
        key: Ints = codes[0].astype(np.int64)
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
