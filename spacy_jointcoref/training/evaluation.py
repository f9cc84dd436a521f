"""The scorer that `spacy train` and `spacy evaluate` call."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example

from ..metrics import CONLL_NAMES, conll_f1, evaluate
from ..text.clusters import (
    CANNOT_LINK_PREFIX,
    DEFAULT_PREFIX,
    INFO_KEY,
    groups_under,
    read_clusters,
    read_info,
)
from .gold import LINKS

_Clusters = list[list[tuple[int, int]]]
_LABELS = {"muc": "muc", "bcub": "bcub", "ceafe": "ceafe", "mentions": "mention"}


def score_coref(
    examples: Iterable[Example], *, prefix: str = DEFAULT_PREFIX, **kwargs: Any
) -> dict[str, float | None]:
    """Scores as OntoNotes is scored, without singletons. Unannotated examples do not count."""
    pairs = []
    for example in examples:
        reference, predicted = example.reference, example.predicted
        key = read_clusters(reference) or read_clusters(reference, prefix)
        if (key or INFO_KEY in reference.spans) and read_info(reference).get("scope") != LINKS:
            response = read_clusters(predicted, prefix)
            pairs.append((_by_offsets(reference, key), _by_offsets(predicted, response)))
    scores = evaluate(pairs, (*CONLL_NAMES, "mentions"))
    result = {"coref_f": conll_f1(scores)}
    for name, label in _LABELS.items():
        result[f"coref_{label}_p"] = scores[name].precision
        result[f"coref_{label}_r"] = scores[name].recall
        result[f"coref_{label}_f"] = scores[name].f1
    result["coref_anaphoricity_accuracy"] = _anaphoricity_accuracy(pairs)
    return {name: value if pairs else None for name, value in result.items()}


def judged_links(examples: Iterable[Example]) -> Iterator[bool]:
    """For each link that a user judged singly, whether the clusters agree with it."""
    for example in (e for e in examples if read_info(e.reference).get("scope") == LINKS):
        clusters = enumerate(read_clusters(example.predicted))
        entity = {(s.start_char, s.end_char): n for n, group in clusters for s in group}
        wrong = groups_under(example.reference, CANNOT_LINK_PREFIX)
        for groups, is_right in ((read_clusters(example.reference), True), (wrong, False)):
            for group in groups:
                for a, b in pairwise((span.start_char, span.end_char) for span in group):
                    yield (entity.get(a, -1) == entity.get(b, -2)) == is_right


def changed_links(before: Doc, after: Doc) -> list[tuple[Span, Span | None, Span | None]]:
    """Each mention that has changed its entity, with the mention before it in the old and the new.

    Mentions are matched by their heads, since a model may move their boundaries.
    """
    old, new = (
        {
            later.root.i: (later, earlier, group)
            for group in read_clusters(doc)
            for earlier, later in pairwise(group)
        }
        for doc in (before, after)
    )
    changes = []
    for head in sorted(old.keys() | new.keys()):
        mention = (old.get(head) or new[head])[0]
        (_, was, _), (_, now, entity) = (own.get(head, (None, None, ())) for own in (old, new))
        if was is None or all(other.root.i != was.root.i for other in entity):
            changes.append((mention, was, now))
    return changes


def _by_offsets(doc: Doc, groups: list[SpanGroup]) -> _Clusters:
    """Offsets that skip whitespace, in which spaCy lets an Example's two texts differ."""
    before = [0]
    for token in doc:
        before.append(before[-1] + len("".join(token.text.split())))
    clusters = []
    seen: set[tuple[int, int]] = set()
    for group in groups:
        mentions = {(before[span.start], before[span.end]) for span in group} - seen
        if len(mentions) > 1:
            seen |= mentions
            clusters.append(sorted(mentions))
    return clusters


def _anaphoricity_accuracy(pairs: list[tuple[_Clusters, _Clusters]]) -> float:
    """The share of the key's mentions rightly said to have an antecedent, or to have none."""
    right = total = 0
    for key, response in pairs:
        anaphors = {mention for cluster in response for mention in cluster[1:]}
        for cluster in key:
            right += (cluster[0] not in anaphors) + len(anaphors.intersection(cluster[1:]))
            total += len(cluster)
    return right / total if total else 0.0
