"""Draws clusters as one self-contained, interactive HTML page."""

import json
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import sha256
from html import escape
from importlib.resources import files
from typing import Any

from spacy.tokens import Doc, Span

from ..entities.entity import find_entities
from ..entities.index import Index, index_of
from ..errors import CorefError
from .key import Extent, Fault, find_faults

_CANDIDATES_SHOWN = 4
_FEATURES_KEPT = 16
"""A link has over a hundred, which would make a chapter's page many megabytes."""
_LONGEST_QUOTED = 60
_GOLDEN_ANGLE = 137.5
"""Degrees of hue between one entity and the next, which keeps any few of them apart."""


class Page(str):
    """HTML that Jupyter shows inline, in a frame that keeps its styles and script to itself."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        style = "width:100%;height:28em;border:1px solid #ccc;resize:vertical;overflow:auto"
        attributes = f'title="Coreference" sandbox="allow-scripts" style="{style}"'
        return f'<iframe {attributes} srcdoc="{escape(self)}"></iframe>'


@dataclass(slots=True)
class _Mark:
    """A stretch of text to draw, and what the panel says of it."""

    start: int
    end: int
    entity: int | None = None
    fault: str = ""
    facts: dict[str, Any] = field(default_factory=dict)


def render_html(
    docs: Doc | Iterable[Doc], *, resolver: Any = None, key: Doc | Iterable[Doc] | None = None
) -> str:
    """A page that shows each Doc's entities.

    Args:
        resolver: `nlp.get_pipe("joint_coref")`, to show why each link was made.
        key: The same texts with the right clusters, to mark missed, wrong and spurious links.
    """
    shown = _as_docs(docs, "docs")
    keys: list[Doc] | list[None] = [None] * len(shown) if key is None else _as_docs(key, "key")
    if len(keys) != len(shown):
        raise CorefError(f"There are {len(shown)} Docs and {len(keys)} keys. Give one key a Doc.")
    if resolver is not None and not hasattr(resolver, "explain_all"):
        raise CorefError(
            f'A {type(resolver).__name__} is no resolver. Pass nlp.get_pipe("joint_coref").'
        )
    sections = [_section(doc, resolver, gold) for doc, gold in zip(shown, keys, strict=True)]
    style, script = (
        files(__package__).joinpath(name).read_text("utf-8")
        for name in ("picture.css", "picture.js")
    )
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return Page(
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>Coreference</title>\n<style>\n{style}</style>\n</head>\n<body>\n"
        f"{''.join(sections)}<script>{script}</script>\n</body>\n</html>\n"
    )


def _as_docs(docs: Doc | Iterable[Doc], argument: str) -> list[Doc]:
    is_one = isinstance(docs, Doc | Span | str) or not isinstance(docs, Iterable)
    listed: list[Any] = [docs] if is_one else list(docs)
    for item in listed:
        if not isinstance(item, Doc):
            raise CorefError(
                f"render_html takes a Doc or several as `{argument}`, not {type(item).__name__}. "
                "Pass nlp(text)."
            )
    return listed


def _section(doc: Doc, resolver: Any, key: Doc | None) -> str:
    index = index_of(doc, thorough=True)
    entities = [entity for entity in find_entities(doc, singletons=True) if entity.id is not None]
    marks = _marks(index, {entity.id: entity.name for entity in entities}, resolver is not None)
    if resolver is not None:
        _add_explanations(marks, resolver.explain_all(doc))
    tally = ""
    if key is not None:
        faults = find_faults(doc, key)
        marks += _add_faults(marks, faults, index.text)
        counts = Counter(fault.kind for fault in faults.values())
        kinds = ("missed", "wrong", "spurious")
        items = "".join(f'<span class="{kind}">{counts[kind]} {kind}</span> ' for kind in kinds)
        tally = f'<p class="tally">{items}</p>'
    marks.sort(key=lambda mark: (mark.start, -mark.end))
    legend = "".join(
        f'<li tabindex="0"{_colour(entity.id)}>{escape(entity.name)} '
        f"<small>×{len(entity.confidences)}</small></li>"
        for entity in entities
    )
    # With "<" escaped, no text can end the script element or open a comment in it.
    facts = json.dumps([mark.facts for mark in marks]).replace("<", "\\u003c")
    return (
        f'<section>\n<div class="text">{_marked_text(index.text, marks)}</div>\n'
        f'<aside>{tally}<ul class="entities" aria-label="Entities">{legend}</ul>'
        '<div class="panel" aria-live="polite"><p class="hint">Click a mention for details.</p>'
        f'</div></aside>\n<script type="application/json">{facts}</script>\n</section>\n'
    )


def _marks(index: Index, names: dict[int | None, str], with_singletons: bool) -> list[_Mark]:
    marks = []
    for chain in index.chains:
        for mention in chain.mentions if chain.id is not None or with_singletons else ():
            start, end = index.characters(mention.start, mention.end)
            traits = (mention.kind, mention.type, mention.gender, mention.number)
            facts = {
                "text": _shorten(index.text[start:end]),
                "entity": names.get(chain.id),
                "traits": [trait for trait in traits if trait != "unknown"],
                "confidence": None if chain.id is None else round(mention.confidence, 2),
            }
            marks.append(_Mark(start, end, chain.id, facts=facts))
    return marks


def _add_explanations(marks: list[_Mark], explanations: Iterable[Any]) -> None:
    by_extent = {(one.mention.start_char, one.mention.end_char): one for one in explanations}
    for mark in marks:
        if (explanation := by_extent.get((mark.start, mark.end))) is None:
            continue
        chosen = _extent(explanation.antecedent)
        # A constraint can make the resolver pass over many better candidates.
        mark.facts["candidates"] = [
            {
                "text": None if candidate.span is None else _shorten(candidate.span.text),
                "at": _extent(candidate.span),
                "chosen": _extent(candidate.span) == chosen,
                "score": _rounded(candidate.score),
                "constraint": candidate.constraint and str(candidate.constraint),
                "features": _by_size(candidate.contributions),
            }
            for rank, candidate in enumerate(explanation.candidates)
            if rank < _CANDIDATES_SHOWN or _extent(candidate.span) == chosen
        ]
        mark.facts["constraint"] = explanation.constraint and str(explanation.constraint)


def _add_faults(marks: list[_Mark], faults: dict[Extent, Fault], text: str) -> list[_Mark]:
    """Returns new marks for the key's mentions that the Doc lacks."""
    by_extent = {(mark.start, mark.end): mark for mark in marks}
    added = []
    for (start, end), fault in faults.items():
        mark = by_extent.get((start, end))
        if mark is None:
            mark = _Mark(start, end, facts={"text": _shorten(text[start:end])})
            added.append(mark)
        mark.fault = mark.facts["fault"] = fault.kind
        if fault.key_antecedent:
            mark.facts["key"] = _shorten(text[slice(*fault.key_antecedent)])
    return added


def _marked_text(text: str, marks: list[_Mark]) -> str:
    """Where two marks cross, the later is drawn in two pieces, since elements must nest."""
    pieces: list[str] = []
    open_marks: list[int] = []
    position = following = 0
    for offset in sorted({edge for mark in marks for edge in (mark.start, mark.end)}):
        pieces.append(escape(text[position:offset]))
        position = offset
        interrupted: list[int] = []
        while any(marks[number].end == offset for number in open_marks):
            pieces.append("</span>")
            number = open_marks.pop()
            if marks[number].end > offset:
                interrupted.insert(0, number)
        while following < len(marks) and marks[following].start == offset:
            interrupted.append(following)
            following += 1
        pieces += [_opening_tag(marks[number], number) for number in interrupted]
        open_marks += interrupted
    return "".join([*pieces, escape(text[position:])])


def _opening_tag(mark: _Mark, number: int) -> str:
    classes = f"mention {mark.fault}".strip()
    place = f'data-mark="{number}" data-at="{mark.start},{mark.end}"'
    return f'<span class="{classes}" role="button" tabindex="0" {place}{_colour(mark.entity)}>'


def _colour(entity: int | None) -> str:
    if entity is None:
        return ""
    return f' data-entity="{entity}" style="--hue:{(70 + entity * _GOLDEN_ANGLE) % 360:.0f}"'


def _extent(span: Span | None) -> Extent | None:
    return None if span is None else (span.start_char, span.end_char)


def _by_size(contributions: dict[str, float]) -> list[tuple[str, float | None]]:
    ranked = sorted(contributions.items(), key=lambda item: -abs(item[1]))
    ranked, small = ranked[:_FEATURES_KEPT], ranked[_FEATURES_KEPT:]
    if small:
        ranked.append((f"{len(small)} smaller features", sum(value for _, value in small)))
    return [(name, _rounded(value)) for name, value in ranked if value]


def _rounded(value: float) -> float | None:
    """JSON has no infinity."""
    return round(float(value), 3) if abs(value) < float("inf") else None


def _shorten(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_QUOTED else line[: _LONGEST_QUOTED - 1] + "…"
