"""Spells a Doc's tokens in the transformer's word pieces."""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from ...arrays import Ints, is_run_start
from ...text.tokens import Tokens
from .extras import library

GENDERED = (("he", "she"), ("his", "her", "him", "hers"), ("himself", "herself"))
"""The transformer sees one form for each group, so it cannot tie a job to a gender."""
SHAPES = 6
"""Lower case, capitalised and all capitals; and the same for a word that opens a block."""

_ONE_FORM = {word: group[0] for group in GENDERED for word in group}
# Without "<", no text can spell one of the transformer's own marks, such as "</s>".
_PLAIN = str.maketrans("‘’“”<", "''\"\"[")
# Characters. The rest of a longer word is not read, so that every word fits a window.
_LONGEST_WORD = 24
_MOST_PIECES = 8
_CHUNK = re.compile(r"\n| ?[^ \n]+| ")


class Spelling(NamedTuple):
    pieces: Ints
    shapes: Ints
    """For each piece, what an uncased vocabulary cannot say of its word."""
    first: Ints
    last: Ints
    """With `first`, the places of each token's pieces."""


class Speller:
    opening: int
    closing: int

    def of_text(self, text: str) -> list[int]:
        raise NotImplementedError

    def of_doc(self, tokens: Tokens, doc: int) -> Spelling:
        """Wrapping and italics change no piece."""
        raise NotImplementedError

    def gendered(self) -> Iterator[list[int]]:
        """The pieces of the masculine and the feminine word of each group, in each letter case."""
        texts = (f" {case(g[0])} {case(g[1])}" for g in GENDERED for case in (str.lower, str.title))
        return (list(both) for both in {tuple(self.of_text(t)) for t in texts} if len(both) == 2)


def speller_of(definition: str) -> Speller:
    """From the text of a tokenizer.json."""
    parsed = json.loads(definition)
    model, marks = parsed["model"], parsed["post_processor"]
    speller = _BytePieces(definition) if "merges" in model else _WordPieces(model)
    if "single" in marks:
        names = (marks["single"][place]["SpecialToken"]["id"] for place in (0, -1))
        speller.opening, speller.closing = (marks["special_tokens"][n]["ids"][0] for n in names)
    else:
        speller.opening, speller.closing = marks["cls"][1], marks["sep"][1]
    return speller


class _WordPieces(Speller):
    """An uncased vocabulary, as BERT's is. It needs no library."""

    def __init__(self, model: dict) -> None:
        self._numbers, self._inner = model["vocab"], model["continuing_subword_prefix"]
        self._unknown = self._numbers[model["unk_token"]]

    def of_text(self, text: str) -> list[int]:
        plain = "".join(map(_set_apart, unicodedata.normalize("NFD", text.lower())))
        return [piece for word in plain.split() for piece in self._of_word(word)]

    def _of_word(self, word: str) -> list[int]:
        pieces: list[int] = []
        while word:
            mark = self._inner if pieces else ""
            size = next((n for n in range(len(word), 0, -1) if mark + word[:n] in self._numbers), 0)
            if not size:
                return [self._unknown]
            pieces.append(self._numbers[mark + word[:size]])
            word = word[size:]
        return pieces

    def of_doc(self, tokens: Tokens, doc: int) -> Spelling:
        rows, encode = slice(*tokens.doc_starts[doc : doc + 2]), cache(self.of_text)
        words = [encode(word)[:_MOST_PIECES] or [self._unknown] for _, word in _words(tokens, doc)]
        sizes = np.array([len(own) for own in words])
        shapes = np.where(tokens.upper[rows], 2, tokens.capitalised[rows])
        shapes = shapes + SHAPES // 2 * is_run_start(tokens.block[rows])
        ends, pieces = np.cumsum(sizes), np.array([piece for own in words for piece in own])
        return Spelling(pieces, np.repeat(shapes, sizes), ends - sizes, ends - 1)


def _set_apart(letter: str) -> str:
    """Accents and controls are dropped, and each mark or ideograph is a word."""
    kind = unicodedata.category(letter)
    if kind in ("Mn", "Cc", "Cf") and not letter.isspace():
        return ""
    is_mark = kind[0] == "P" or (letter.isascii() and not letter.isalnum())
    return f" {letter} " if is_mark or "\u3400" <= letter <= "\u9fff" else letter


class _BytePieces(Speller):
    """A byte-level vocabulary, as RoBERTa's is. It spells letter case and line breaks itself."""

    def __init__(self, definition: str) -> None:
        tokenizer = library("tokenizers").Tokenizer.from_str(definition)
        # From version 1 of the library, only a compiled tokenizer encodes.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    def of_text(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def of_doc(self, tokens: Tokens, doc: int) -> Spelling:
        gaps_and_words = [part for both in _words(tokens, doc) for part in both]
        edges = np.cumsum([len(part.encode()) for part in gaps_and_words])
        encode = cache(self.of_text)
        pieces = [p for chunk in _CHUNK.findall("".join(gaps_and_words)) for p in encode(chunk)]
        # A piece has one character for each byte that it spells.
        sizes = np.array([len(self._tokenizer.id_to_token(piece)) for piece in pieces])
        ends = np.cumsum(sizes)
        last = np.maximum(np.searchsorted(ends - sizes, edges[1::2]) - 1, 0)
        first = np.minimum(np.searchsorted(ends, edges[::2], "right"), last)
        return Spelling(np.array(pieces), np.zeros(len(pieces), int), first, last)


def _words(tokens: Tokens, doc: int) -> Iterator[tuple[str, str]]:
    """For each token, the white space before it and its word."""
    rows, text = slice(*tokens.doc_starts[doc : doc + 2]), tokens.texts[doc]
    columns = (tokens.start_char[rows], tokens.end_char[rows], is_run_start(tokens.block[rows]))
    previous_end = -1
    for start, end, opens_block in zip(*(column.tolist() for column in columns), strict=True):
        word, is_apart = text[start:end].strip().strip("_*")[:_LONGEST_WORD], start != previous_end
        if form := _ONE_FORM.get(word.lower()):
            word, is_apart = form.title() if word[0].isupper() else form, True
        yield "\n " if opens_block and previous_end >= 0 else " " * is_apart, word.translate(_PLAIN)
        previous_end = end
