"""Resolves texts and corpus documents, and puts each result in the output's terms."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from ..clusters import INFO_KEY, SPEAKERS_KEY, read_clusters, read_info
from ..corpus import Document
from ..corpus.document import Range
from ..corpus.spacy_docs import store_name
from ..corpus.writing import count_losses, encode_doc, encode_document, encode_record, to_record
from ..entities.entity import find_entities
from ..text.long_texts import parse, resolve_parsed, text_pieces, token_pieces
from .inputs import RawText

_SOLVER_STATUS = ("optimal", "gap", "pieces", "optimal_pieces")


def resolve_contents(nlp: Language, contents: list[RawText | Document]) -> list[Doc]:
    texts = {i: content for i, content in enumerate(contents) if isinstance(content, RawText)}
    given = {i: _as_doc(nlp, item) for i, item in enumerate(contents) if isinstance(item, Document)}
    from_text = parse(nlp, [text_pieces(nlp, text.text) for text in texts.values()], raw=True)
    pieces = [token_pieces(doc, nlp.vocab) for doc in given.values()]
    docs = dict(zip([*texts, *given], from_text + parse(nlp, pieces, raw=False), strict=True))
    for index, text in texts.items():
        _mark_turns(docs[index], text.turns)
    for index, doc in given.items():
        _copy_groups(doc, docs[index], _input_keys(doc))
    return resolve_parsed(nlp, [docs[index] for index in range(len(contents))])


def encode_result(
    content: RawText | Document, doc: Doc, target: str, number: int, losses: Counter[str]
) -> bytes:
    if isinstance(content, RawText):
        return _encode_text(content, doc, target, number, losses)
    # Types, and another system's predictions, describe the mentions that are being replaced.
    fields = {name: value for name, value in content.fields.items() if name != "predicted_clusters"}
    document = replace(content, clusters=_word_clusters(content, doc), types={}, fields=fields)
    if target == "jsonl":
        count_losses(document, target, losses)
        return encode_record(_with_results(to_record(document), doc, losses))
    if target == "spacy":
        count_losses(document, target, losses)
        if "spacy" in document.original or document.columns:
            doc = _onto_own_annotations(document, doc)
    if target in ("spacy", "html"):
        store_name(doc, document.name, document.part)
        return encode_doc(doc)
    return encode_document(document, target, number, losses)


def _encode_text(text: RawText, doc: Doc, target: str, number: int, losses: Counter[str]) -> bytes:
    if target == "jsonl":
        return encode_record(_with_results(text.fields, doc, losses))
    others = {name: value for name, value in text.fields.items() if name != "text"}
    if target in ("spacy", "html"):
        store_name(doc, text.name, None)
        if target == "spacy" and others:
            doc.user_data["fields"] = others
        return encode_doc(doc)
    document = Document.from_doc(doc, text.name)
    document.fields = {name: value for name, value in others.items() if name not in ("id", "file")}
    if target == "conll":
        # The parse is the pipeline's and not the user's, so there is no loss to report.
        document.heads = []
        document.columns = {name: v for name, v in document.columns.items() if name == "tag"}
    return encode_document(document, target, number, losses)


def _with_results(record: dict[str, Any], doc: Doc, losses: Counter[str]) -> dict[str, Any]:
    results: dict[str, Any] = {
        "text": doc.text,
        "resolved": doc._.coref_resolved,
        "entities": [
            {
                "id": entity.id,
                "name": entity.name,
                "aliases": list(entity.aliases),
                "type": entity.type,
                "mentions": list(map(_mention_record, entity.mentions, entity.confidences)),
            }
            for entity in find_entities(doc)
        ],
        "coref_solver": {name: read_info(doc).get(name) for name in _SOLVER_STATUS},
    }
    record = dict(record)
    is_earlier_output = "coref_solver" in record
    for name, value in results.items():
        if not is_earlier_output and record.get(name, value) != value:
            moved = f"input_{name}"
            while moved in record:
                moved = f"input_{moved}"
            record[moved] = record[name]
            losses[f"the input's '{name}' by that name, but as '{moved}' (documents)"] += 1
    return record | results


def _mention_record(span: Span, confidence: float | None) -> dict[str, Any]:
    rounded = None if confidence is None else round(float(confidence), 4)
    return {
        "start": span.start_char,
        "end": span.end_char,
        "text": span.text,
        "confidence": rounded,
    }


def _as_doc(nlp: Language, document: Document) -> Doc:
    if "spacy" in document.original:
        return document.original["spacy"]
    return replace(document, clusters=[]).to_doc(nlp.vocab, syntax=False)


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


def _mark_turns(doc: Doc, turns: list[tuple[int, int, str]]) -> None:
    starts = [token.idx for token in doc] if turns else []
    spans = [
        Span(doc, bisect_left(starts, start), bisect_left(starts, end), speaker)
        for start, end, speaker in turns
    ]
    if spans := [span for span in spans if len(span)]:
        doc.spans[SPEAKERS_KEY] = SpanGroup(doc, name=SPEAKERS_KEY, spans=spans)


def _word_clusters(document: Document, doc: Doc) -> list[list[Range]]:
    offsets = document.offsets()
    starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
    clusters = [
        {
            (bisect_right(ends, span.start_char), bisect_left(starts, span.end_char))
            for span in group
        }
        for group in read_clusters(doc)
    ]
    return [sorted((a, b) for a, b in cluster if a < b) for cluster in clusters]
