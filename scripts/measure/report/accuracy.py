"""Accuracy overall, by kind of text and by kind of mention."""

from collections import defaultdict
from collections.abc import Iterator

from spacy.tokens import Doc

from spacy_jointcoref.text.clusters import read_clusters, read_info
from spacy_jointcoref.training.examples import span_at

from ...data.model_labelled import WRITTEN
from ...data.parsing import Labelled, Range
from ...data.sources import tne
from .bench import (
    Bench,
    Clusters,
    Column,
    conll_with_interval,
    f1_with_interval,
    key_of,
    response_of,
)

_PRONOUN_KINDS = {
    "he, him, his": "he him his himself",
    "she, her": "she her hers herself",
    "it": "it its itself",
    "they": "they them their theirs themselves",
    "I, we, you": "i me my mine myself we us our ours ourselves you your yours yourself yourselves",
    "this, that": "this that these those",
}
_KINDS = (*_PRONOUN_KINDS, "names", "other phrases")


def overall(bench: Bench) -> Column:
    column: Column = {}
    for title, items, decoder, given in (
        ("OntoGUM", bench.ontogum, "constrained", ""),
        ("OntoGUM", bench.ontogum, "best_first", ""),
        ("OntoGUM", bench.ontogum, "ilp", ""),
        ("OntoGUM, speakers given", bench.ontogum, "constrained", "speakers"),
        ("OntoGUM, mentions given", bench.ontogum, "constrained", "mentions"),
        ("LitBank", bench.litbank, "constrained", ""),
    ):
        docs = bench.resolve(items, decoder, given)
        proved = sum(bool(read_info(doc)["optimal"]) for doc in docs)
        note = f", {proved} proved optimal" if decoder == "ilp" else ""
        pairs = zip(map(key_of, items), map(response_of, docs), strict=True)
        column[title, f"`{decoder}`"] = conll_with_interval(pairs) + note
    news = tne(bench.data, "dev")
    pairs = zip(map(key_of, news), map(_on_listed, news, bench.resolve(news)), strict=True)
    return column | {("TNE", "`constrained`"): conll_with_interval(pairs)}


def _on_listed(item: Labelled, doc: Doc) -> Clusters:
    """The corpus's own phrases, each in the entity of the shortest mention with its head word."""
    mentions = [(span, n) for n, group in enumerate(read_clusters(doc)) for span in group]  # type: ignore[attr-defined]
    entity = {span.root: n for span, n in sorted(mentions, key=lambda pair: -len(pair[0]))}
    clusters = defaultdict(set)
    for phrase in set().union(*item.clusters):
        if (head := span_at(doc, *phrase).root) in entity:
            clusters[entity[head]].add(phrase)
    return [cluster for cluster in clusters.values() if len(cluster) > 1]


def by_text(bench: Bench) -> Column:
    """On the model-labelled dev set. What a model wrote is one kind."""
    pairs = defaultdict(list)
    for item, doc in zip(bench.model_labelled, bench.resolved_model_labelled, strict=True):
        kind = WRITTEN if item.source == WRITTEN else item.name.partition("_")[0]
        pairs[kind].append((key_of(item), response_of(doc)))
    return {(kind, len(own)): conll_with_interval(own) for kind, own in sorted(pairs.items())}


def by_kind(bench: Bench) -> Column:
    tallies: dict[str, list[list[int]]] = {kind: [] for kind in _KINDS}
    for item, doc in zip(bench.ontogum, bench.resolved_ontogum, strict=True):
        key = key_of(item)
        cluster_of = {mention: cluster for cluster in key for mention in cluster}
        for counts in tallies.values():
            counts.append([0, 0, 0])
        for mention, _ in _links(key):
            tallies[_kind(doc, mention)][-1][1] += 1
        for mention, previous in _links(response_of(doc)):
            tallies[_kind(doc, mention)][-1][2] += 1
            tallies[_kind(doc, mention)][-1][0] += previous in cluster_of.get(mention, ())
    return {(kind, sum(t[1] for t in own)): f1_with_interval(own) for kind, own in tallies.items()}


def _links(clusters: Clusters) -> Iterator[tuple[Range, Range]]:
    """Each mention but the first, with the one before it in its cluster."""
    for cluster in map(sorted, clusters):
        yield from zip(cluster[1:], cluster, strict=False)


def _kind(doc: Doc, mention: Range) -> str:
    span = span_at(doc, *mention)
    kinds = (kind for kind, forms in _PRONOUN_KINDS.items() if span.text.lower() in forms.split())
    return next(kinds, "names" if span.root.pos_ == "PROPN" else "other phrases")
