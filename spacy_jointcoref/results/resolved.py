"""The text with names in the place of pronouns."""

from dataclasses import asdict, dataclass
from typing import Any

from spacy.tokens import Doc, Span

from ..english.rewriting.rewriter import Change, Options, rewrite
from ..errors import CorefError
from .index import Index, index_of


@dataclass(frozen=True, slots=True)
class Edit:
    """`original[start:end]` became `text`, which is `resolved[resolved_start:resolved_end]`."""

    start: int
    end: int
    text: str
    resolved_start: int
    resolved_end: int
    entity_id: int | None
    """The cluster whose name was pasted. None for a verb that was made to agree with one."""
    source: tuple[int, int] | None
    """The characters in the Doc of the mention that the name came from, if one did."""
    confidence: float

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON."""
        return asdict(self) | {"source": self.source and list(self.source)}


@dataclass(frozen=True, slots=True)
class ResolvedText:
    """A text with names pasted in, and the edits that made it from the original."""

    text: str
    edits: tuple[Edit, ...]
    """In text order, and never overlapping."""

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON."""
        return {"text": self.text, "edits": [edit.to_dict() for edit in self.edits]}


def resolve_text(
    doc_or_span: Doc | Span,
    *,
    min_confidence: float | None = None,
    first_and_second_person: bool = False,
    descriptions: bool = False,
    once: bool = False,
) -> ResolvedText:
    """Replaces third-person pronouns with their entity's best short name.

    A Span takes its names from the whole Doc, and its edits count from the Span's first character.

    Args:
        min_confidence: Leave a mention whose link is less sure. By default, the model's threshold.
        first_and_second_person: Also replace "I", "you" and "we".
        descriptions: Also replace a description such as "the company" with a proper name.
        once: Replace a mention only where the text has not yet named its entity.
    """
    if not isinstance(doc_or_span, Doc | Span):
        raise CorefError(
            f"resolve_text takes a Doc or a Span, not {type(doc_or_span).__name__}. "
            "Pass nlp(text), from a pipeline that has joint_coref."
        )
    options = Options(min_confidence, first_and_second_person, descriptions, once)
    span = doc_or_span[:] if isinstance(doc_or_span, Doc) else doc_or_span
    index = index_of(span.doc, thorough=len(span) == len(span.doc))
    if len(span) == 0:
        return ResolvedText("", ())
    start, end = index.characters(span.start, span.end)
    end = len(index.text) if span.doc is doc_or_span else end
    return resolve_characters(span.doc, index, start, end, options)


def resolve_characters(
    doc: Doc, index: Index, start: int, end: int, options: Options
) -> ResolvedText:
    """The resolved text of `doc.text[start:end]`. A token that is cut through stays as it is."""
    span = doc[slice(*index.tokens_within(start, end))]
    return _apply(rewrite(span, index, options), index, start, end)


def _apply(changes: list[Change], index: Index, start: int, end: int) -> ResolvedText:
    pieces, edits = [], []
    position, growth = start, 0
    for change in sorted(changes, key=lambda change: change.start):
        first, last = index.characters(change.start, change.end)
        pieces += [index.text[position:first], change.text]
        moved = first - start + growth
        source = index.characters(named.start, named.end) if (named := change.source) else None
        placed = (change.text, moved, moved + len(change.text))
        edits.append(
            Edit(first - start, last - start, *placed, change.entity_id, source, change.confidence)
        )
        position, growth = last, growth + len(change.text) - (last - first)
    return ResolvedText("".join([*pieces, index.text[position:end]]), tuple(edits))
