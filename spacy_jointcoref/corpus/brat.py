"""brat's standoff format: a text in a .txt file, and its annotations in an .ann file beside it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ..errors import FormatError
from ..files.finding import brat_twin, suffix_of
from ..files.source import LINE_END, Source
from .annotated_text import Range
from .chains import join_chains
from .document import Document
from .offsets import checked_span, place_spans, tokenize

_SPAN = re.compile(r"(T\S*)\s+(\S+)\s+((?:[0-9]{1,9} +[0-9]{1,9}; *)*[0-9]{1,9} +[0-9]{1,9})(.*)")
_OTHER = re.compile(r"(\*|[REAMN#])(?:[0-9]\S*\s|\S*\t|(?<=[*#])\s)\s*(\S+)([^\t]*)")
# Each project names its relations itself.
_COREFERENCE = re.compile(
    r"\b(co ?ref\w*|(ana|cata)phor\w*|antecedent)\b"
    r"|^(is |has )?(same( ?as)?|alias(es)?|ident(ity|ical)?|equiv(alen\w+)?|refers to)"
    r"( (to|of|as|with|rel|relation|link|chain|annotation|entity|referent|person))*$"
)
_NEAR_MISS = re.compile(r"\b(bridg\w*|part(ial)?|no[nt]?|near|split|subset|member|assoc\w*)\b")
_CHAIN_LABEL = re.compile(r".+-[0-9]+")


@dataclass(slots=True)
class _Span:
    line: int
    kind: str
    fragments: list[Range]
    quoted: str | None


@dataclass(slots=True)
class _Annotations:
    spans: dict[str, _Span] = field(default_factory=dict)
    triggers: dict[str, str] = field(default_factory=dict)
    """The span that stands for each event."""
    relations: list[tuple[int, list[str]]] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)


def read_brat(source: Source) -> Iterator[Document | FormatError]:
    """The source is either of the two files."""
    if not (path := brat_twin(source.path)):
        cause = "brat needs a .txt and an .ann file of one name. Put the other beside this one."
        raise source.error(None, cause)
    twin = Source(path, source.notify, source.encoding)
    annotated, plain = (source, twin) if suffix_of(source.path) == ".ann" else (twin, source)
    annotations = _read_annotations(annotated)
    text, shift = _as_annotated(plain.text(), list(annotations.spans.values()))
    offsets = {
        name: _read_offsets(annotated, span, text, shift)
        for name, span in annotations.spans.items()
    }
    found = {name: span for name, span in offsets.items() if span}
    if len(found) < len(offsets):
        annotations.left_out["discontinuous mentions"] = len(offsets) - len(found)
    document, words = place_spans(tokenize(source.name, text), found.values())
    # Two annotations of one span are one mention, and a chain runs on through one that is left out.
    mentions: dict[str, Range | str] = {n: words[found[n]] if n in found else n for n in offsets}
    groups = [[mention] for mention in mentions.values()]
    labelled = {n: s.kind for n, s in annotations.spans.items() if _CHAIN_LABEL.fullmatch(s.kind)}
    # LitBank gives each span a type, and again a label for its chain. A type can be "COVID-19".
    chained = set(map(mentions.get, labelled))
    if annotations.relations or 2 * len(chained) <= len(set(mentions.values())):
        labelled = {}
    groups += ([mentions[name], f"chain {label}"] for name, label in labelled.items())
    for line, names in annotations.relations:
        names = [annotations.triggers.get(name, name) for name in names]
        if missing := [name for name in names if name not in mentions]:
            cause = f"no line defines {missing[0]}. Add it, or remove this relation."
            raise annotated.error(line, cause)
        groups.append([mentions[name] for name in names])
    clusters = (sorted(m for m in chain if isinstance(m, tuple)) for chain in join_chains(groups))
    document.clusters = sorted(filter(None, clusters))
    document.types = {
        words[found[n]]: annotations.spans[n].kind for n in found if n not in labelled
    }
    # brat makes an empty .ann file for each text that nobody has annotated yet.
    document.checked, document.has_name = bool(offsets), False
    if annotations.left_out:
        counts = ", ".join(f"{what} ({count})" for what, count in annotations.left_out.items())
        source.notify(f"{annotated.label}: not read as coreference: {counts}.")
    yield document


def _read_annotations(source: Source) -> _Annotations:
    annotations, last = _Annotations(), None
    for number, line in source.lines():
        source.check_characters(number, line)
        if span := _SPAN.fullmatch(line):
            if span[1] in annotations.spans:
                raise source.error(number, f"{span[1]} is defined twice. Give one another number.")
            edges = list(map(int, re.findall("[0-9]+", span[3])))
            fragments = list(zip(edges[::2], edges[1::2], strict=True))
            last = _Span(number, span[2], fragments, span[4].strip() or None)
            annotations.spans[span[1]] = last
        elif other := _OTHER.match(line):
            last = None
            kind, _, trigger = other[2].partition(":")
            is_relation = other[1] in "R*"
            if other[1] == "E":
                annotations.triggers[line.split()[0]] = trigger
            elif is_relation and _means_coreference(kind):
                if len(names := re.findall(r"\b[TE][^\s:]*(?!\S)", line[other.end(2) :])) < 2:
                    raise source.error(number, "a relation needs two mentions. Add the other.")
                annotations.relations.append((number, names))
            else:
                what = f"{kind} relations" if is_relation else "attributes, references and notes"
                annotations.left_out[what] += 1
        elif last and last.quoted and "\t" not in line:
            # The text of a span with a line break in it.
            last.quoted += f" {line}"
        elif line:
            cause = "this is no line of brat's, such as 'T1<tab>Person 0 3<tab>Ann'. Repair it."
            raise source.error(number, cause)
    return annotations


def _means_coreference(relation: str) -> bool:
    words = " ".join(re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", relation)).lower()
    return bool(_COREFERENCE.search(words)) and not _NEAR_MISS.search(words)


def _as_annotated(text: str, spans: list[_Span]) -> tuple[str, int]:
    """The text with the line ends that the offsets count, and 1 if they count a byte-order mark."""
    for reading in (text, LINE_END.sub("\n", text), LINE_END.sub("\r\n", text)):
        for shift in (0, 1):
            if all(_is_quoted_rightly(span, reading, shift) for span in spans):
                return reading, shift
    return text, 0


def _is_quoted_rightly(span: _Span, text: str, shift: int) -> bool:
    there = " ".join(text[start - shift : end - shift] for start, end in span.fragments)
    return span.quoted is None or there.split() == span.quoted.split()


def _read_offsets(source: Source, span: _Span, text: str, shift: int) -> Range | None:
    """None for a mention with a gap in it. brat also breaks a mention at the end of a line."""
    fragments = sorted((start - shift, end - shift) for start, end in span.fragments)
    if any(text[end:start].strip() for (_, end), (start, _) in pairwise(fragments)):
        return None
    try:
        return checked_span(text, fragments[0][0], fragments[-1][1], span.quoted)
    except FormatError as error:
        raise source.error(span.line, str(error)) from None
