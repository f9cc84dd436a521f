"""The way from Docs to clusters."""

from collections.abc import Iterator, Sequence

import numpy as np
from spacy.tokens import Doc

from ..arrays import Bools, Ints, neighbours
from ..decoders.best_first import best_antecedents
from ..decoders.problem import Decoder, Problem, Solution, kinds_kept
from ..english.mentions.reading import mention_table, read_phrases
from ..english.rules.known_names import KnownNames
from ..errors import ConstraintError, CorefError
from ..model.entity_types import entity_types
from ..model.model import CorefModel
from ..model.scores import Scores
from .analysis import Analysis
from .boundaries import best_boundaries, corrected_boundaries
from .confidence import confidences
from .gathering import BatchConstraints
from .knowledge import user_constraints, with_known_names, with_linked_spans


def resolve(
    docs: Sequence[Doc],
    model: CorefModel,
    decoder: Decoder,
    rules: Sequence[str],
    names: KnownNames,
) -> Analysis:
    """Each step returns what the next takes, and changes nothing that it was given."""
    reading = with_linked_spans(read_phrases(docs, model.finder))
    reading, known = with_known_names(reading, names, model.lexicon)
    stated = names.stated(known) if names else None
    mentions = mention_table(reading, model.finder, stated)

    scores = model.predict(model.graph(mentions))

    if of_user := user_constraints(mentions, names, known):
        require_constraints(decoder)
    constraints = BatchConstraints(mentions, of_user, rules, kinds_kept(decoder))
    must_links = constraints.merged.must_links
    preferred = best_boundaries(scores, must_links)
    withdrawn = preferred != mentions.number_in_batch

    solutions = [_checked(decoder(p), p) for p in _problems(scores, constraints, withdrawn)]
    labels, antecedents = _merge(scores, solutions)

    return Analysis(
        scores,
        constraints,
        solutions,
        labels,
        antecedents,
        confidences(scores, labels, antecedents, constraints.merged, preferred),
        entity_types(mentions, labels, model.encoder, stated),
        withdrawn,
        corrected_boundaries(scores, labels),
        reading.is_foreign,
    )


def require_constraints(decoder: Decoder) -> None:
    if not decoder.honours_constraints:
        raise ConstraintError(
            f"The decoder {type(decoder).__name__} cannot honour must-links, cannot-links or "
            'known names. Use the decoder "constrained" or "ilp", or remove them.'
        )


def _problems(scores: Scores, constraints: BatchConstraints, withdrawn: Bools) -> Iterator[Problem]:
    """One for each Doc."""
    graph = scores.graph
    kept = ~(withdrawn[graph.j] | withdrawn[graph.i])
    j, i, pair_scores = graph.j[kept], graph.i[kept], scores.pairs[kept]
    starts = graph.mentions.doc_starts.tolist()
    pair_starts = np.searchsorted(i, starts).tolist()
    for doc, first in enumerate(starts[:-1]):
        pairs = slice(*pair_starts[doc : doc + 2])
        yield Problem(
            antecedents=j[pairs] - first,
            anaphors=i[pairs] - first,
            scores=pair_scores[pairs],
            root_scores=scores.roots[first : starts[doc + 1]],
            constraints=constraints.of_doc(doc),
        )


def _checked(solution: Solution, problem: Problem) -> Solution:
    if not isinstance(solution, Solution) or np.shape(solution.labels) != (problem.n_mentions,):
        raise CorefError(
            "The decoder must return a spacy_jointcoref.Solution with one label for each of the "
            f"{problem.n_mentions} mentions. Correct the decoder."
        )
    return solution


def _merge(scores: Scores, solutions: list[Solution]) -> tuple[Ints, Ints]:
    mentions, j, i = scores.graph.mentions, scores.graph.j, scores.graph.i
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
