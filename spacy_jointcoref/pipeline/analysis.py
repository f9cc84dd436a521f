"""Resolves a batch of Docs, and keeps every step for those who write or explain the result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from ..arrays import Floats, Ints, choice_probabilities, neighbours
from ..decoders.best_first import best_antecedents
from ..decoders.problem import Constraints, Decoder, Problem, Solution
from ..errors import ConstraintError, CorefError
from ..features.constraints import BatchConstraints, read_with_knowledge
from ..features.known_names import KnownNames
from ..features.space import Graph
from ..model import Scorer, Scores
from ..weights import Resources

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
    solutions = [_checked(decoder(p), p) for p in problems(graph, scores, constraints)]
    labels, antecedents = _merge(graph, scores, solutions)
    confidences = _confidences(graph, scores, labels, antecedents, constraints)
    return Analysis(graph, scores, constraints, solutions, labels, antecedents, confidences)


def require_constraints(decoder: Decoder) -> None:
    if not decoder.honours_constraints:
        raise ConstraintError(
            f"The decoder {type(decoder).__name__} cannot honour must-links, cannot-links or "
            'known names. Use the decoder "constrained" or "ilp", or remove them.'
        )


def problems(
    graph: Graph, scores: Scores, constraints: BatchConstraints | None
) -> Iterator[Problem]:
    """One for each Doc."""
    starts = graph.mentions.doc_starts.tolist()
    pair_starts = np.searchsorted(graph.i, starts).tolist()
    unconstrained = Constraints()
    for doc, first in enumerate(starts[:-1]):
        pairs = slice(*pair_starts[doc : doc + 2])
        yield Problem(
            antecedents=graph.j[pairs] - first,
            anaphors=graph.i[pairs] - first,
            scores=scores.pairs[pairs],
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


def _confidences(
    graph: Graph,
    scores: Scores,
    labels: Ints,
    antecedents: Ints,
    constraints: BatchConstraints | None,
) -> Floats:
    """The model's probability for the mention's cluster. A link that a rule forces is sure."""
    j, i = graph.j, graph.i
    finite = np.nan_to_num(scores.roots, posinf=1e4, neginf=-1e4)
    probabilities, new, _ = choice_probabilities(i, scores.pairs, finite)
    confidences = np.bincount(i, probabilities * (labels[j] == labels[i]), len(labels)).astype(
        float
    )
    if constraints:
        confidences[constraints.merged.must_links[:, 1]] = 1
    # A mention with no antecedent is as sure as the best link that reaches it.
    reached = np.zeros(len(labels))
    linked = np.flatnonzero(antecedents >= 0)
    np.maximum.at(reached, antecedents[linked], confidences[linked])
    alone = np.bincount(labels, minlength=1)[labels] == 1
    return np.minimum(np.select([alone, antecedents < 0], [new, reached], confidences), 1).round(3)
