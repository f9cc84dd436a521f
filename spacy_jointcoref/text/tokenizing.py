"""Tokenizes any text in linear time."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc

# spaCy takes marks off a word one at a time, and searches the rest of it again after each.
_LONGEST_WORD = 400
_OVERLONG_WORD = re.compile(rf"(?<!\S)\S{{{_LONGEST_WORD + 1},}}")
_ONLY_MARKS = re.compile(rf"(?:[^\w\s]|_){{{_LONGEST_WORD}}}")


def tokenize(text: str, tokenizer: Callable[[str], Doc]) -> Doc:
    """What `tokenizer` gives, except that it sees an overlong word in parts.

    A part that is all marks stays one token, which spares the parser hundreds.
    """
    cuts = [
        cut for word in _OVERLONG_WORD.finditer(text) for cut in range(*word.span(), _LONGEST_WORD)
    ]
    if not cuts:
        return tokenizer(text)
    vocab = tokenizer("").vocab
    parts = (text[start:end] for start, end in pairwise([0, *cuts, len(text)]))
    docs = [
        Doc(vocab, [part], [False]) if _ONLY_MARKS.fullmatch(part) else tokenizer(part)
        for part in parts
    ]
    tokens = [token for doc in docs for token in doc]
    joined = Doc(vocab, [t.text for t in tokens], [bool(t.whitespace_) for t in tokens])
    norms: Any = np.array([t.norm for t in tokens], dtype=np.uint64)
    return joined.from_array(["NORM"], norms)
