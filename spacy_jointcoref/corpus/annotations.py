"""Coreference as offsets in a JSON record: annotate's `entities`, and fastcoref's `clusters`."""

import json
from itertools import chain
from typing import Any

from ..errors import FormatError
from ..files.records import Record, is_pair
from .annotated_text import Link, Range
from .brackets import without_crossing
from .chains import join_chains
from .document import Document
from .offsets import checked_span, cuts_word, place_spans


def has_entities(record: Record) -> bool:
    """Whether `entities` is annotate's field, and not a user's own of that name."""
    entities = record.get("entities")
    if not isinstance(entities, list) or not isinstance(record.get("text"), str):
        return False
    if entities:
        return any(isinstance(entity, dict) and "mentions" in entity for entity in entities)
    return "clusters" not in record or "coref_solver" in record or "checked" in record


def with_entities(document: Document, entities: list[Any]) -> Document:
    text = document.text
    clusters = [_read_entity(text, entity) for entity in entities]
    _check_overlaps(text, clusters)
    kept = [entity for entity, cluster in zip(entities, clusters, strict=True) if cluster]
    document = _with_spans(document, [cluster for cluster in clusters if cluster])
    document.members = _read_members(kept)
    return document


def with_offset_clusters(document: Document, clusters: Any, strings: Any = None) -> Document:
    """`strings` is fastcoref's `clusters_strings`, the text of each mention."""
    if not isinstance(clusters, list) or not all(isinstance(item, list) for item in clusters):
        raise FormatError("'clusters' should be a list of lists of [start, end] offsets.")
    text, pairs = document.text, list(map(_read_pair, chain.from_iterable(clusters)))
    is_nested = isinstance(strings, list) and all(isinstance(item, list) for item in strings)
    quotes = list(filter(None, chain.from_iterable(strings))) if is_nested else []
    if len(quotes) != len(pairs):
        quotes = [None] * len(pairs)
    # Nothing else in such a record tells positions of words from offsets.
    doubtful = sum(a == b or cuts_word(text, (a, b)) for a, b in pairs)
    if 2 * doubtful > len(pairs) and not any(quotes):
        raise FormatError(
            "most mentions in 'clusters' are empty or cut a word in two. With 'text' alone they "
            "are [start, end] in characters; if they count words, give the words as 'tokens'."
        )
    spans = (checked_span(text, *pair, quote) for pair, quote in zip(pairs, quotes, strict=True))
    return _with_spans(document, [[next(spans) for _ in item] for item in clusters if item])


def with_corrections(document: Document, record: Record) -> Document:
    """Reads `checked` and `links`, which say how much of a record a user has looked at."""
    checked, given = record.get("checked"), record.get("links") or []
    if checked not in (None, True, False):
        raise FormatError(f"'checked' is {json.dumps(checked)[:40]}. Make it true or false.")
    if checked is None and not are_links(given):
        # These are the user's own field of that name.
        return document
    if not are_links(given):
        shape = '{"antecedent": [start, end], "anaphor": [start, end], "right": true}'
        raise FormatError(f"each of 'links' should look like {shape}.")
    text = document.text
    links = sorted({_read_link(text, link) for link in given})
    if not all(right for _, _, right in links):
        _check_contradictions(text, links)
    document, words = place_spans(document, (span for link in links for span in link[:2]))
    document.links = [(words[earlier], words[later], right) for earlier, later, right in links]
    document.checked = checked is None or bool(checked)
    return document


def _with_spans(document: Document, clusters: list[list[Range]]) -> Document:
    document, words = place_spans(document, chain.from_iterable(clusters))
    document.clusters = [sorted({words[span] for span in cluster}) for cluster in clusters]
    return document


def _read_entity(text: str, entity: Any) -> list[Range]:
    mentions = entity.get("mentions") if isinstance(entity, dict) else None
    if not isinstance(mentions, list) or not all(isinstance(item, dict) for item in mentions):
        shape = '{"mentions": [{"start": 0, "end": 3, "text": "Ann"}]}'
        raise FormatError(f"each of 'entities' should look like {shape}.")
    return [
        checked_span(text, *_read_pair([item.get("start"), item.get("end")]), item.get("text"))
        for item in mentions
    ]


def _read_members(entities: list[Record]) -> dict[int, list[int]]:
    """A plural keeps its members only while all of them are still entities."""
    places = {str(entity.get("id")): place for place, entity in enumerate(entities)}
    return {
        place: [places[str(member)] for member in members]
        for place, entity in enumerate(entities)
        if isinstance(members := entity.get("members"), list)
        and members
        and all(places.get(str(member), place) != place for member in members)
    }


def _read_pair(pair: Any) -> Range:
    if not is_pair(pair):
        raise FormatError(
            f"a mention's start and end are {json.dumps(pair)[:40]}. Make them two whole numbers."
        )
    return int(pair[0]), int(pair[1])


def are_links(links: Any) -> bool:
    return isinstance(links, list) and all(
        isinstance(link, dict) and {"antecedent", "anaphor"} & link.keys() for link in links
    )


def _read_link(text: str, link: Record) -> Link:
    ends = (link.get("antecedent"), link.get("anaphor"))
    earlier, later = sorted(checked_span(text, *_read_pair(end)) for end in ends)
    if link.get("right") not in (True, False):
        raise FormatError(f"the link of {_show(text, later)} needs 'right', true or false.")
    if earlier == later:
        raise FormatError(f"{_show(text, later)} is linked to itself. Remove that link.")
    return earlier, later, bool(link["right"])


def _check_overlaps(text: str, clusters: list[list[Range]]) -> None:
    owners: dict[Range, int] = {}
    for place, cluster in enumerate(clusters):
        for span in cluster:
            if owners.setdefault(span, place) != place:
                raise FormatError(
                    f"the edits overlap: {_show(text, span)} is in two entities. Remove it from "
                    "one, or merge them."
                )
        if crossing := set(cluster) - set(without_crossing(cluster)):
            raise FormatError(
                f"the edits overlap: {_show(text, min(crossing))} partly covers another mention "
                "of its entity. Remove one of the two."
            )


def _check_contradictions(text: str, links: list[Link]) -> None:
    chains = join_chains(link[:2] for link in links if link[2])
    chain_of = {span: place for place, spans in enumerate(chains) for span in spans}
    for earlier, later, right in links:
        if not right and chain_of.get(earlier, -1) == chain_of.get(later, -2):
            raise FormatError(
                f"the edits overlap: the link of {_show(text, later)} to {_show(text, earlier)} is "
                "marked wrong, but links marked right join them. Remove one of these marks."
            )


def _show(text: str, span: Range) -> str:
    return f"{text[span[0] : span[1]][:60]!r} at {span[0]}–{span[1]}"
