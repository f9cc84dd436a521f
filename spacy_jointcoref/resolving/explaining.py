"""Builds explanations from an analysis of one Doc."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import count

import numpy as np
from spacy.tokens import Span

from ..arrays import Ints
from ..english.mentions.finder import Finder, dropped_by, propose, span_rows
from ..model.scores import Contributions
from ..text.clusters import MENTIONS_KEY, given_mentions
from .analysis import Analysis
from .explanation import Candidate, Explanation

RUNNERS_UP = 3
_SPLIT_AT_ONCE = 256


def explain_span(analysis: Analysis, finder: Finder, span: Span) -> Explanation:
    mentions, filters = analysis.graph.mentions, finder.filters
    number = analysis.find(span)
    if number >= 0:
        return explain_mentions(analysis, [number])[0]
    if given_mentions(span.doc) is not None:
        return Explanation(span, dropped_by="not_given")
    if MENTIONS_KEY in span.doc.spans:
        filters = span.doc.spans[MENTIONS_KEY].attrs.get("filters", filters)
    tokens = mentions.tokens
    proposed = propose(tokens, mentions.speech, finder)
    found = proposed.find(*span_rows(tokens, 0, [span]))
    verdicts = dropped_by(tokens, proposed[found[found >= 0]], filters).tolist()
    return Explanation(
        span, dropped_by=filters[verdicts[0]] if verdicts and verdicts[0] >= 0 else "not_found"
    )


def explain_mentions(analysis: Analysis, numbers: Iterable[int]) -> list[Explanation]:
    graph, scores = analysis.graph, analysis.scores
    numbers = list(numbers)
    shown = _pairs_shown(analysis, numbers)
    every = np.array([pair for pairs in shown for pair in pairs], dtype=np.int64)
    of_pairs = _contributions([terms.of_pairs for terms in scores.terms], every)
    of_roots = _contributions([t.of_roots for t in scores.terms], np.array(numbers, dtype=np.int64))
    rules, spans = _Rules(analysis), analysis.spans
    explanations, pair_places = [], count()
    for place, (number, pairs) in enumerate(zip(numbers, shown, strict=True)):
        chosen = int(analysis.antecedents[number])
        options = {-1: Candidate(None, float(scores.roots[number]), None, of_roots, place)}
        for pair in pairs:
            j, score = int(graph.j[pair]), float(scores.pairs[pair])
            rule = rules.joining(j, number) or rules.separating(j, number)
            options[j] = Candidate(spans[j], score, rule, of_pairs, next(pair_places))
        if chosen not in options:  # joined by a rule or a chain, and never scored
            options[chosen] = Candidate(spans[chosen], 0.0, rules.joining(chosen, number))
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


def _contributions(
    scorers: list[Callable[[Ints], list[Contributions]]], which: Ints
) -> Callable[[int], Contributions]:
    """They cost far more than the scores, so only the last few blocks that were read are kept."""

    @lru_cache(maxsize=4)
    def block(first: int) -> list[list[Contributions]]:
        return [split(which[first : first + _SPLIT_AT_ONCE]) for split in scorers]

    def one(number: int) -> Contributions:
        place = number % _SPLIT_AT_ONCE
        total, *others = (dict(own[place]) for own in block(number - place))
        for name, value in (item for own in others for item in own.items()):
            total[name] = total.get(name, 0.0) + value
        return dict(sorted(total.items(), key=lambda item: -abs(item[1])))

    return one


def _pairs_shown(analysis: Analysis, numbers: list[int]) -> list[list[int]]:
    """For each of these mentions, the pair that was chosen and the runners-up."""
    graph = analysis.graph
    is_other = graph.j != analysis.antecedents[graph.i]
    ranked = np.lexsort((-analysis.scores.pairs, is_other, graph.i))
    first, end = (np.searchsorted(graph.i, numbers, side) for side in ("left", "right"))
    has_choice = np.bincount(graph.i, ~is_other, len(graph.mentions))[numbers] > 0
    end = np.minimum(end, first + RUNNERS_UP + has_choice)
    return [ranked[a:b].tolist() for a, b in zip(first.tolist(), end.tolist(), strict=True)]


class _Rules:
    """Finds the named rule behind a link that was forced or refused."""

    def __init__(self, analysis: Analysis) -> None:
        self.labels = labels = analysis.labels.tolist()
        self._withdrawn = analysis.withdrawn
        self._joins: dict[tuple[int, int], str] = {}
        self._pools: dict[int, str] = {}
        self._separations: dict[frozenset[int], str] = {}
        self._codes: list[tuple[str, dict[int, int]]] = []
        constraints = analysis.constraints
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
