"""Reads CoNLL-U with CorefUD's `Entity` attribute (Nedoluzhko et al. 2022)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from ..errors import FormatError
from ..files.limits import MAX_WORDS
from ..files.source import Line, Source
from .annotated_text import Range
from .brackets import Opening, OpenMentions, parse_brackets
from .conll import check_length
from .document import Document, split_key

COLUMNS = {"lemma": 2, "pos": 3, "tag": 4, "morph": 5, "dep": 7}
SPACE_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}
NEW_DOCUMENT = re.compile(r"#\s*newdoc\b")
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*\S")
ATTRIBUTES = "eid-etype-head-other"
PLACEHOLDERS = "meta::placeholders"
"""The comment that names the columns which were filled only because they must be."""
RELATIONS = {"Bridge", "SplitAnte", "Split"}
REPEATS_IDS = "repeats sentence ids"
_TYPE_BEFORE_ID = re.compile(r"[A-Za-z_]+-(?=[0-9]+\b)")
"""As in "person-1", which GUM wrote before files declared their attributes."""
_OTHER_NOTATION = re.compile(r"\b(EntityID|MarkableID|ClusterId)=")


def read_conllu(source: Source) -> Iterator[Document | FormatError]:
    attributes = ""
    left_out: Counter[str] = Counter()
    for count, lines in enumerate(_split_documents(source), 1):
        name = source.name + (f"_{count}" if count > 1 else "")
        reader = _DocumentReader(source, name, attributes, left_out)
        try:
            check_length(source, lines)
            yield reader.read(lines)
        except FormatError as error:
            yield error
        # Some files declare the attributes once for all their documents.
        attributes = reader.attributes
    if left_out:
        counts = ", ".join(f"{what} ({count})" for what, count in left_out.items())
        source.notify(f"{source.label}: not read: {counts}.")


def read_misc(cell: str) -> dict[str, str]:
    return {key: value for key, _, value in (item.partition("=") for item in cell.split("|"))}


def _split_documents(source: Source) -> Iterator[list[Line]]:
    lines: list[Line] = []
    # Comments above `# newdoc` belong to the document that it starts.
    comments: list[Line] = []
    started = False
    for number, line in source.lines():
        if NEW_DOCUMENT.match(line):
            if started:
                yield lines
            lines, comments, started = [*comments, (number, line)], [], True
        elif line.startswith("#"):
            comments.append((number, line))
        elif line:
            lines += [*comments, (number, line)]
            comments, started = [], True
        del lines[MAX_WORDS + 1 :], comments[MAX_WORDS + 1 :]
    if started:
        yield lines + comments


class _DocumentReader:
    """Finds sentences by their word numbers, so blank lines may be doubled or missing."""

    def __init__(self, source: Source, name: str, attributes: str, left_out: Counter[str]) -> None:
        self.source, self.attributes, self.left_out = source, attributes, left_out
        self.document = Document(name, [], has_name=False)
        self.spaces: list[str] = []
        self.rows: list[list[str]] = []
        self.numbers: list[int] = []
        self.clusters: dict[str, set[Range]] = {}
        self.pending = OpenMentions(source)
        self.speaker = self.next_speaker = ""
        self.multiword: list[tuple[int, int, list[str]]] = []
        self.paragraph_starts: list[int] = []
        self.placeholders: set[str] = set()
        # For each word its position, and None for each empty node, which a mention's head counts.
        self.nodes: list[int | None] = []
        self.relations: list[tuple[str, int, str]] = []

    def read(self, lines: list[Line]) -> Document:
        kept: list[str | list[str]] = []
        for number, line in lines:
            self.source.check_characters(number, line)
            if line.startswith("#"):
                self._read_comment(line)
                kept.append(line)
            elif other := _OTHER_NOTATION.search(line):
                cause = (
                    f"{other[0]} is the notation of CoNLL-UA or of an early CorefUD, which is not "
                    "read. Convert the file to CorefUD's Entity=."
                )
                raise self.source.error(number, cause)
            else:
                row = self._split_row(number, line)
                self._read_row(number, row)
                kept.append(row)
        self.pending.check_all_closed()
        document = self.document
        document.name, document.part = split_key(document.name, document.part)
        document.clusters = [sorted(cluster) for cluster in self.clusters.values() if cluster]
        self._finish_relations()
        document.speakers = document.speakers if any(document.speakers) else []
        document.spaces = self._finish_spaces()
        document.heads = self._read_heads()
        for name, column in COLUMNS.items():
            values = ["" if row[column] == "_" else row[column] for row in self.rows]
            if any(values):
                document.columns[name] = values
        if "HEAD" in self.placeholders:
            document.heads = []
            document.columns.pop("dep", None)
        if "UPOS" in self.placeholders and set(document.columns.get("pos", ())) == {"X"}:
            del document.columns["pos"]
        document.original["conllu"] = kept
        if first_id := next((line for _, line in lines if SENTENCE_ID.match(line)), None):
            if first_id in self.source.sentence_ids:
                document.original[REPEATS_IDS] = True
            self.source.sentence_ids.add(first_id)
        return document

    def _read_comment(self, line: str) -> None:
        key, _, value = (part.strip() for part in line[1:].partition("="))
        words = key.split()
        if words == ["newdoc", "id"] and value:
            self.document.name, self.document.has_name = value, True
        elif words[:1] == ["newpar"]:
            self.paragraph_starts.append(len(self.rows))
        elif key == "global.Entity":
            self.attributes = value
        elif key == "meta::part" and re.fullmatch("[0-9]{1,9}", value):
            self.document.part = int(value)
        elif key == PLACEHOLDERS:
            self.placeholders.update(value.split())
        elif key in ("speaker", "speaker_id"):
            self.next_speaker = value

    def _split_row(self, number: int, line: str) -> list[str]:
        row = [cell.strip(" ") or "_" for cell in line.split("\t")]
        if len(row) < 10:
            row = re.split("[ \t]+", line, maxsplit=9)
        if len(row) != 10:
            cause = f"this line has {len(row)} columns. CoNLL-U has 10, with '_' for an empty one."
            raise self.source.error(number, cause)
        if not re.fullmatch("_|[0-9]{1,9}", row[6]):
            cause = (
                f"column 7 should be a head's number or '_', not {row[6][:40]!r}. Check the tabs."
            )
            raise self.source.error(number, cause)
        return row

    def _read_row(self, number: int, row: list[str]) -> None:
        found = _ID.fullmatch(row[0])
        if not found:
            cause = f"column 1 should be a word's number, not {row[0][:40]!r}. Check the columns."
            raise self.source.error(number, cause)
        position, misc = len(self.rows), read_misc(row[9])
        if found[2] == "-":
            self.multiword.append((position, position + int(found[3]) - int(found[1]) + 1, row))
            if "Entity" in misc:
                cause = "a multiword token has an Entity. Move it to the token's words."
                raise self.source.error(number, cause)
        elif found[2] == ".":
            self.left_out["empty nodes"] += 1
            self.nodes.append(None)
        else:
            self.nodes.append(position)
            self._read_word(number, int(found[1]), row, misc)
        if "Entity" in misc:
            self._read_entities(number, misc["Entity"], position)
        for attribute in misc.keys() & RELATIONS:
            self.relations += [(attribute, position, link) for link in misc[attribute].split(",")]

    def _read_word(self, number: int, word_id: int, row: list[str], misc: dict[str, str]) -> None:
        starts = self.document.sentence_starts
        if word_id == 1:
            starts.append(len(self.rows))
            self.speaker, self.next_speaker = self.next_speaker, ""
        elif not starts or word_id != len(self.rows) - starts[-1] + 1:
            cause = f"word {word_id} is out of order. Number each sentence's words from 1."
            raise self.source.error(number, cause)
        if not self.rows:
            self.document.indent = _unescape_spaces(misc.get("SpacesBefore", ""))
        self.rows.append(row)
        self.numbers.append(number)
        self.document.words.append(row[1])
        speaker = unquote(misc["Speaker"]) if "Speaker" in misc else self.speaker
        self.document.speakers.append(speaker)
        self.spaces.append(_space_after(misc))

    def _read_entities(self, number: int, cell: str, position: int) -> None:
        brackets = parse_brackets(cell)
        if not brackets:
            cause = f"Entity={cell[:40]} is not brackets such as '(e1-person', 'e1)' or '(e2)'."
            raise self.source.error(number, cause)
        for label, opens, closes in brackets:
            usual = "entity-GRP" if _TYPE_BEFORE_ID.match(label) else ATTRIBUTES
            names = (self.attributes or usual).split("-")
            id_name = next((name for name in ("eid", "GRP") if name in names), names[0])
            values = dict(zip(names, label.split("-"), strict=False))
            entity = values.get(id_name, label) if opens or "-" in label else label
            if opens:
                self.clusters.setdefault(entity, set())
                kind = values.get("etype", values.get("entity", ""))
                declared = re.fullmatch("[1-9][0-9]{0,8}", values.get("head", ""))
                head = len(self.nodes) + int(declared[0]) - 2 if declared else None
                self.pending.open(entity, Opening(position, number, kind, head))
            if closes:
                self._add_mention(entity, self.pending.close(entity, number))

    def _add_mention(self, entity: str, opening: Opening) -> None:
        mention = opening.start, len(self.rows)
        if entity.endswith("]"):
            if "[1/" in entity:
                self.left_out["discontinuous mentions"] += 1
        elif mention[0] == mention[1]:
            self.left_out["mentions of empty nodes"] += 1
        else:
            self.clusters[entity].add(mention)
            if opening.kind:
                self.document.types[mention] = opening.kind
            if opening.head is not None and opening.head >= len(self.nodes):
                self.left_out["heads past the end of their mention"] += 1
            elif opening.head is not None and (head := self.nodes[opening.head]) is not None:
                self.document.mention_heads[mention] = head

    def _finish_relations(self) -> None:
        """A relation of an entity that was left out is dropped, and counted on writing."""
        places = {entity: i for i, entity in enumerate(e for e, c in self.clusters.items() if c)}
        members: dict[str, dict[str, None]] = defaultdict(dict)
        for attribute, word, link in self.relations:
            antecedent, _, rest = _TYPE_BEFORE_ID.sub("", link).partition("<")
            anaphor, _, relation = rest.partition(":")
            if attribute != "Bridge":
                members[anaphor][antecedent] = None
            elif antecedent in places and anaphor in places:
                self.document.bridges.append((places[antecedent], places[anaphor], word, relation))
        self.document.members = {
            places[plural]: [places[part] for part in parts]
            for plural, parts in members.items()
            if places.keys() >= {plural, *parts}
        }

    def _finish_spaces(self) -> list[str]:
        spaces, words = self.spaces, self.document.words
        for start, end, row in self.multiword:
            if start < end <= len(words):
                # Words that do not spell their token, like "de el" for "del", stay apart.
                if "".join(words[start:end]) == row[1]:
                    spaces[start:end] = [""] * (end - start)
                spaces[end - 1] = _space_after(read_misc(row[9]))
        for start in self.paragraph_starts:
            if 0 < start < len(words) and spaces[start - 1] in ("", " "):
                spaces[start - 1] = "\n\n"
        if spaces and spaces[-1] == " " and "SpacesAfter" not in self.rows[-1][9]:
            spaces[-1] = ""
        return spaces

    def _read_heads(self) -> list[int]:
        if any(row[6] == "_" for row in self.rows):
            return []
        heads = []
        for start, end in self.document.sentences():
            for word in range(start, end):
                head = int(self.rows[word][6])
                if head > end - start:
                    cause = f"the head, {head}, is past the sentence's end. Is the file cut short?"
                    raise self.source.error(self.numbers[word], cause)
                heads.append(start + head - 1 if head else word)
        return heads


def _space_after(misc: dict[str, str]) -> str:
    if "SpacesAfter" in misc:
        return _unescape_spaces(misc["SpacesAfter"])
    return "" if misc.get("SpaceAfter") == "No" else " "


def _unescape_spaces(value: str) -> str:
    for space, escape in SPACE_ESCAPES.items():
        value = value.replace(escape, space)
    value = re.sub(r"\\u([0-9A-Fa-f]{4})", lambda found: chr(int(found[1], 16)), value)
    return "".join(filter(str.isspace, value))
