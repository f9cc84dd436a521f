"""Words for the formats that give a text, and mentions as offsets into it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import chain, pairwise
from typing import TYPE_CHECKING
from unicodedata import combining, normalize

from ..errors import FormatError
from ..files.limits import MAX_WORDS
from .annotated_text import Range
from .conllu_sentences import MISSING_CHARACTER, NOT_IN_CONLLU
from .document import Document

if TYPE_CHECKING:
    from spacy.language import Language

_TRIMMED = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_BLANK_LINE = re.compile(r"(?:(?:\r\n|\r(?!\n)|[\n\x85\u2028])[ \t]*){2}|\u2029")


def tokenize(name: str, text: str) -> Document:
    """The text in the words and sentences of spaCy's English rules, which need no model."""
    from ..text import tokenizing

    doc = _rules().get_pipe("sentencizer")(tokenizing.tokenize(text, _rules().tokenizer))
    offsets = _pieces(text, {token.idx for token in doc})
    if len(offsets) > MAX_WORDS:
        raise FormatError(f"the document passes the limit of {MAX_WORDS:,} words. Split it.")
    document = Document(name, [], is_tokenized=False)
    document.set_words(text, offsets)
    breaks = [token.idx for token in doc if token.is_sent_start]
    breaks += [gap.end() for gap in _BLANK_LINE.finditer(text)]
    starts = [start for start, _ in offsets]
    document.sentence_starts = sorted({bisect_left(starts, at) for at in breaks} - {len(starts)})
    return document


def checked_span(text: str, start: int, end: int, quoted: object = None) -> Range:
    """The span without the whitespace at its edges. `quoted` is what the file says stands there."""
    if not 0 <= start < end <= len(text):
        raise FormatError(
            f"the mention at {start}–{end} "
            + ("is empty or backwards" if 0 <= end <= start else "lies outside the text")
            + f". The text has {len(text):,} characters: count from 0, with an exclusive end."
        )
    if quoted is not None and str(quoted).split() != text[start:end].split():
        raise FormatError(
            f"the mention at {start}–{end} is given as {str(quoted)[:60]!r}, but the text there is "
            f"{text[start:end][:60]!r}. Correct the offsets, which count Unicode code points."
        )
    if not (trimmed := _TRIMMED.search(text, start, end)):
        raise FormatError(f"the mention at {start}–{end} is only whitespace. Correct its offsets.")
    return trimmed.span()


def place_spans(document: Document, spans: Iterable[Range]) -> tuple[Document, dict[Range, Range]]:
    """The document with a break between words at each span's edges, and the spans in its words."""
    spans = set(spans)
    document = split_words(document, chain.from_iterable(spans))
    starts = [start for start, _ in document.offsets()]
    return document, {(a, b): (bisect_left(starts, a), bisect_left(starts, b)) for a, b in spans}


def split_words(document: Document, cuts: Iterable[int]) -> Document:
    """Cuts words at these offsets, keeping the mentions, heads, sentences and speakers in place."""
    text, old = document.text, document.offsets()
    new = _pieces(text, {*cuts, *chain.from_iterable(old)})
    if new == old:
        return document
    old_starts, new_starts = [a for a, _ in old], [a for a, _ in new]
    first = [bisect_left(new_starts, start) for start in [*old_starts, len(text)]]
    whole = [bisect_right(old_starts, start) - 1 for start in new_starts]

    def moved(mention: Range) -> Range:
        return first[mention[0]], first[mention[1]]

    # The first piece of a word takes the word's place in the tree, and the others hang from it.
    heads = [
        first[document.heads[word] if piece == first[word] else word]
        for piece, word in enumerate(whole if document.heads else ())
    ]
    split = replace(
        document,
        sentence_starts=sorted({first[start] for start in document.sentence_starts} - {len(new)}),
        clusters=[list(map(moved, cluster)) for cluster in document.clusters],
        speakers=[document.speakers[word] for word in whole] if document.speakers else [],
        heads=heads,
        mention_heads={moved(span): first[head] for span, head in document.mention_heads.items()},
        types={moved(span): kind for span, kind in document.types.items()},
        links=[(moved(earlier), moved(later), right) for earlier, later, right in document.links],
        bridges=[],
        columns={},
        original={},
    )
    split.set_words(text, new)
    return split


def share_words(one: Document, other: Document) -> tuple[Document, Document]:
    """Two documents of one text, each with its words cut wherever the other's are."""
    pair = one, other
    (ours, our_offsets), (theirs, their_offsets) = (_letters(document.text) for document in pair)
    if ours != theirs:
        places = (at for at, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b)
        at = next(places, min(len(ours), len(theirs)))
        raise FormatError(f"the texts differ: {ours[at : at + 30]!r} and {theirs[at : at + 30]!r}.")
    letters = our_offsets, their_offsets
    cuts = {
        bisect_left(own, start)
        for document, own in zip(pair, letters, strict=True)
        for start, _ in document.offsets()
    } - {len(ours)}
    first, second = (
        split_words(document, [own[cut] for cut in cuts])
        for document, own in zip(pair, letters, strict=True)
    )
    return first, second


def cuts_word(text: str, span: Range) -> bool:
    """Whether an edge of the span lies between two letters, or before an accent."""
    edges = (text[at - 1 : at + 1] for at in span if 0 < at < len(text))
    return any(edge.isalpha() or combining(edge[1]) for edge in edges)


def _letters(text: str) -> tuple[str, list[int]]:
    """What stays of a text in every format, and the offset of each of those characters."""
    kept = [
        (letter, at)
        for at, sign in enumerate(NOT_IN_CONLLU.sub(MISSING_CHARACTER, text))
        if not sign.isspace()
        for letter in normalize("NFD", sign)
    ]
    return "".join(letter for letter, _ in kept), [at for _, at in kept]


def _pieces(text: str, cuts: set[int]) -> list[Range]:
    found = (_TRIMMED.search(text, a, b) for a, b in pairwise(sorted({0, *cuts, len(text)})))
    return [piece.span() for piece in found if piece]


@cache
def _rules() -> "Language":
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    return nlp
