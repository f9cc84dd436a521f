"""Parses a text of any length in pieces, and joins them so that it resolves as one."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab

from ..errors import CorefError
from ..files.pages import BLOCK_TAG, Page, is_markup, read_page
from .clusters import SPEAKERS_KEY
from .line_ends import with_line_feeds
from .prepare import prepare
from .tokenizing import tokenize

_RESOLVER = "joint_coref"
_PREPARER = "joint_coref_prepare"

# The parser's memory grows with a piece, by about 5 MiB for every 1,000 characters.
PIECE_CHARACTERS = 50_000
PIECE_TOKENS = 10_000
MAX_RESOLVED_CHARACTERS = 10_000_000

# Best first: a paragraph's end, a sentence's, a line's, a word's.
_BREAKS = [
    re.compile(pattern)
    for pattern in (
        r"\n[^\S\n]*\n\s*",
        r"[.!?][\"'”’]?[^\S\n]*\n\s*",
        r"[.!?]\s+",
        r"\n\s*",
        r"\s+",
    )
]


def parse_and_resolve(
    nlp: Language,
    text: str,
    *,
    turns: Sequence[tuple[int, int, str]] = (),
    progress: Callable[[int], object] | None = None,
) -> Doc:
    """Like `nlp(text)`, for a text of up to ten million characters, and as the command does it.

    The text is parsed in pieces, which keeps the parser's memory small, and is resolved as one.
    It is prepared as by `joint_coref_prepare`, whether or not the pipeline has that.

    Args:
        nlp: A pipeline that has `joint_coref`.
        turns: The start, the end and the speaker of each turn that you know, in characters.
        progress: Called after each piece with the number of characters parsed so far.
    """
    if not isinstance(text, str):
        raise CorefError(f"parse_and_resolve takes a string, not {type(text).__name__}.")
    factories = [nlp.get_pipe_meta(name).factory for name in nlp.pipe_names]
    if _RESOLVER not in factories:
        raise CorefError('The pipeline has no resolver. Add it with nlp.add_pipe("joint_coref").')
    pieces = text_pieces(nlp, text)
    if _PREPARER not in factories:
        pieces = map(prepare, pieces)
    if progress:
        pieces = _reported(pieces, progress)
    (doc,) = parse(nlp, [pieces], raw=True)
    mark_turns(doc, turns)
    return resolve_parsed(nlp, [doc])[0]


def mark_turns(doc: Doc, turns: Sequence[tuple[int, int, str]]) -> None:
    starts = [token.idx for token in doc] if turns else []
    spans = [
        Span(doc, bisect_left(starts, start), bisect_left(starts, end), speaker)
        for start, end, speaker in turns
        if speaker
    ]
    if spans := [span for span in spans if span.text.strip()]:
        doc.spans[SPEAKERS_KEY] = SpanGroup(doc, name=SPEAKERS_KEY, spans=spans)


def text_pieces(nlp: Language, text: str) -> Iterator[Doc]:
    check_length(len(text))
    size = min(PIECE_CHARACTERS, nlp.max_length)
    if len(text) > size and is_markup(text):
        # Scripts may pass `nlp.max_length`, and cost the parser nothing.
        return (tokenize(piece, nlp.tokenizer) for piece in _split_page(read_page(text), size))
    return (tokenize(piece, nlp.make_doc) for piece in split_text(text, size))


def _split_page(page: Page, size: int) -> list[str]:
    """Parts of the markup that each show about this much text, and end with a block's tag."""
    ends = [*accumulate(map(len, split_text(page.text, size)))][:-1]
    tags = ((BLOCK_TAG.search(page.source, page.ends[end - 1]), end) for end in ends)
    cuts = [t.end() if t and t.start() <= page.starts[end] else page.starts[end] for t, end in tags]
    return [page.source[start:end] for start, end in pairwise([0, *cuts, len(page.source)])]


def _reported(pieces: Iterator[Doc], progress: Callable[[int], object]) -> Iterator[Doc]:
    done = 0
    for piece in pieces:
        yield piece
        done += len(piece.text)
        progress(done)


def token_pieces(doc: Doc, vocab: Vocab) -> Iterator[Doc]:
    """Bare copies of a Doc's tokens and sentence starts, cut between sentences."""
    check_length(len(doc.text))
    marks = [token.is_sent_start for token in doc]
    # One sentence, or none, means that nobody has marked them.
    has_sentences = any(marks[1:])
    start = 0
    while True:
        end = min(start + PIECE_TOKENS, len(doc))
        if end < len(doc):
            latest_first = range(end, start + PIECE_TOKENS // 2, -1)
            end = next((i for i in latest_first if doc[i - 1].text == "."), end)
            end = next((i for i in latest_first if marks[i]), end)
        tokens = doc[start:end]
        yield Doc(
            vocab,
            [token.text for token in tokens],
            [bool(token.whitespace_) for token in tokens],
            sent_starts=[True, *marks[start + 1 : end]] if has_sentences else None,
        )
        if (start := end) == len(doc):
            return


def split_text(text: str, size: int) -> Iterator[str]:
    """Pieces of at most this size that spell the text exactly."""
    start, lines = 0, with_line_feeds(text)
    while len(text) - start > size:
        end = start + size
        for pattern in _BREAKS:
            if breaks := [found.end() for found in pattern.finditer(lines, end - size // 2, end)]:
                end = breaks[-1]
                break
        yield text[start:end]
        start = end
    yield text[start:]


def parse(nlp: Language, texts: Sequence[Iterable[Doc]], *, raw: bool) -> list[Doc]:
    """Runs what comes before coreference. Only raw text may have its tokens changed."""
    pipes = [
        pipe
        for factory, pipe in _split_pipeline(nlp)[0]
        if raw or factory not in (_PREPARER, "merge_entities", "merge_noun_chunks")
    ]
    docs: dict[int, Doc] = {}
    short: dict[int, Doc] = {}
    for index, pieces in enumerate(map(iter, texts)):
        first = list(islice(pieces, 2))
        if len(first) == 1:
            short[index] = first[0]
        else:
            parsed = []
            for piece in chain(first, pieces):
                parsed += _run(pipes, [piece])
                # The tensor is most of a parsed Doc's memory, and coreference does not read it.
                parsed[-1].tensor = parsed[-1].tensor[:0].copy()
            docs[index] = Doc.from_docs(parsed, ensure_whitespace=False)
    docs.update(zip(short, _run(pipes, list(short.values())), strict=True))
    return [docs[index] for index in range(len(texts))]


def resolve_parsed(nlp: Language, docs: list[Doc]) -> list[Doc]:
    """Runs the rest of the pipeline."""
    return _run([pipe for _, pipe in _split_pipeline(nlp)[1]], docs)


def check_length(characters: int) -> None:
    if characters > MAX_RESOLVED_CHARACTERS:
        raise CorefError(
            f"the text has {characters:,} characters, and the limit for one document is "
            f"{MAX_RESOLVED_CHARACTERS:,}. Split it into documents."
        )


def _split_pipeline(nlp: Language) -> tuple[list[tuple[str, Any]], list[tuple[str, Any]]]:
    pipes = [(nlp.get_pipe_meta(name).factory, pipe) for name, pipe in nlp.pipeline]
    is_coref = [factory.startswith(_RESOLVER) and factory != _PREPARER for factory, _ in pipes]
    first = [*is_coref, True].index(True)
    return pipes[:first], pipes[first:]


def _run(pipes: list[Any], docs: list[Doc]) -> list[Doc]:
    for pipe in pipes if docs else ():
        docs = list(pipe.pipe(docs) if hasattr(pipe, "pipe") else map(pipe, docs))
    return docs
