"""Writes CoNLL-U with CorefUD's `Entity` attribute."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from .brackets import format_brackets, writable_clusters
from .conllu import ATTRIBUTES, COLUMNS, NEW_DOCUMENT, SPACE_ESCAPES
from .document import Document, Range

_OLD_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=", "Split=")
_OLD_HEADER = re.compile(r"#\s*(global\.Entity|meta::part)\b")

_Lines = Iterator[str | list[str]]


def format_conllu(document: Document, number: int, losses: Counter[str]) -> str:
    """A document read from CoNLL-U keeps its own lines, and only coreference is written anew.

    CorefUD's entity ids hold across a file, so they include the document's number in it.
    """
    if not document.words:
        losses["documents with no words"] += 1
        return ""
    name = _one_line(document.key if document.part else document.name)
    clusters = writable_clusters(document.clusters, losses)
    if "conllu" in document.original:
        clusters = _within_sentences(document, clusters, losses)
        body = _old_lines(document)
    else:
        body = _new_lines(document, name, _sentences_round(document, clusters, losses), losses)
    cells = format_brackets(
        clusters,
        lambda index, mention: _opening(document, f"d{number}.{index + 1}", mention),
        lambda index: f"d{number}.{index + 1}",
    )
    lines = [f"# newdoc id = {name}", f"# global.Entity = {ATTRIBUTES}"]
    if document.part:
        lines.append(f"# meta::part = {document.part}")
    word = 0
    for line in body:
        if isinstance(line, list):
            misc = [item for item in line[9].split("|") if item != "_"]
            misc = [item for item in misc if not item.startswith(_OLD_COREFERENCE)]
            if line[0].isdigit():
                if word in cells:
                    # Attributes are in alphabetical order.
                    place = sum(item.lower() < "entity" for item in misc)
                    misc.insert(place, "Entity=" + "".join(cells[word]))
                word += 1
            line = "\t".join([*line[:9], "|".join(misc) or "_"])
        lines.append(line)
    return "\n".join([*lines, "", ""])


def _opening(document: Document, entity: str, mention: Range) -> str:
    kind = re.sub(r"[-=|()\s]", "_", document.types.get(mention, ""))
    head = document.head_of(mention) - mention[0] + 1 if document.heads else ""
    return f"{entity}-{kind}-{head}".rstrip("-")


def _old_lines(document: Document) -> _Lines:
    """The lines that were read, with one blank line between sentences."""
    comments: list[str] = []
    in_sentence = False
    for line in document.original["conllu"]:
        if isinstance(line, str):
            if not NEW_DOCUMENT.match(line) and not _OLD_HEADER.match(line):
                comments.append(line)
            continue
        if in_sentence and re.match(r"0\.|1-|1$", line[0]):
            yield ""
            in_sentence = False
        if not in_sentence:
            yield from comments
            comments = []
        yield line
        in_sentence = in_sentence or line[0].isdigit()


def _new_lines(
    document: Document, name: str, sentences: list[Range], losses: Counter[str]
) -> _Lines:
    forms, spaces = document.surface()
    if any(_one_line(form) != form for form in forms):
        losses["tabs and line breaks within words (documents)"] += 1
    speakers = document.speakers or [""] * len(forms)
    for count, (start, end) in enumerate(sentences, 1):
        if start:
            yield ""
        if start and spaces[start - 1].count("\n") > 1:
            yield "# newpar"
        yield f"# sent_id = {name.replace(' ', '_').replace('/', '_')}-{count}"
        if speakers[start]:
            yield f"# speaker = {_one_line(speakers[start])}"
        text = "".join(forms[word] + " " * bool(spaces[word]) for word in range(start, end))
        yield f"# text = {_one_line(text)}"
        for word in range(start, end):
            row = [str(word - start + 1), _one_line(forms[word]) or "_", *"________"]
            for column, values in document.columns.items():
                row[COLUMNS[column]] = _one_line(values[word]) or "_"
            if document.heads:
                head = document.heads[word]
                is_root = head == word or not start <= head < end
                row[6] = "0" if is_root else str(head - start + 1)
                row[7] = "root" if row[7] == "ROOT" else row[7]
            misc = _spacing(spaces[word], word + 1 == len(forms))
            if word == 0 and document.indent:
                misc.append(f"SpacesBefore={_escape_spaces(document.indent)}")
            if speakers[word] != speakers[start]:
                escaped = speakers[word].replace("%", "%25").replace("|", "%7C")
                misc.append(f"Speaker={_one_line(escaped)}")
            row[9] = "|".join(misc) or "_"
            yield row


def _spacing(space: str, is_last: bool) -> list[str]:
    if space == ("" if is_last else " "):
        return []
    return [f"SpacesAfter={_escape_spaces(space)}" if space else "SpaceAfter=No"]


def _escape_spaces(spaces: str) -> str:
    return "".join(SPACE_ESCAPES.get(space, f"\\u{ord(space):04X}") for space in spaces)


def _one_line(text: str) -> str:
    return re.sub(r"[\t\n\r]", " ", text).strip(" ")


def _sentences_round(
    document: Document, clusters: list[list[Range]], losses: Counter[str]
) -> list[Range]:
    """The sentences, joined wherever a mention runs from one into the next."""
    changes = [0] * (len(document.words) + 1)
    for cluster in clusters:
        for start, end in cluster:
            changes[start + 1] += 1
            changes[end] -= 1
    inside = list(accumulate(changes))
    starts = [start for start, _ in document.sentences() if not inside[start]]
    if joined := len(document.sentences()) - len(starts):
        losses["sentence breaks within a mention"] += joined
    return list(zip(starts, [*starts[1:], len(document.words)], strict=True))


def _within_sentences(
    document: Document, clusters: list[list[Range]], losses: Counter[str]
) -> list[list[Range]]:
    starts = document.sentence_starts
    kept = [
        [(a, b) for a, b in cluster if bisect_right(starts, a) == bisect_right(starts, b - 1)]
        for cluster in clusters
    ]
    if dropped := sum(map(len, clusters)) - sum(map(len, kept)):
        losses["mentions that span sentences"] += dropped
    return kept
