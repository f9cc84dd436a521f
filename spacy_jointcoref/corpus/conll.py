"""CoNLL-2012 columns, and the shorter layouts that end in the same coreference column."""

import re
from collections import Counter
from collections.abc import Iterator

from ..errors import FormatError
from ..files.limits import MAX_WORDS
from ..files.source import Line, Source
from .annotated_text import Range
from .brackets import Opening, OpenMentions, format_brackets, parse_brackets, writable_clusters
from .document import Document

BEGIN = re.compile(r"#\s*begin\s+document\b\s*(.*)", re.IGNORECASE)
END = re.compile(r"#\s*end\s+document", re.IGNORECASE)
_TITLE = re.compile(r"(?:\((.*)\)|(.*?))(?:;\s*(?:part\s+([0-9]{1,9}))?)?", re.IGNORECASE)
_EMPTY = ("-", "_")
_TAG, _SPEAKER, _FULL_WIDTH = 4, 9, 12


def read_conll(source: Source) -> Iterator[Document | FormatError]:
    for count, (begin, lines, ended) in enumerate(_split_documents(source), 1):
        try:
            check_length(source, lines)
            if begin and not ended:
                raise source.error(
                    begin[0],
                    "the document that begins here has no '#end document'. Add that line, "
                    "unless the file was cut short.",
                )
            if ended and not begin:
                raise source.error(
                    lines[0][0], "these words have no '#begin document' before them. Add it."
                )
            yield _read_document(source, begin[1] if begin else "", lines, count)
        except FormatError as error:
            yield error


def check_length(source: Source, lines: list[Line]) -> None:
    if len(lines) > MAX_WORDS:
        cause = f"the document passes the limit of {MAX_WORDS:,} lines. Split it."
        raise source.error(lines[-1][0], cause)


def is_row(line: str) -> bool:
    cells = _split_row(line)
    is_numbered = len(cells) == 2 or any(map(str.isdigit, cells[:3]))
    return is_numbered and _is_coreference(cells[-1])


def _split_documents(source: Source) -> Iterator[tuple[Line | None, list[Line], bool]]:
    """Each document's title, its other lines, and whether it has an end line."""
    begin: Line | None = None
    lines: list[Line] = []
    for number, line in source.lines():
        if not line.startswith("#"):
            if (line or (lines and lines[-1][1])) and len(lines) <= MAX_WORDS:
                lines.append((number, line))
        elif (title := BEGIN.match(line)) or END.match(line):
            if begin or lines:
                yield begin, lines, not title
            begin, lines = (number, title[1]) if title else None, []
    if begin or lines:
        yield begin, lines, False


def _read_document(source: Source, title: str, lines: list[Line], count: int) -> Document:
    source.check_characters(lines[0][0] - 1 if lines else 1, title)
    found = _TITLE.fullmatch(title)
    assert found, "the pattern's second branch matches anything"
    name = found[1] or found[2] or source.name + (f"_{count}" if count > 1 else "")
    document = Document(name, [], part=int(found[3]) if found[3] else None)
    document.has_name = bool(found[1] or found[2])
    rows: list[list[str]] = []
    numbers = []
    for index, (number, line) in enumerate(lines):
        if line:
            source.check_characters(number, line)
            if index == 0 or not lines[index - 1][1]:
                document.sentence_starts.append(len(rows))
            rows.append(_split_row(line))
            numbers.append(number)
    document.words = _read_words(source, numbers, rows)
    document.clusters = _read_clusters(source, numbers, [row[-1] for row in rows])
    document.speakers = _read_column(rows, _SPEAKER)
    if tags := _read_column(rows, _TAG):
        document.columns["tag"] = tags
    document.original["conll"] = (title, [row[:-1] for row in rows])
    return document


def _read_words(source: Source, numbers: list[int], rows: list[list[str]]) -> list[str]:
    """Also puts back the empty cells that splitting dropped."""
    width = max([2, *map(len, rows)])
    # The reference scorer's own tests have two columns, with a name in the place of every word.
    column = min(width - 2, 3)
    for number, row in zip(numbers, rows, strict=True):
        if width > 5 and len(row) == width - 1 and row[-1] == "_":
            # LitBank leaves the last column empty, which looks like a trailing tab.
            row.append("_")
        elif width == 3 and len(row) == 2 and row[0].isdigit() and _is_coreference(row[1]):
            source.notify(f"{source.label}, line {number}: the word is missing, and read as '_'.")
            row.insert(1, "_")
        if len(row) < min(width, 5):
            raise source.error(
                number,
                f"this line has {len(row)} of {width} columns. A CoNLL line holds a word's number, "
                "the word, and in its last column the coreference or '-'.",
            )
        if column and not row[column - 1].isdigit():
            raise source.error(
                number,
                f"column {column} should number the word, but holds {row[column - 1][:40]!r}. "
                "Check this document's columns.",
            )
    return [row[column] for row in rows]


def _is_coreference(cell: str) -> bool:
    """An entity ends in a digit, which tells it from a column of names such as `(PERSON)`."""
    brackets = parse_brackets(cell)
    return cell in _EMPTY or bool(brackets and all(label[-1].isdigit() for label, *_ in brackets))


def _split_row(line: str) -> list[str]:
    cells = [cell for part in line.split("\t") if (cell := part.strip(" "))]
    # Between tabs a word may hold a space. Elsewhere a space stands for a tab.
    if len(cells) < 3 or " " in cells[0] or " " in cells[-1]:
        return re.split("[ \t]+", line)
    return cells


def _read_column(rows: list[list[str]], column: int) -> list[str]:
    values = [
        row[column] if len(row) >= _FULL_WIDTH - 1 and row[column] not in _EMPTY else ""
        for row in rows
    ]
    return values if any(values) else []


def _read_clusters(source: Source, numbers: list[int], cells: list[str]) -> list[list[Range]]:
    clusters: dict[str, set[Range]] = {}
    pending = OpenMentions(source)
    for word, (number, cell) in enumerate(zip(numbers, cells, strict=True)):
        if cell in _EMPTY:
            continue
        brackets = parse_brackets(cell)
        if not brackets or not _is_coreference(cell):
            raise source.error(
                number,
                f"the last column holds {cell[:40]!r}, which is not coreference. "
                "It should be '-', or brackets such as '(1', '1)' or '(1)|(2'.",
            )
        # The reference scorer meets one-word mentions first. The order of the entities decides
        # which of them keeps a span that is in two.
        for entity, _, _ in sorted(brackets, key=lambda bracket: not bracket[2]):
            clusters.setdefault(entity, set())
        for entity, opens, closes in brackets:
            if opens:
                pending.open(entity, Opening(word, number))
            if closes:
                clusters[entity].add((pending.close(entity, number).start, word + 1))
    pending.check_all_closed()
    return [sorted(cluster) for cluster in clusters.values()]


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
