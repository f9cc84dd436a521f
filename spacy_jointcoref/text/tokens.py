"""The tokens of a batch of Docs as one table of columns."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..arrays import Bools, Ints, follow, is_run_start
from ..english.words.labels import DEP, ENTITY, TAG
from .layout import Layout, read_layout
from .line_ends import with_line_feeds

_ATTRIBUTES = "ORTH LEMMA TAG DEP HEAD ENT_TYPE ENT_IOB SENT_START IDX LENGTH SPACY".split()
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
_EMPHASIS = "_*"
_ENTITY_BEGINS = 3


class Tokens:
    """One row a token, over all the Docs in order.

    White space and emphasis marks have no row, so that wrapping and italics change no distance
    and no context. `position` leads back to the Doc. Words are numbers into `strings`, in lower
    case and with straight quotes, and mean nothing outside this batch. Word 0 is "".
    """

    def __init__(self, docs: Sequence[Doc]) -> None:
        self.docs = docs
        table = np.concatenate([doc.to_array(_ATTRIBUTES) for doc in docs])  # type: ignore[arg-type]
        orth, lemma, tag, dep, head, ent_type, ent_iob, sent_start, idx, length, space = table.T
        self._offsets = np.cumsum([0, *map(len, docs)])
        owner = np.repeat(np.arange(len(docs)), np.diff(self._offsets))
        spellings, orth, lemma = self._read_strings(orth, lemma, owner)
        self.texts = list(map(with_line_feeds, _texts(spellings, orth, space, self._offsets)))
        self.layouts: list[Layout] = [read_layout(text) for text in self.texts]

        plain = [spelling.strip().strip(_EMPHASIS) for spelling in spellings]
        self.word_ids = {"": 0}
        words = np.array([self.word_id(p.lower().translate(_PLAIN_QUOTES)) for p in plain], int)
        self.strings = list(self.word_ids)
        self._word_set = set(self.strings)
        kept = words[orth] != 0
        self._kept = rows = np.flatnonzero(kept)
        orth = orth[rows]

        self.doc: Ints = owner[rows]
        self.doc_starts: Ints = np.searchsorted(rows, self._offsets)
        self.position: Ints = rows - self._offsets[self.doc]
        self.start_char: Ints = idx[rows].astype(np.int64)
        self.end_char: Ints = self.start_char + length[rows].astype(np.int64)
        self.word: Ints = words[orth]
        self.lemma: Ints = np.where(words[lemma[rows]] == 0, self.word, words[lemma[rows]])
        self.capitalised: Bools = np.array([p[:1].isupper() for p in plain], bool)[orth]
        self.upper: Bools = np.array([len(p) > 1 and p.isupper() for p in plain], bool)[orth]
        self.tag: Ints = TAG.encode(tag[rows])
        self.dep: Ints = DEP.encode(dep[rows])
        self.ent_type: Ints = ENTITY.encode(ent_type[rows])
        self.ent_begins: Bools = ent_iob[rows] == _ENTITY_BEGINS
        self.block, self.opaque = self._place_layouts()
        """Blocks are paragraphs, headings, list items, cells and turns. Opaque is code or a URL."""
        parsed_sentence = np.cumsum(sent_start == 1)[rows]
        self.sentence: Ints = (
            np.cumsum(is_run_start(parsed_sentence) | is_run_start(self.block)) - 1
        )
        self.head: Ints = self._heads(head.astype(np.int64) + np.arange(len(head)), kept)
        """The row of each token's syntactic head, in its own block. A root is its own head."""
        self._has_head = self.head != np.arange(len(self))

    def __len__(self) -> int:
        return len(self.word)

    def word_id(self, word: str) -> int:
        return self.word_ids.setdefault(word, len(self.word_ids))

    def among(self, words: Ints, wanted: Collection[str]) -> Bools:
        """Which of these word numbers stand for one of the wanted lower-case words."""
        table = np.zeros(len(self.strings), dtype=bool)
        # An intersection of sets runs through the smaller one.
        for word in self._word_set.intersection(wanted):
            table[self.word_ids[word]] = True
        return table[words]

    def look_up(self, words: Ints, lookup: Callable[[str], Any], dtype: Any = np.int64) -> Ints:
        """Applies a function once to each distinct word."""
        places = np.zeros(len(self.strings), dtype=np.int64)
        places[words] = 1
        (distinct,) = places.nonzero()
        places[distinct] = np.arange(len(distinct))
        return np.array([lookup(self.strings[w]) for w in distinct.tolist()], dtype)[places[words]]

    def rows(self, doc: int, positions: Ints) -> Ints:
        """The first row at or after each of one Doc's token positions."""
        return np.searchsorted(self._kept, positions + self._offsets[doc])

    def rows_touched(self, doc: int, characters: Sequence[Sequence[int]]) -> Ints:
        """For each range of one Doc's characters, the start row and the end row."""
        first, last = self.doc_starts[doc : doc + 2]
        starts, ends = np.array(characters, dtype=np.int64).reshape(-1, 2).T
        start = self.end_char[first:last].searchsorted(starts, side="right")
        return first + np.array((start, self.start_char[first:last].searchsorted(ends))).T

    def beside(self, column: Ints, rows: Ints, step: int) -> Ints:
        """A column's values `step` tokens away, or 0 outside the sentence."""
        # On a short text, np.clip's own checks cost more than the work.
        moved = np.minimum(np.maximum(rows + step, 0), len(self) - 1)
        inside = (moved == rows + step) & (self.sentence[moved] == self.sentence[rows])
        return np.where(inside, column[moved], 0)

    @cached_property
    def words(self) -> list[str]:
        return np.array(self.strings, dtype=object)[self.word].tolist()

    def child(self, wanted: Bools) -> Ints:
        """For each token, its first child among the wanted ones, or -1."""
        rows = (wanted & self._has_head).nonzero()[0][::-1]
        first = np.full(len(wanted), -1)
        first[self.head[rows]] = rows
        return first

    @cached_property
    def edges(self) -> tuple[Ints, Ints]:
        """The first and last row of each token's subtree."""
        left, right, ancestor = np.arange(len(self)), np.arange(len(self)), self.head
        # Doubling the step keeps a list of 50,000 conjuncts to 16 rounds.
        for _ in range(len(self).bit_length()):
            np.minimum.at(left, ancestor, left.copy())
            np.maximum.at(right, ancestor, right.copy())
            higher = ancestor[ancestor]
            if np.array_equal(higher, ancestor):
                np.minimum.at(left, ancestor, left.copy())
                np.maximum.at(right, ancestor, right.copy())
                break
            ancestor = higher
        return left, right

    def _read_strings(self, orth: Ints, lemma: Ints, owner: Ints) -> tuple[list[str], Ints, Ints]:
        ids, first, inverse = np.unique(
            np.concatenate((orth, lemma)), return_index=True, return_inverse=True
        )
        stores = [doc.vocab.strings for doc in self.docs]
        owners = owner[first % max(len(orth), 1)].tolist()
        spellings = [stores[o][i] for o, i in zip(owners, ids.tolist(), strict=True)]
        return spellings, inverse[: len(orth)], inverse[len(orth) :]

    def _place_layouts(self) -> tuple[Ints, Bools]:
        begins = is_run_start(self.doc)
        depth = np.zeros(len(self) + 1, dtype=np.int64)
        for number, layout in enumerate(self.layouts):
            first, last = self.doc_starts[number : number + 2]
            if layout.breaks:
                rows = first + np.searchsorted(self.start_char[first:last], layout.breaks)
                begins[rows[rows < last]] = True
            if layout.opaque:
                starts, ends = self.rows_touched(number, layout.opaque).T
                np.add.at(depth, starts, 1)
                np.add.at(depth, ends, -1)
        return np.cumsum(begins) - 1, np.cumsum(depth[:-1]) > 0

    def _heads(self, heads: Ints, kept: Bools) -> Ints:
        nearest_kept = follow(np.where(kept, np.arange(len(heads)), heads))[heads[self._kept]]
        own = np.arange(len(self))
        rows = np.where(kept[nearest_kept], np.cumsum(kept)[nearest_kept] - 1, own)
        # The parser often hangs a subject on the auxiliary, as in "It was snowing".
        rows = np.where(DEP.among(self.dep, "aux auxpass")[rows] & (rows != own), rows[rows], rows)
        return np.where(self.block[rows] == self.block, rows, own)


def _texts(spellings: list[str], orth: Ints, space: Ints, offsets: Ints) -> list[str]:
    """`Doc.text` builds a Token for every word, and is several times slower."""
    forms = np.array(spellings + [spelling + " " for spelling in spellings], dtype=object)
    pieces = forms[orth + space.astype(np.int64) * len(spellings)].tolist()
    return ["".join(pieces[start:end]) for start, end in pairwise(offsets)]
