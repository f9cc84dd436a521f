"""Writes CoNLL-U with CorefUD's `Entity` attribute."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import accumulate

from .annotated_text import Range
from .brackets import format_brackets, writable_clusters
from .conllu import ATTRIBUTES, PLACEHOLDERS
from .conllu_sentences import NO_TAGS, NO_TREE, make_valid, new_sentences, old_sentences, one_line
from .document import Document

BRIDGES = "bridging links (Bridge)"
MEMBERS = "members of plural entities (SplitAnte)"
_OLD_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=", "Split=")


def format_conllu(document: Document, number: int, losses: Counter[str]) -> str:
    """A document read from CoNLL-U keeps its own lines, and only coreference is written anew.

    Entity and sentence ids hold across a file, so they include the document's number in it.
    """
    if not document.words:
        losses["documents with no words"] += 1
        return ""
    clusters = writable_clusters(document.clusters, losses)
    if "conllu" in document.original:
        clusters = _within_sentences(document, clusters, losses)
        sentences = list(old_sentences(document))
    else:
        sentences = list(new_sentences(document, _sentences_round(document, clusters, losses)))
    lost = make_valid(document, sentences, number)
    losses.update(f"{what} (documents)" for what in lost)
    # A mention's head is counted in words and empty nodes.
    rows = (row for sentence in sentences for row in sentence.rows if "-" not in row[0])
    nodes = [node for node, row in enumerate(rows) if row[0].isdigit()]
    added = _coreference(document, clusters, nodes, lambda place: f"d{number}.{place + 1}", losses)
    for word, row in enumerate(row for sentence in sentences for row in sentence.words):
        row[9] = _with_coreference(row[9], added.get(word, []))
    name = one_line(document.key if document.part else document.name)
    lines = [f"# newdoc id = {name}", f"# global.Entity = {ATTRIBUTES}"]
    if document.part:
        lines.append(f"# meta::part = {document.part}")
    if made_up := [name for name, what in (("UPOS", NO_TAGS), ("HEAD", NO_TREE)) if what in lost]:
        lines.append(f"# {PLACEHOLDERS} = {' '.join(made_up)}")
    for sentence in sentences:
        for row in sentence.rows:
            if not row[0].isdigit():
                row[9] = _with_coreference(row[9], [])
        lines += [*sentence.comments, *map("\t".join, sentence.rows), ""]
    return "\n".join([*lines, ""])


def _coreference(
    document: Document,
    clusters: list[list[Range]],
    nodes: list[int],
    entity_id: Callable[[int], str],
    losses: Counter[str],
) -> dict[int, list[str]]:
    """The items of MISC for each word that has any."""
    brackets = format_brackets(
        clusters,
        lambda place, mention: _opening(document, entity_id(place), mention, nodes),
        entity_id,
    )
    starts = [{start for start, _ in cluster} for cluster in clusters]
    related: dict[tuple[int, str], list[str]] = defaultdict(list)
    for antecedent, anaphor, word, relation in document.bridges:
        if starts[antecedent] and word in starts[anaphor]:
            link = f"{entity_id(antecedent)}<{entity_id(anaphor)}:{relation}"
            related[word, "Bridge"].append(link.removesuffix(":"))
        else:
            losses[BRIDGES] += 1
    for plural, members in document.members.items():
        if all(starts[place] for place in (plural, *members)):
            links = (f"{entity_id(member)}<{entity_id(plural)}" for member in members)
            related[min(starts[plural]), "SplitAnte"] += links
        else:
            losses[MEMBERS] += len(members)
    items = {word: ["Entity=" + "".join(cells)] for word, cells in brackets.items()}
    for (word, attribute), values in related.items():
        items[word].append(f"{attribute}={','.join(values)}")
    return items


def _with_coreference(cell: str, added: list[str]) -> str:
    misc = [item for item in cell.split("|") if item != "_"]
    misc = [item for item in misc if not item.startswith(_OLD_COREFERENCE)]
    for new in added:
        # Attributes are in alphabetical order.
        misc.insert(sum(item.lower() < new.lower() for item in misc), new)
    return "|".join(misc) or "_"


def _opening(document: Document, entity: str, mention: Range, nodes: list[int]) -> str:
    kind = re.sub(r"[-=|()\s]", "_", one_line(document.types.get(mention, "")))
    head = document.mention_heads.get(mention)
    if head is None and document.heads:
        head = document.head_of(mention)
    place = "" if head is None else nodes[head] - nodes[mention[0]] + 1
    return f"{entity}-{kind}-{place}".rstrip("-")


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
