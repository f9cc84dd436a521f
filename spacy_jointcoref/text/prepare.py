"""Readies a tokenised Doc for the parser: splits glued tokens and sets sentence starts."""

import html
import re
import threading
from functools import cache
from itertools import pairwise
from typing import Any
from unicodedata import is_normalized, normalize

import numpy as np
from spacy.attrs import NORM, PREFIX, SHAPE, SUFFIX
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, Span, SpanGroup

from ..arrays import Bools, Ints
from ..errors import CorefError
from ..files.pages import Page
from .layout import Layout, read_layout
from .line_ends import with_line_feeds
from .quotations import find_quotations
from .tokenizing import tokenize

# Dashes, double quotes and table bars; single quotes and emphasis marks, unless inside a word.
_SEPARATOR = re.compile(r"-{2,}|[—―…“”\"|\[\]]|(?<!\w)‘|\*+|(?<![^\W_])_+|(?<!_)_+(?![\w])")
_ENDS_SENTENCE = re.compile(r"[.!?…][\"'”’_*)]{0,3}\s+$")
_MARKUP = re.compile(r"(?:\s|&#?\w+;)*<[^>]+>")
_UNSET, _STARTS, _CONTINUES = 0, 1, -1
# Threads share the tokenizer, and leaving its memory zone frees what any of them put there.
_TOKENIZER_LOCK = threading.Lock()


def prepare(doc: Doc) -> Doc:
    """The same text, so tokenised and marked that no parse crosses a heading, item or turn."""
    if len(doc) == 0:
        return doc
    if doc.has_annotation("DEP") or doc.has_annotation("TAG"):
        raise CorefError(
            "joint_coref_prepare got a Doc that is already tagged or parsed, and changes its "
            'tokens. Put it first: nlp.add_pipe("joint_coref_prepare", first=True).'
        )
    text = doc.text
    layout = read_layout(text)
    if layout.page:
        doc = _retokenized(doc, text, _shown_words(layout.page))
    doc = _split_tokens(doc, text, _cuts(text, layout))
    lines = with_line_feeds(text)
    if lines != text or "\r" in text:
        for position in np.flatnonzero(doc.to_array("IS_SPACE")).tolist():
            _show_as(doc[position], with_line_feeds(doc[position].text).replace("\r", ""))
    for token in doc if layout.page else ():
        _show_as(token, "\n" if _MARKUP.match(token.text) else html.unescape(token.text))
    for token in () if is_normalized("NFC", text) else doc:
        _show_as(token, normalize("NFC", token.text))
    marks: Any = _sentence_starts(doc, lines, layout).astype(np.uint64)
    return doc.from_array(["SENT_START"], marks)


def _show_as(token: Any, usual: str) -> None:
    """Gives it the attributes that spaCy's models read, so that it is parsed as that text is."""
    vocab, lexeme = token.vocab, token.lex
    if usual != token.text and vocab.lex_attr_getters:
        # The lexeme may outlive a memory zone, so its strings must too.
        lexeme.prefix, lexeme.suffix, lexeme.shape = (
            vocab.strings.add(vocab.lex_attr_getters[attribute](usual), allow_transient=False)
            for attribute in (PREFIX, SUFFIX, SHAPE)
        )
        lexeme.is_space = usual.isspace()
        token.norm_ = vocab.lex_attr_getters[NORM](usual)


def _shown_words(page: Page) -> set[int]:
    """The edges of the words in the markup. All that lies between two of them is one token."""
    words = (page.place(a, b) for a, b in _words_of(page.text) if page.text[a:b].strip())
    return {edge for start, end in words if start < end for edge in (start, end)}


def _in_ranges(offsets: Ints, ranges: list[tuple[int, int]]) -> Bools:
    """Which offsets lie strictly inside one of the sorted, disjoint ranges."""
    starts, ends = np.array([(-1, -1), *ranges]).T
    return offsets < ends[np.searchsorted(starts, offsets) - 1]


def _cuts(text: str, layout: Layout) -> Ints:
    """The character offsets at which a token must begin or end."""
    marks = np.array([match.span() for match in _SEPARATOR.finditer(text)], dtype=np.int64).ravel()
    edges = [offset for opaque in layout.opaque for offset in opaque]
    for turn in layout.turns:
        edges += [turn.label_start, turn.label_start + len(turn.label)]
    structure = np.array(layout.breaks + edges, dtype=np.int64)
    return np.unique(np.concatenate((marks[~_in_ranges(marks, layout.opaque)], structure)))


def _extents(doc: Doc) -> tuple[Ints, Ints, Bools]:
    start, length, is_space = doc.to_array(["IDX", "LENGTH", "IS_SPACE"]).astype(np.int64).T
    return start, start + length, is_space.astype(bool)


def _split_tokens(doc: Doc, text: str, cuts: Ints) -> Doc:
    """A new Doc if any token is cut. Splitting in place takes time quadratic in the length."""
    starts, ends, is_space = _extents(doc)
    first_cut, end_cut = np.searchsorted(cuts, starts + 1), np.searchsorted(cuts, ends)
    glued = np.flatnonzero((end_cut > first_cut) & ~is_space)
    if len(glued) == 0:
        return doc
    edges = {*starts.tolist(), *ends.tolist()}
    for index in glued.tolist():
        bounds = [starts[index], *cuts[first_cut[index] : end_cut[index]], ends[index]]
        for start, end in pairwise(bounds):
            edges.update(start + edge for word in _words_of(text[start:end]) for edge in word)
    return _retokenized(doc, text, edges)


def _retokenized(doc: Doc, text: str, edges: set[int]) -> Doc:
    words: list[str] = []
    spaces: list[bool] = []
    for start, end in pairwise(sorted({0, *edges, len(text)})):
        if text[start] == " " and spaces and not spaces[-1]:
            spaces[-1], start = True, start + 1
        if start < end:
            words.append(text[start:end])
            spaces.append(False)
    split = Doc(doc.vocab, words, spaces)
    _carry_over(doc, split)
    return split


def _words_of(piece: str) -> list[tuple[int, int]]:
    if piece.isalpha() or _SEPARATOR.fullmatch(piece):
        return [(0, len(piece))]
    tokenizer = _english_tokenizer()
    with _TOKENIZER_LOCK, tokenizer.vocab.memory_zone():
        return [(token.idx, token.idx + len(token)) for token in tokenize(piece, tokenizer)]


@cache
def _english_tokenizer() -> Tokenizer:
    from spacy.lang.en import English

    return English().tokenizer  # type: ignore[return-value]


def _carry_over(doc: Doc, split: Doc) -> None:
    """Copies what the user and the tokenizer left on a Doc."""
    (starts, ends, _), (new_starts, new_ends, _) = _extents(doc), _extents(split)
    # The new token that holds each old one's first character.
    first = np.searchsorted(new_starts, starts, side="right") - 1
    columns: list[int | str] = ["NORM", "SENT_START"]
    old: Ints = doc.to_array(columns)
    new: Any = split.to_array(columns)
    begins = new_starts[first] == starts
    whole = begins & (new_ends[first] == ends)
    new[first[whole], 0], new[first[begins], 1] = old[whole, 0], old[begins, 1]
    split.from_array(columns, new)
    moved = np.append(np.searchsorted(new_starts, starts), len(split))

    def move(span: Span) -> Span:
        start, end = moved[span.start], moved[span.end]
        return Span(split, start, end, label=span.label, kb_id=span.kb_id, span_id=span.id)

    for key, group in doc.spans.items():
        spans = [move(span) for span in group]
        split.spans[key] = SpanGroup(split, name=group.name, attrs=group.attrs, spans=spans)
    if doc.ents:
        split.set_ents([move(entity) for entity in doc.ents], default="unmodified")
    split.cats, split.user_data, split.user_hooks = doc.cats, doc.user_data, doc.user_hooks
    split.user_span_hooks, split.user_token_hooks = doc.user_span_hooks, doc.user_token_hooks
    split._context = doc._context  # type: ignore[attr-defined]  # What `as_tuples` hands back.


def _sentence_starts(doc: Doc, text: str, layout: Layout) -> Ints:
    starts, _, is_space = _extents(doc)
    words = np.flatnonzero(~is_space)
    marks = np.where(is_space | _in_ranges(starts, layout.opaque), _CONTINUES, _UNSET)

    def mark(offsets: list[int], value: int) -> None:
        """Marks the first word at or after each offset."""
        found = np.searchsorted(starts[words], offsets)
        marks[words[found[found < len(words)]]] = value

    quotations = find_quotations(text, layout)
    opening = [quotation.start for quotation in quotations if not text[quotation.start].isalnum()]
    mark([offset + 1 for offset in opening], _CONTINUES)
    mark([quotation.end - 1 for quotation in quotations if quotation.is_closed], _CONTINUES)
    mark([at for at in opening if _ENDS_SENTENCE.search(text[max(at - 12, 0) : at])], _STARTS)
    mark(layout.breaks, _STARTS)
    marks[0] = _STARTS
    given = doc.to_array("SENT_START").astype(np.int64)
    return np.where(given == _UNSET, marks, given)
