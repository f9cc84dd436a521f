"""Writes CoNLL-2012 columns."""

import re
from collections import Counter

from .brackets import format_brackets, writable_clusters
from .document import Document


def format_conll(document: Document, losses: Counter[str]) -> str:
    """A document read from CoNLL keeps its own columns, and only the last is written anew."""
    name = _cell(document.name)
    title, rows = document.original.get("conll") or ("", _new_rows(document, name, losses))
    clusters = writable_clusters(document.clusters, losses)
    cells = format_brackets(clusters, lambda index, _: str(index), str)
    lines = ["#begin document " + (title or f"({name}); part {document.part or 0:03}")]
    for start, end in document.sentences():
        for word in range(start, end):
            lines.append("\t".join([*rows[word], "|".join(cells.get(word, "-"))]))
        lines.append("")
    return "\n".join([*lines, "#end document", ""])


def _cell(value: str) -> str:
    return re.sub(r"\s", "_", value).replace("\0", "\ufffd") or "-"


def _new_rows(document: Document, name: str, losses: Counter[str]) -> list[list[str]]:
    unknown = [""] * len(document.words)
    tags, speakers = document.columns.get("tag", unknown), document.speakers or unknown
    if any(re.search(r"\s", value) for value in {document.name, *document.words, *speakers}):
        losses["spaces within words and names, which became '_' (documents)"] += 1
    if any("\0" in word for word in document.words):
        losses["NUL characters, which became U+FFFD (documents)"] += 1
    # A line that begins with '#' would be a comment.
    lead = [name.lstrip("#") or "-", str(document.part or 0)]
    rows = []
    for start, end in document.sentences():
        for word in range(start, end):
            known = [str(word - start), _cell(document.words[word]), _cell(tags[word])]
            rows.append([*lead, *known, "*", "-", "-", "-", _cell(speakers[word]), "*"])
    return rows
