"""Makes training examples of a corpus's documents, with the parse that the pipeline gives."""

from collections.abc import Iterable, Sequence
from typing import cast

from spacy.tokens import Doc, Span
from spacy.training import Example

from ..corpus import Document
from ..corpus.chains import join_chains
from ..text.clusters import CANNOT_LINK_PREFIX, TokenRange, write_clusters
from .gold import COMPLETE, LINKS


def make_example(doc: Doc, document: Document) -> Example:
    """`doc` is the document's text, parsed. An unchecked document gives only its judged links."""
    reference = doc.copy()
    if document.checked:
        write_clusters(reference, token_clusters(doc, document.char_clusters()), scope=COMPLETE)
        return Example(doc, reference)
    links = document.char_links()
    chains = join_chains(link[:2] for link in links if link[2])
    write_clusters(reference, token_clusters(doc, chains), scope=LINKS)
    for number, ends in enumerate(link[:2] for link in links if not link[2]):
        spans = [Span(reference, *token_range(doc, *end)) for end in ends]
        reference.spans[f"{CANNOT_LINK_PREFIX}_{number}"] = spans
    return Example(doc, reference)


def token_clusters(doc: Doc, clusters: Iterable[Iterable[Sequence[int]]]) -> list[list[TokenRange]]:
    return [sorted({token_range(doc, *mention) for mention in cluster}) for cluster in clusters]


def token_range(doc: Doc, start: int, end: int) -> TokenRange:
    span = span_at(doc, start, end)
    return span.start, span.end


def span_at(doc: Doc, start: int, end: int) -> Span:
    """The tokens that these characters touch."""
    return cast(Span, doc.char_span(start, end, alignment_mode="expand"))
