"""A document's sentences as lines of CoNLL-U that the official validator accepts at level 2."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from unicodedata import normalize

from .annotated_text import Range
from .conllu import COLUMNS, NEW_DOCUMENT, REPEATS_IDS, SENTENCE_ID, SPACE_ESCAPES
from .document import Document
from .universal import TAGS, Tree, universal_features

NO_TREE = "trees, which were not given, so each word hangs from its sentence's first"
NO_TAGS = "universal tags, which were not given, so they are X"
NOT_IN_CONLLU = re.compile("[\0\ufffd]")
MISSING_CHARACTER = "□"

_OLD_HEADER = re.compile(r"#\s*(global\.Entity|meta::part)\b")
_TEXT = re.compile(r"#\s*text\s*=")
_NO_SPACE = "SpaceAfter=No"
_NOT_IN_A_CELL = re.compile(r"\s{2,}|[\t-\r\x1c-\x1e\x85\u2028\u2029]")


@dataclass(slots=True)
class Sentence:
    comments: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)

    @property
    def words(self) -> list[list[str]]:
        """The rows other than multiword tokens and empty nodes."""
        return [row for row in self.rows if row[0].isdigit()]


def old_sentences(document: Document) -> Iterator[Sentence]:
    """The lines that were read from CoNLL-U."""
    sentence, comments, has_words = Sentence(), [], False
    for line in document.original["conllu"]:
        if isinstance(line, str):
            if not NEW_DOCUMENT.match(line) and not _OLD_HEADER.match(line):
                comments.append(line)
            continue
        if has_words and re.match(r"0\.|1-|1$", line[0]):
            yield sentence
            sentence, has_words = Sentence(), False
        if not has_words:
            sentence.comments += comments
            comments = []
        sentence.rows.append(list(line))
        has_words = has_words or line[0].isdigit()
    yield sentence


def new_sentences(document: Document, ranges: list[Range]) -> Iterator[Sentence]:
    forms, spaces = document.surface()
    speakers = document.speakers or [""] * len(forms)
    for start, end in ranges:
        sentence = Sentence()
        if start and _is_paragraph_break(spaces[start - 1]):
            sentence.comments.append("# newpar")
        if speakers[start]:
            sentence.comments.append(f"# speaker = {one_line(speakers[start])}")
        for word in range(start, end):
            row = [str(word - start + 1), forms[word], *"________"]
            for column, values in document.columns.items():
                row[COLUMNS[column]] = values[word] or "_"
            if document.heads:
                head = document.heads[word]
                row[6] = "0" if head == word or not start <= head < end else str(head - start + 1)
            is_last = word + 1 == len(forms)
            # An accent that begins a word would merge with the word before it.
            is_merging = not is_last and _merge(forms[word], forms[word + 1])
            misc = _spacing(spaces[word] or " " * is_merging, is_last)
            if word == 0 and document.indent:
                misc.append(f"SpacesBefore={_escape_spaces(document.indent)}")
            if speakers[word] != speakers[start]:
                escaped = speakers[word].replace("%", "%25").replace("|", "%7C")
                misc.append(f"Speaker={one_line(escaped)}")
            row[9] = "|".join(misc) or "_"
            sentence.rows.append(row)
        yield sentence


def make_valid(document: Document, sentences: list[Sentence], number: int) -> set[str]:
    """Repairs the sentences in place, and returns what they no longer hold."""
    lost: set[str] = set()
    name = re.sub(r"[\s/]", "_", one_line(document.key if document.part else document.name))
    for count, sentence in enumerate(sentences, 1):
        lost.update(_repair_cells(sentence), _repair_tree(sentence))
        comments = sentence.comments = list(map(_writable, sentence.comments))
        ids = [place for place, comment in enumerate(comments) if SENTENCE_ID.match(comment)]
        if not ids:
            comments.append(f"# sent_id = {name}-{number}.{count}")
        elif REPEATS_IDS in document.original:
            comments[ids[0]] += f"-{number}"
            lost.add("sentence ids that an earlier document has too, so they got a number")
        if not any(map(_TEXT.match, comments)):
            comments.append(f"# text = {_spell(sentence)}")
    # A document cannot begin in the middle of a word.
    last = sentences[-1].rows[-1]
    last[9] = "|".join(item for item in last[9].split("|") if item != _NO_SPACE) or "_"
    return lost


def one_line(text: str) -> str:
    return _NOT_IN_A_CELL.sub(" ", _writable(text)).strip()


def _writable(text: str) -> str:
    return normalize("NFC", NOT_IN_CONLLU.sub(MISSING_CHARACTER, text))


def _merge(form: str, following: str) -> bool:
    if following.isascii():
        return False
    return _writable(form + following) != _writable(form) + _writable(following)


def _is_paragraph_break(space: str) -> bool:
    return len(f"{space}.".splitlines()) > 2 or "\u2029" in space


def _repair_cells(sentence: Sentence) -> Iterator[str]:
    for row in sentence.rows:
        form = row[1]
        if NOT_IN_CONLLU.search(form):
            yield "the characters NUL and U+FFFD, which became U+25A1"
        elif _writable(form) != form:
            yield "text that is not NFC, which was normalized"
        if one_line(form) != _writable(form):
            yield "tabs and line breaks within words"
        row[:] = (one_line(cell) or "_" for cell in row)
        row[4], row[5] = re.sub(r"\s", "_", row[4]), universal_features(row[5])
        if row[0].isdigit() and row[3] not in TAGS:
            yield NO_TAGS if row[3] == "_" else "tags that are not universal, which became X"
            row[3] = "X"


def _repair_tree(sentence: Sentence) -> Iterator[str]:
    words = sentence.words
    if any(row[6] == "_" or int(row[6]) > len(words) for row in words):
        for place, row in enumerate(words):
            row[6:8] = ("1", "dep") if place else ("0", "root")
        yield NO_TREE
        return
    tree = Tree([int(row[6]) for row in words], [r[7] for r in words], [r[3] for r in words])
    if tree.connect():
        yield "a second root or a cycle in one sentence, so those words hang from the first root"
    if tree.make_universal():
        yield "the parser's own relations, such as dobj, which became universal ones"
    for word, row in enumerate(words, 1):
        row[6:8] = str(tree.heads[word]), tree.relations[word]


def _spell(sentence: Sentence) -> str:
    parts, covered = [], 0
    for row in sentence.rows:
        first, _, last = row[0].partition("-")
        if first.isdigit() and int(first) > covered:
            covered = int(last or first)
            parts.append(row[1] + " " * (_NO_SPACE not in row[9].split("|")))
    return "".join(parts).rstrip()


def _spacing(space: str, is_last: bool) -> list[str]:
    if space == ("" if is_last else " "):
        return []
    return [f"SpacesAfter={_escape_spaces(space)}" if space else _NO_SPACE]


def _escape_spaces(spaces: str) -> str:
    return "".join(SPACE_ESCAPES.get(space, f"\\u{ord(space):04X}") for space in spaces)
