"""Builds explanations from an analysis of one Doc."""

from collections.abc import Iterable, Sequence

import numpy as np
from spacy.tokens import Span

from ..arrays import Ints
from ..clusters import MENTIONS_KEY, given_mentions
from ..mentions.finder import dropped_by, propose, span_rows
from ..models.contributions import pair_contributions, root_contributions
from ..models.scoring import Scorer
from .analysis import Analysis
from .explanation import Candidate, Explanation

RUNNERS_UP = 3


def explain_span(
    analysis: Analysis, model: Scorer, filters: Sequence[str], span: Span
) -> Explanation:
    mentions = analysis.graph.mentions
    number = mentions.find(0, span)
    if number >= 0:
        return explain_mentions(analysis, model, [number])[0]
    if given_mentions(span.doc) is not None:
        return Explanation(span, dropped_by="not_given")
    if MENTIONS_KEY in span.doc.spans:
        filters = span.doc.spans[MENTIONS_KEY].attrs.get("filters", filters)
    tokens = mentions.tokens
    proposed = propose(tokens, mentions.speech)
    found = proposed.find(*span_rows(tokens, 0, [span]))
    verdicts = dropped_by(tokens, proposed[found[found >= 0]], filters).tolist()
    return Explanation(
        span, dropped_by=filters[verdicts[0]] if verdicts and verdicts[0] >= 0 else "not_found"
    )


def explain_mentions(
    analysis: Analysis, model: Scorer, numbers: Iterable[int]
) -> list[Explanation]:
    graph, scores = analysis.graph, analysis.scores
    numbers = list(numbers)
    shown = [_pairs_shown(analysis, number) for number in numbers]
    every = np.array([pair for pairs in shown for pair in pairs], dtype=np.int64)
    of_pairs = iter(pair_contributions(model, graph, scores, every))
    of_roots = root_contributions(model, graph, np.array(numbers, dtype=np.int64))
    rules, spans = _Rules(analysis), graph.mentions.spans
    explanations = []
    for number, pairs, of_root in zip(numbers, shown, of_roots, strict=True):
        chosen = int(analysis.antecedents[number])
        options = {-1: Candidate(None, float(scores.roots[number]), of_root)}
        for pair in pairs:
            j = int(graph.j[pair])
            rule = rules.joining(j, number) or rules.separating(j, number)
            options[j] = Candidate(spans[j], float(scores.pairs[pair]), next(of_pairs), rule)
        if chosen not in options:  # joined by a rule or a chain, and never scored
            options[chosen] = Candidate(spans[chosen], 0.0, {}, rules.joining(chosen, number))
        made = options.pop(chosen)
        others = sorted(options.values(), key=lambda candidate: -candidate.score)
        better = [candidate for candidate in others if candidate.score > made.score]
        # Without a rule against a better one, the mentions that it must be linked to outvoted it.
        causes = [made.constraint, *(c.constraint or rules.pooling(number) for c in better)]
        explanations.append(
            Explanation(
                spans[number],
                made.span,
                float(analysis.confidences[number]),
                [made, *others],
                next(filter(None, causes), None),
            )
        )
    return explanations


def _pairs_shown(analysis: Analysis, number: int) -> list[int]:
    graph = analysis.graph
    pairs = np.arange(*np.searchsorted(graph.i, (number, number + 1)))
    is_other = graph.j[pairs] != analysis.antecedents[number]
    ranked = pairs[np.lexsort((-analysis.scores.pairs[pairs], is_other))]
    return ranked[: RUNNERS_UP + (~is_other).sum()].tolist()


class _Rules:
    """Finds the named rule behind a link that was forced or refused."""

    def __init__(self, analysis: Analysis) -> None:
        self.labels = labels = analysis.labels.tolist()
        self._withdrawn = analysis.withdrawn
        self._joins: dict[tuple[int, int], str] = {}
        self._pools: dict[int, str] = {}
        self._separations: dict[frozenset[int], str] = {}
        self._codes: list[tuple[str, dict[int, int]]] = []
        if (constraints := analysis.constraints) is None:
            return
        kept = set(map(tuple, constraints.merged.must_links.tolist()))
        for name, rule in (constraints.user | constraints.built_in).items():
            for j, i in rule.must_links.tolist():
                if (j, i) in kept:
                    self._joins.setdefault((j, i), name)
                    self._pools.setdefault(j, name)
            for j, i in rule.cannot_links.tolist():
                self._separations.setdefault(frozenset((labels[j], labels[i])), name)
            self._codes += [(name, _by_cluster(analysis.labels, row)) for row in rule.agreement]

    def joining(self, j: int, i: int) -> str | None:
        return self._joins.get((j, i))

    def pooling(self, mention: int) -> str | None:
        return self._pools.get(mention)

    def separating(self, j: int, i: int) -> str | None:
        a, b = self.labels[j], self.labels[i]
        if a == b:
            return None
        if self._withdrawn[j] or self._withdrawn[i]:
            return "other_boundary"
        clashes = (
            name for name, code in self._codes if a in code and b in code and code[a] != code[b]
        )
        return self._separations.get(frozenset((a, b))) or next(clashes, None)


def _by_cluster(labels: Ints, codes: Ints) -> dict[int, int]:
    return dict(zip(labels[codes != 0].tolist(), codes[codes != 0].tolist(), strict=True))
