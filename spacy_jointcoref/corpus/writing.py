"""Turns each document into bytes of an output format, and counts what the format cannot hold.

An output is its documents' bytes one after another, so a run can stop and go on between any two.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..files.source import Notify
from .conll import format_conll
from .conllu import ATTRIBUTES, read_misc
from .conllu_writing import BRIDGES, MEMBERS, format_conllu
from .document import Document
from .spacing import guess_spaces

if TYPE_CHECKING:
    from spacy.tokens import Doc, DocBin

_LENGTH_BYTES = 8
_CONLL_COLUMNS_READ = (0, 1, 2, 3, 4, 9)
_COMMENTS_READ = re.compile(
    r"#\s*(newdoc|newpar|global.Entity|meta::part|meta::placeholders|sent_id|speaker|text)\b"
)
_FIELDS_READ = {"id", "checked", "links", "clusters_strings"}
_MISC_READ = ("_", "Entity=", "Bridge=", "Split", "Space", "Speaker=")


def encode_document(document: Document, target: str, number: int, losses: Counter[str]) -> bytes:
    """`target` is conll, conllu, jsonl or spacy, and `number` counts the file's documents."""
    count_losses(document, target, losses)
    holds_members = target == "jsonl" and "entities" in document.fields
    if document.members and target not in ("conllu", "spacy") and not holds_members:
        losses[MEMBERS] += sum(map(len, document.members.values()))
    if target == "conll":
        return format_conll(document, losses).encode()
    if target == "conllu":
        return format_conllu(document, number, losses).encode()
    if target == "jsonl":
        return encode_record(to_record(document))
    from spacy.vocab import Vocab

    doc = document.original.get("spacy")
    return encode_doc(document.to_doc(Vocab()) if doc is None else doc)


def to_record(document: Document) -> dict[str, Any]:
    sentences = document.sentences()
    speakers = [speaker or "-" for speaker in document.speakers or [""] * len(document.words)]
    record: dict[str, Any] = {"doc_key": document.key}
    if document.part is not None:
        record["part"] = document.part
    if document.spaces is not None:
        record["text"] = document.text
    record["sentences"] = [document.words[start:end] for start, end in sentences]
    record["speakers"] = [speakers[start:end] for start, end in sentences]
    record["clusters"] = [[[a, b - 1] for a, b in cluster] for cluster in document.clusters]
    if not document.checked:
        record["checked"] = False
    for name, value in document.fields.items():
        # Beside a text alone, `sentences` and `speakers` were the user's own fields.
        record.setdefault(f"input_{name}" if name in ("sentences", "speakers") else name, value)
    return record


def encode_record(record: dict[str, Any]) -> bytes:
    line = json.dumps(record, ensure_ascii=False)
    # JSON allows these in a string, but many programs split lines at them.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line.encode() + b"\n"


def encode_doc(doc: "Doc") -> bytes:
    """A DocBin of one Doc after its length. `join_docs` makes a .spacy file of a run of these."""
    from spacy.tokens import DocBin

    packed = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return len(packed).to_bytes(_LENGTH_BYTES, "big") + packed


def join_docs(path: Path) -> "DocBin":
    from spacy.tokens import DocBin

    joined = DocBin(store_user_data=True)
    with path.open("rb") as stream:
        while length := stream.read(_LENGTH_BYTES):
            packed = stream.read(int.from_bytes(length, "big"))
            joined.merge(DocBin(store_user_data=True).from_bytes(packed))
    return joined


def count_losses(document: Document, target: str, losses: Counter[str]) -> None:
    losses.update(f"{what} (documents)" for what in _lost(document, target))
    bridges, members = _count_relations(document.original.get("conllu", ()))
    lost = Counter({BRIDGES: bridges, MEMBERS: members - sum(map(len, document.members.values()))})
    if target == "conllu":
        lost[BRIDGES] -= len(document.bridges)
    losses.update(+lost)


def report_losses(output: Path, losses: Counter[str], notify: Notify) -> None:
    for what, number in sorted(losses.items()):
        notify(f"{output} does not hold {what}: {number:,}")


def _count_relations(lines: Iterable[str | list[str]]) -> tuple[int, int]:
    """How many bridging links and split antecedents the lines of CoNLL-U hold."""
    cells = [read_misc(line[9]) for line in lines if isinstance(line, list) and "<" in line[9]]
    splits = ",".join(cell.get("SplitAnte", cell.get("Split", "")) for cell in cells)
    bridges = sum(cell.get("Bridge", "").count("<") for cell in cells)
    return bridges, len({*splits.split(",")} - {""})


def _lost(document: Document, target: str) -> Iterator[str]:
    original = document.original
    if document.types and target in ("conll", "jsonl"):
        yield "entity types"
    if document.fields.keys() - _FIELDS_READ and target != "jsonl":
        yield "other JSON fields"
    if not document.checked and target != "jsonl":
        yield "the mark that nobody has checked the entities, which now pass for right"
    if document.links and target != "jsonl":
        yield "links marked right or wrong"
    if target != "conllu" and any(
        not document.heads or head != document.head_of(mention)
        for mention, head in document.mention_heads.items()
    ):
        yield "the heads that mentions declare"
    if target == "spacy" and any(map(str.isspace, document.words)):
        yield "words that are only whitespace, other than as spacing"
    held = {"conll": {"tag"}, "jsonl": set()}.get(target)
    if held is not None and (document.heads or document.columns.keys() - held):
        yield "syntax and lemmas" if target == "conll" else "tags, syntax and lemmas"
    is_spaced = target == "conll" and document.spaces is not None
    if is_spaced and document.spaces != guess_spaces(document.words, document.sentence_starts):
        yield "spacing and paragraphs"
    if "conll" in original and target != "conll" and _has_other_columns(original["conll"][1]):
        yield "parse trees, names, senses and roles of CoNLL-2012"
    if "conllu" in original:
        yield from _lost_from_conllu(original["conllu"], target, bool(document.types))
    if "spacy" in original and target != "spacy" and _has_other_spans(original["spacy"]):
        yield "named entities and other spans"


def _has_other_columns(rows: list[list[str]]) -> bool:
    return any(
        cell not in ("-", "_", "*")
        for row in rows
        for column, cell in enumerate(row)
        if column not in _CONLL_COLUMNS_READ
    )


def _lost_from_conllu(lines: Iterable[str | list[str]], target: str, typed: bool) -> Iterator[str]:
    if target != "conllu":
        if any(map(_is_conllu_only, lines)):
            yield "comments, multiword tokens, empty nodes, DEPS and MISC of CoNLL-U"
    elif typed and any(
        isinstance(line, str) and "global.Entity" in line and not line.endswith(ATTRIBUTES)
        for line in lines
    ):
        yield "attributes of entities other than the type and the head"


def _is_conllu_only(line: str | list[str]) -> bool:
    if isinstance(line, str):
        return not _COMMENTS_READ.match(line)
    has_other_misc = not all(item.startswith(_MISC_READ) for item in line[9].split("|"))
    return not line[0].isdigit() or line[8] != "_" or has_other_misc


def _has_other_spans(doc: "Doc") -> bool:
    from ..text.clusters import INFO_KEY, SPEAKERS_KEY, read_clusters

    others = doc.spans.keys() - {INFO_KEY, SPEAKERS_KEY}
    return bool(doc.ents) or len(others) > len(read_clusters(doc))
