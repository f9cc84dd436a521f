"""Resolves texts and corpus documents, and puts each result in the output's terms."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from ..corpus import Document
from ..corpus.annotated_text import Range
from ..corpus.spacy_docs import store_name
from ..corpus.writing import count_losses, encode_doc, encode_document, encode_record, to_record
from ..files.pages import Page
from ..files.records import Record
from ..results.chunks import resolve_chunks
from ..results.collection import entity_record
from ..results.entity import Entity, find_entities
from ..results.index import index_of
from ..results.quotations import find_quotations
from ..results.resolved import Options, resolve_characters, resolve_text
from ..text.clusters import INFO_KEY, read_clusters, read_info, read_members
from ..text.long_texts import mark_turns, parse, text_pieces, token_pieces
from .collection_lines import doc_line
from .inputs import RawText
from .records import SKIPPED, SOLVER, TEXT, TURNS, own_fields, with_results
from .request import COLLECTION, Request
from .table_output import FinishedRow, encode_row

_SOLVER_STATUS = ("optimal", "gap", "pieces", "optimal_pieces")


def parse_contents(nlp: Language, contents: Sequence[RawText | Document]) -> list[Doc]:
    texts = {i: content for i, content in enumerate(contents) if isinstance(content, RawText)}
    given = {i: _as_doc(nlp, item) for i, item in enumerate(contents) if isinstance(item, Document)}
    from_text = parse(nlp, [text_pieces(nlp, text.text) for text in texts.values()], raw=True)
    pieces = [token_pieces(doc, nlp.vocab) for doc in given.values()]
    docs = dict(zip([*texts, *given], from_text + parse(nlp, pieces, raw=False), strict=True))
    for index, text in texts.items():
        mark_turns(docs[index], text.turns)
    for index, doc in given.items():
        _copy_groups(doc, docs[index], _input_keys(doc))
    return [docs[index] for index in range(len(contents))]


def encode_result(
    content: RawText | Document, doc: Doc, request: Request, number: int, losses: Counter[str]
) -> bytes:
    target = request.target
    if target == COLLECTION:
        return doc_line(content, doc)
    if isinstance(content, RawText):
        if request.holds_resolved_text:
            return _encode_record(content, doc, request, losses)
        return _encode_text(content, doc, request, number, losses)
    members = {plural - 1: [n - 1 for n in ids] for plural, ids in read_members(doc).items()}
    document = content.with_clusters(_word_clusters(content, doc, request), members)
    if request.holds_resolved_text:
        count_losses(document, "jsonl", losses)
        text = RawText(document.key, doc.text, fields=to_record(document))
        return _encode_record(text, doc, request, losses)
    if target == "spacy":
        count_losses(document, target, losses)
        if "spacy" in document.original or document.columns:
            doc = _onto_own_annotations(document, doc)
    if target in ("spacy", "html"):
        store_name(doc, document.name, document.part)
        return encode_doc(doc)
    return encode_document(document, target, number, losses)


def _encode_record(text: RawText, doc: Doc, request: Request, losses: Counter[str]) -> bytes:
    results = _results(text, doc, request)
    whole = text.page.source if text.page else text.text
    if request.target == "jsonl":
        results = {TEXT: whole} | results
        return encode_record(with_results(text.fields, results, text.text_field, losses))
    # A table needs no second column with the same text.
    added = {} if text.text_field else {TEXT: whole}
    fields = with_results(text.fields, added, text.text_field, losses)
    # A column that is still the input's own is copied at the end, with its type.
    copied = [name for name in text.typed if name in fields and name not in added]
    return encode_row(FinishedRow(fields | dict.fromkeys(copied), results, text.origin, copied))


def _results(text: RawText, doc: Doc, request: Request) -> Record:
    options = dict(request.rewriting)
    resolved = resolve_text(doc, **options)
    results: Record = {
        "resolved": text.page.edited(resolved.edits) if text.page else resolved.text,
        "entities": list(map(entity_record, _entities(doc, request))),
        "quotations": [quotation.to_dict() for quotation in find_quotations(doc)],
    }
    if text.turns:
        index, chosen = index_of(doc), Options(None, **options)
        turns = (resolve_characters(doc, index, a, b, chosen) for a, b, _ in text.turns)
        results[TURNS] = [turn.text for turn in turns]
    if skipped := read_info(doc).get("skipped"):
        results[SKIPPED] = skipped
    if request.chunk_size:
        # A chunk always names each entity once.
        del options["once"]
        chunks = resolve_chunks(doc, request.chunk_size, **options)
        results["chunks"] = [chunk.to_dict() for chunk in chunks]
    if text.page:
        _move_onto(text.page, results)
    return results | {SOLVER: {name: read_info(doc).get(name) for name in _SOLVER_STATUS}}


def _move_onto(page: Page, results: Record) -> None:
    """Makes the offsets count in the page's markup."""
    mentions = [mention for entity in results["entities"] for mention in entity["mentions"]]
    for item in (*mentions, *results["quotations"], *results.get("chunks", ())):
        item["start"], item["end"] = page.place(item["start"], item["end"])
        if TEXT in item:
            item[TEXT] = page.source[item["start"] : item["end"]]


def _entities(doc: Doc, request: Request) -> list[Entity]:
    return [e for e in find_entities(doc, request.singletons) if e.id is not None or e.is_named]


def _encode_text(
    text: RawText, doc: Doc, request: Request, number: int, losses: Counter[str]
) -> bytes:
    target, own = request.target, own_fields(text.fields, None)
    others = {name: value for name, value in own.items() if name not in (TEXT, text.text_field)}
    if target in ("spacy", "html"):
        store_name(doc, text.name, None)
        if others:
            doc.user_data["fields"] = others
        return encode_doc(doc)
    document = Document.from_doc(doc, text.name)
    document.clusters = _word_clusters(document, doc, request)
    document.fields = {name: value for name, value in others.items() if name not in ("id", "file")}
    if target == "conll":
        # The parse is the pipeline's and not the user's, so there is no loss to report.
        document.heads = []
        document.columns = {name: v for name, v in document.columns.items() if name == "tag"}
    return encode_document(document, target, number, losses)


def _as_doc(nlp: Language, document: Document) -> Doc:
    if "spacy" in document.original:
        return document.original["spacy"]
    return document.with_clusters([]).to_doc(nlp.vocab, syntax=False)


def _onto_own_annotations(document: Document, resolved: Doc) -> Doc:
    """The file's own tags and trees with the new clusters."""
    doc = document.original.get("spacy")
    if doc is None:
        doc = document.to_doc(resolved.vocab)
    for key in doc.spans.keys() - set(_input_keys(doc)):
        del doc.spans[key]
    _copy_groups(resolved, doc, list(resolved.spans))
    return doc


def _input_keys(doc: Doc) -> list[str]:
    """Every span group but those of an earlier answer."""
    earlier = [*read_clusters(doc), doc.spans.get(INFO_KEY)]
    return [key for key, group in doc.spans.items() if not any(group is old for old in earlier)]


def _copy_groups(source: Doc, target: Doc, keys: list[str]) -> None:
    for key in keys:
        group = source.spans[key]
        spans = [
            Span(target, s.start, s.end, s.label_, kb_id=s.kb_id_, span_id=s.id_) for s in group
        ]
        target.spans[key] = SpanGroup(target, name=group.name, attrs=group.attrs, spans=spans)


def _word_clusters(document: Document, doc: Doc, request: Request) -> list[list[Range]]:
    offsets = document.offsets()
    starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
    groups: list[Iterable[Span]] = list(read_clusters(doc))
    if request.singletons:
        groups += (entity.mentions for entity in _entities(doc, request) if entity.id is None)
    clusters = (
        {(bisect_right(ends, s.start_char), bisect_left(starts, s.end_char)) for s in group}
        for group in groups
    )
    return [sorted((a, b) for a, b in cluster if a < b) for cluster in clusters]
