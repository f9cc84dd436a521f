"""The way from Docs to clusters."""

from collections.abc import Iterator, Sequence

import numpy as np
from spacy.tokens import Doc

from ..arrays import Bools, Ints, neighbours
from ..decoders.best_first import BestFirst, best_antecedents
from ..decoders.constrained import Constrained
from ..decoders.problem import Constraints, Decoder, Problem, Solution
from ..english.rules.known_names import KnownNames
from ..errors import ConstraintError, CorefError
from ..model.features.space import Graph
from ..model.model import CorefModel
from ..model.scores import Scores
from .analysis import Analysis
from .boundaries import best_boundaries, corrected_boundaries
from .confidence import confidences
from .gathering import BatchConstraints, read_with_knowledge

_PEOPLE_APART = "different_names"


def resolve(
    docs: Sequence[Doc],
    model: CorefModel,
    decoder: Decoder,
    rules: Sequence[str],
    known_names: KnownNames,
) -> Analysis:
    mentions, of_user = read_with_knowledge(docs, model.finder, known_names)
    if of_user:
        require_constraints(decoder)
    graph = model.graph(mentions)
    scores = model.predict(graph)

    if type(decoder) is BestFirst and _PEOPLE_APART in rules:
        # Best-first follows no other rule, but it must not make two people one.
        decoder, rules = Constrained(), [_PEOPLE_APART]
    constraints = None
    if decoder.honours_constraints or getattr(decoder, "reads_constraints", False):
        constraints = BatchConstraints(mentions, of_user, rules)
    must_links = (constraints.merged if constraints else Constraints()).must_links
    preferred = best_boundaries(scores, must_links)
    withdrawn = preferred != mentions.number_in_batch

    solutions = [_checked(decoder(p), p) for p in _problems(graph, scores, constraints, withdrawn)]
    labels, antecedents = _merge(graph, scores, solutions)
    sureness = confidences(graph, scores, labels, antecedents, must_links, preferred)
    if scores.boundaries is not None:
        mentions.correct_boundaries(*corrected_boundaries(scores, labels))
    return Analysis(scores, constraints, solutions, labels, antecedents, sureness, withdrawn)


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
