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
_OTHER = re.compile(r"(\*|[REAMN#])\S*\s+(\S+)([^\t]*)")
# Each project names its relations itself.
_COREFERENCE = re.compile(r"co-?ref|ident|anaphor|cataphor|anteced|alias|same|equiv", re.IGNORECASE)
_NEAR_MISS = re.compile(r"bridg|part|non|near|not|split|subset|member|assoc", re.IGNORECASE)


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
    for line, names in annotations.relations:
        names = [annotations.triggers.get(name, name) for name in names]
        if missing := [name for name in names if name not in mentions]:
            cause = f"no line defines {missing[0]}. Add it, or remove this relation."
            raise annotated.error(line, cause)
        groups.append([mentions[name] for name in names])
    clusters = (sorted(m for m in chain if isinstance(m, tuple)) for chain in join_chains(groups))
    document.clusters = sorted(filter(None, clusters))
    document.types = {words[span]: annotations.spans[name].kind for name, span in found.items()}
    # brat makes an empty .ann file for each text that nobody has annotated yet.
    document.checked, document.has_name = bool(offsets), False
    if annotations.left_out:
        counts = ", ".join(f"{what} ({count})" for what, count in annotations.left_out.items())
        source.notify(f"{annotated.label}: not read as coreference: {counts}.")
    yield document


def _read_annotations(source: Source) -> _Annotations:
    annotations = _Annotations()
    for number, line in source.lines():
        source.check_characters(number, line)
        if span := _SPAN.fullmatch(line):
            if span[1] in annotations.spans:
                raise source.error(number, f"{span[1]} is defined twice. Give one another number.")
            edges = list(map(int, re.findall("[0-9]+", span[3])))
            fragments = list(zip(edges[::2], edges[1::2], strict=True))
            annotations.spans[span[1]] = _Span(number, span[2], fragments, span[4].strip() or None)
        elif other := _OTHER.match(line):
            kind, _, trigger = other[2].partition(":")
            is_relation = other[1] in "R*"
            if other[1] == "E":
                annotations.triggers[line.split()[0]] = trigger
            elif is_relation and _COREFERENCE.search(kind) and not _NEAR_MISS.search(kind):
                if len(names := re.findall(r"\b[TE][^\s:]*(?!\S)", line[other.end(2) :])) < 2:
                    raise source.error(number, "a relation needs two mentions. Add the other.")
                annotations.relations.append((number, names))
            else:
                what = f"{kind} relations" if is_relation else "attributes, references and notes"
                annotations.left_out[what] += 1
        elif line:
            cause = "this is no line of brat's, such as 'T1<tab>Person 0 3<tab>Ann'. Repair it."
            raise source.error(number, cause)
    return annotations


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
