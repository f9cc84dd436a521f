"""Resolves a batch of Docs, and keeps every step for those who write or explain the result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from ..arrays import Bools, Floats, Ints, is_run_start, neighbours
from ..constraints.gathering import BatchConstraints, read_with_knowledge
from ..constraints.known_names import KnownNames
from ..decoders.best_first import best_antecedents
from ..decoders.problem import Constraints, Decoder, Problem, Solution
from ..errors import ConstraintError, CorefError
from ..features.space import Graph
from ..models.scoring import Scorer, Scores
from ..models.storage import Resources
from .confidence import confidences

# Enough tokens to spread numpy's overhead, and few enough to stay in the processor's cache.
BATCH_TOKENS = 6000


@dataclass
class Analysis:
    """Mention numbers run over the whole batch."""

    graph: Graph
    scores: Scores
    constraints: BatchConstraints | None
    solutions: list[Solution]
    labels: Ints
    """The first mention of each mention's cluster."""
    antecedents: Ints
    confidences: Floats
    withdrawn: Bools
    """The mentions that gave way to another boundary for the same head."""


def batches(docs: Iterable[Doc]) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    size = 0
    for doc in docs:
        if batch and size + len(doc) > BATCH_TOKENS:
            yield batch
            batch, size = [], 0
        batch.append(doc)
        size += len(doc)
    if batch:
        yield batch


def analyse(
    docs: Sequence[Doc],
    model: Scorer,
    resources: Resources,
    decoder: Decoder,
    rules: Sequence[str],
    known_names: KnownNames,
) -> Analysis:
    mentions, knowledge = read_with_knowledge(
        docs, resources.lexicon, resources.filters, known_names
    )
    if knowledge:
        require_constraints(decoder)
    graph = model.attrs["space"].graph(mentions)
    scores = model.predict(graph)
    constraints = None
    if decoder.honours_constraints or getattr(decoder, "reads_constraints", False):
        constraints = BatchConstraints(mentions, knowledge, rules)
    must_links = (constraints.merged if constraints else Constraints()).must_links
    stand_ins = _best_boundaries(graph, scores, must_links)
    withdrawn = stand_ins != mentions.number_in_batch
    solutions = [_checked(decoder(p), p) for p in _problems(graph, scores, constraints, withdrawn)]
    labels, antecedents = _merge(graph, scores, solutions)
    sureness = confidences(graph, scores, labels, antecedents, must_links, stand_ins)
    return Analysis(graph, scores, constraints, solutions, labels, antecedents, sureness, withdrawn)


def _best_boundaries(graph: Graph, scores: Scores, must_links: Ints) -> Ints:
    """For each mention, itself, or a better linked one that has its head and another boundary."""
    mentions, gains = graph.mentions, scores.pairs - scores.roots[graph.i]
    best = best_antecedents(graph.i, graph.j, scores.pairs, np.full(len(mentions), -np.inf))
    chosen = best[graph.i] == graph.j
    support = np.full(len(mentions), -np.inf)
    for side in (graph.j, graph.i):
        np.maximum.at(support, side[chosen], gains[chosen])
    support[must_links] = np.inf
    rivals = np.flatnonzero(~mentions.coordinated & ~mentions.given)
    rivals = rivals[np.lexsort((-np.maximum(support[rivals], 0), mentions.head[rivals]))]
    is_best, stand_ins = is_run_start(mentions.head[rivals]), np.arange(len(mentions))
    stand_ins[rivals] = rivals[is_best][np.cumsum(is_best) - 1]
    stand_ins[must_links] = must_links
    return stand_ins


def require_constraints(decoder: Decoder) -> None:
    if not decoder.honours_constraints:
        raise ConstraintError(
            f"The decoder {type(decoder).__name__} cannot honour must-links, cannot-links or "
            'known names. Use the decoder "constrained" or "ilp", or remove them.'
        )


def _problems(
    graph: Graph, scores: Scores, constraints: BatchConstraints | None, withdrawn: Bools
) -> Iterator[Problem]:
    """One for each Doc."""
    kept = ~(withdrawn[graph.j] | withdrawn[graph.i])
    j, i, pair_scores = graph.j[kept], graph.i[kept], scores.pairs[kept]
    starts = graph.mentions.doc_starts.tolist()
    pair_starts = np.searchsorted(i, starts).tolist()
    unconstrained = Constraints()
    for doc, first in enumerate(starts[:-1]):
        pairs = slice(*pair_starts[doc : doc + 2])
        yield Problem(
            antecedents=j[pairs] - first,
            anaphors=i[pairs] - first,
            scores=pair_scores[pairs],
            root_scores=scores.roots[first : starts[doc + 1]],
            constraints=constraints.of_doc(doc) if constraints else unconstrained,
        )


def _checked(solution: Solution, problem: Problem) -> Solution:
    if not isinstance(solution, Solution) or np.shape(solution.labels) != (problem.n_mentions,):
        raise CorefError(
            "The decoder must return a spacy_jointcoref.Solution with one label for each of the "
            f"{problem.n_mentions} mentions. Correct the decoder."
        )
    return solution


def _merge(graph: Graph, scores: Scores, solutions: list[Solution]) -> tuple[Ints, Ints]:
    mentions, j, i = graph.mentions, graph.j, graph.i
    own = mentions.number_in_batch
    labels = np.unique(np.concatenate([s.labels for s in solutions]), return_inverse=True)[1]
    _, firsts, labels = np.unique(
        mentions.in_doc(labels + 1), return_index=True, return_inverse=True
    )
    labels = firsts[labels]
    if all(solution.antecedents is not None for solution in solutions):
        antecedents = np.concatenate([s.antecedents for s in solutions]).astype(np.int64)
        return labels, np.where(
            antecedents < 0, -1, antecedents + mentions.doc_starts[mentions.doc]
        )
    inside = labels[j] == labels[i]
    best = best_antecedents(i[inside], j[inside], scores.pairs[inside], np.full(len(own), -np.inf))
    return labels, np.where(best < 0, neighbours(labels + 1)[0], best)
