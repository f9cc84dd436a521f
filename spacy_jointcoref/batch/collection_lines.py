"""What a worker finds of one document for `jointcoref entities`, as a line of JSON."""

import json
import re
from bisect import bisect_left, bisect_right

from spacy.tokens import Doc

from ..corpus import Document
from ..english.words.lists import ALL_TITLES
from ..english.words.tables import key_of
from ..errors import FormatError
from ..files.records import Record
from ..results.collection import bearers_of, entity_record, named_records
from ..results.entity import find_entities
from ..text.clusters import read_info
from .inputs import Content, RawText
from .records import SKIPPED, SOLVER

# The output of `annotate` holds no sentences, so they are found from the marks alone.
_SENTENCE_END = re.compile(r"\b(\w+)[\"'”’)\]]*[.!?…]+[\"'”’)\]]*\s+|\n[ \t\r]*\n")
_ABBREVIATED = {word for word in ALL_TITLES if f"{word}." in ALL_TITLES} | {"st", "vs", "lt"}
_REACH = 500
"""Characters of a sentence on each side of a mention."""


def doc_line(content: RawText | Document, doc: Doc) -> bytes:
    records = list(map(entity_record, find_entities(doc, singletons=True)))
    return _line(content, doc.text, records, is_foreign="skipped" in read_info(doc))


def stored_line(content: Content) -> bytes:
    """From the answer that `annotate` left in a document; or nothing, if it must be resolved."""
    if isinstance(content, FormatError):
        return b""
    try:
        doc = content.original.get("spacy") if isinstance(content, Document) else None
        if doc is not None and "optimal" in read_info(doc):
            return doc_line(content, doc)
        if SOLVER not in content.fields:
            return b""
        records, text = content.fields["entities"], content.text
        records = json.loads(records) if isinstance(records, str) else records
        if any(text[m["start"] : m["end"]] != m["text"] for r in records for m in r["mentions"]):
            return b""
        list(bearers_of(records, 0, 0))
        once, skipped = any(r["id"] is None for r in records), content.fields.get(SKIPPED)
        return _line(content, text, records, has_singletons=once, is_foreign=bool(skipped))
    except (AttributeError, KeyError, TypeError, ValueError):
        # Another program has changed the answer, so it is worked out again.
        return b""


def _line(content: RawText | Document, text: str, records: list[Record], **flags: bool) -> bytes:
    ends = [0, *(m.end() for m in _SENTENCE_END.finditer(text) if _ends_sentence(m)), len(text)]
    named = named_records(records)
    for mention in (mention for record in named for mention in record["mentions"]):
        start, end = mention["start"], mention["end"]
        first = max(ends[bisect_right(ends, start) - 1], start - _REACH)
        last = min(ends[bisect_left(ends, end)], end + _REACH)
        mention["sentence"] = " ".join(text[first:last].split())
        if isinstance(content, RawText) and content.page:
            mention["start"], mention["end"] = content.page.place(start, end)
    name = content.name if isinstance(content, RawText) else content.key
    line = {"document": name, "checksum": key_of(text), "entities": named, **flags}
    return json.dumps(line).encode() + b"\n"


def _ends_sentence(found: re.Match[str]) -> bool:
    word, text, end = found[1], found.string, found.end()
    if not word or found[0].count("\n") > 1:
        return True
    is_initial = len(word) == 1 and word.isalpha()
    # As after "Inc." and a quoted question. A text without capitals still has sentences.
    goes_on = text[end : end + 1].islower() and not re.fullmatch(r"[a-z]+\.\s+", found[0])
    return not (goes_on or is_initial or word.lower() in _ABBREVIATED)
