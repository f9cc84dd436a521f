"""What the report's sections share: the parsed dev sets, the resolver, and intervals."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc

from spacy_jointcoref import metrics
from spacy_jointcoref.text.clusters import read_clusters

from ...command import PARSES
from ...data import sources
from ...data.model_labelled import both
from ...data.parsing import Labelled, Range, load_base, parse

Clusters = list[set[Range]]
Column = dict[tuple[object, ...], str]
"""A model's figures, by the labels of their rows."""
_RESAMPLES = 1000


class Bench:
    def __init__(self, data: Path, model: str | Path) -> None:
        """`model` is the name of bundled weights, or a pipeline's folder."""
        self.data, self.model, self.base = data, model, load_base("en_core_web_sm")

    @cached_property
    def resolved_ontogum(self) -> list[Doc]:
        return self.resolve(self.ontogum)

    @cached_property
    def ontogum(self) -> list[Labelled]:
        return sources.ontogum(self.data, "dev")

    @cached_property
    def resolved_model_labelled(self) -> list[Doc]:
        return self.resolve(self.model_labelled, given="speakers")

    @cached_property
    def model_labelled(self) -> list[Labelled]:
        return both(self.data, "dev")

    @cached_property
    def litbank(self) -> list[Labelled]:
        return sources.litbank(self.data, "dev")

    def resolver(self, decoder: str = "constrained") -> Any:
        add = partial(spacy.blank("en").add_pipe, "joint_coref")
        if isinstance(self.model, str):
            return add(config={"decoder": decoder, "weights": self.model})
        return add(config={"decoder": decoder}).from_disk(self.model / "joint_coref")  # type: ignore[attr-defined]

    def resolve(
        self, items: Sequence[Labelled], decoder: str = "constrained", given: str = ""
    ) -> list[Doc]:
        """`given` may be "speakers" or "mentions"."""
        docs = parse(items, self.base, PARSES, "dev")
        for doc in docs:
            mentions = [span for group in read_clusters(doc) if len(group) > 1 for span in group]  # type: ignore[attr-defined]
            speakers = list(doc.spans.get("speakers", ()))
            doc.spans.clear()
            if given:
                key, spans = {
                    "speakers": ("speakers", speakers),
                    "mentions": ("coref_mentions", mentions),
                }[given]
                doc.spans[key] = spans
        return list(self.resolver(decoder).pipe(docs))


def key_of(item: Labelled) -> Clusters:
    """Without singletons. A span in two clusters stays in the first."""
    clusters: Clusters = []
    for cluster in item.clusters:
        if len(own := set(cluster).difference(*clusters)) > 1:
            clusters.append(own)
    return clusters


def response_of(doc: Doc) -> Clusters:
    return [{(span.start_char, span.end_char) for span in group} for group in read_clusters(doc)]  # type: ignore[attr-defined]


def conll(pairs: Iterable[tuple[Clusters, Clusters]]) -> float:
    return 100 * metrics.conll_f1(metrics.evaluate(pairs, metrics.CONLL_NAMES))


def conll_with_interval(pairs: Iterable[tuple[Clusters, Clusters]]) -> str:
    counts = [metrics.count(key, response, metrics.CONLL_NAMES) for key, response in pairs]
    return with_interval(counts, lambda sample: 100 * metrics.conll_f1(metrics.summarize(sample)))


def f1_with_interval(tallies: Sequence[Sequence[int]]) -> str:
    """From each unit's counts of right, wanted and given."""

    def f1(sample: Sequence[Sequence[int]]) -> float:
        right, wanted, given = map(sum, zip(*sample, strict=True))
        return 200 * right / max(wanted + given, 1)

    return with_interval(tallies, f1)


def with_interval(units: Sequence[Any], score: Callable[[Sequence[Any]], float]) -> str:
    """The score, with its 95% bootstrap interval over the units."""
    draws = np.random.default_rng(0).integers(len(units), size=(_RESAMPLES, len(units))).tolist()
    low, high = np.percentile([score([units[n] for n in draw]) for draw in draws], (2.5, 97.5))
    return f"{score(units):.1f} ({low:.1f}–{high:.1f})"
