"""Spells a Doc's tokens in the transformer's word pieces."""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from ...arrays import Ints, is_run_start
from ...text.tokens import Tokens
from .extras import library

GENDERED = (("he", "she"), ("his", "her", "him", "hers"), ("himself", "herself"))
"""The transformer sees one form for each group, so it cannot tie a job to a gender."""

_ONE_FORM = {word: group[0] for group in GENDERED for word in group}
# Without "<", no text can spell one of the transformer's own marks, such as "</s>".
_PLAIN = str.maketrans("‘’“”<", "''\"\"[")
# Characters. The rest of a longer word is not read, so that every word fits a window.
_LONGEST_WORD = 24
_CHUNK = re.compile(r"\n| ?[^ \n]+| ")


class WordPieces:
    """A byte-level tokenizer, such as RoBERTa's, from the text of its tokenizer.json."""

    def __init__(self, definition: str) -> None:
        tokenizer = library("tokenizers").Tokenizer.from_str(definition)
        # From version 1 of the library, only a compiled tokenizer encodes.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        self.opening, self.closing = map(self._tokenizer.token_to_id, ("<s>", "</s>"))

    def of_text(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def of_doc(self, tokens: Tokens, doc: int) -> tuple[Ints, Ints, Ints]:
        """The Doc's pieces, and each token's first and last. Wrapping and italics change none."""
        gaps_and_words = list(_spelled(tokens, doc))
        edges = np.cumsum([len(part.encode()) for part in gaps_and_words])
        encode = cache(self.of_text)
        pieces = [p for chunk in _CHUNK.findall("".join(gaps_and_words)) for p in encode(chunk)]
        # A piece has one character for each byte that it spells.
        sizes = np.array([len(self._tokenizer.id_to_token(piece)) for piece in pieces])
        ends = np.cumsum(sizes)
        last = np.maximum(np.searchsorted(ends - sizes, edges[1::2]) - 1, 0)
        return np.array(pieces), np.minimum(np.searchsorted(ends, edges[::2], "right"), last), last

    def gendered(self) -> Iterator[list[int]]:
        """The pieces of the masculine and the feminine word of each group, in each letter case."""
        for group in GENDERED:
            for case in (str.lower, str.title):
                both = self.of_text(f" {case(group[0])} {case(group[1])}")
                if len(both) == 2:
                    yield both


def _spelled(tokens: Tokens, doc: int) -> Iterator[str]:
    """For each token, the white space before it and then its word."""
    rows, text = slice(*tokens.doc_starts[doc : doc + 2]), tokens.texts[doc]
    columns = (tokens.start_char[rows], tokens.end_char[rows], is_run_start(tokens.block[rows]))
    previous_end = -1
    for start, end, opens_block in zip(*(column.tolist() for column in columns), strict=True):
        word, is_apart = text[start:end].strip().strip("_*")[:_LONGEST_WORD], start != previous_end
        if form := _ONE_FORM.get(word.lower()):
            word, is_apart = form.title() if word[0].isupper() else form, True
        yield "\n " if opens_block and previous_end >= 0 else " " * is_apart
        yield word.translate(_PLAIN)
        previous_end = end
