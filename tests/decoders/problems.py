"""Seeded problems, and slow but plain statements of what a decoder should do."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from spacy_jointcoref.decoders.problem import Constraints, Problem


def links(*pairs: tuple[int, int]) -> np.ndarray:
    return np.array(pairs, dtype=np.int64).reshape(-1, 2)


def problem_of(size: int, scores: dict, roots: list | None = None, **constraints) -> Problem:
    """A problem from `{(antecedent, anaphor): score}`."""
    pairs = sorted(scores, key=lambda pair: pair[::-1])
    return Problem(
        antecedents=links(*pairs)[:, 0],
        anaphors=links(*pairs)[:, 1],
        scores=np.array([scores[pair] for pair in pairs], dtype=np.float32),
        root_scores=np.array(roots or [0] * size, dtype=np.float32),
        constraints=Constraints(**constraints),
    )


def random_constraints(rng: np.random.Generator, size: int) -> Constraints:
    """Constraints that a hidden clustering satisfies, so that they cannot conflict."""
    hidden = rng.integers(0, max(3, size // 4), size)
    pairs = links(*combinations(range(size), 2))
    together = hidden[pairs[:, 0]] == hidden[pairs[:, 1]]
    draws = rng.random(len(pairs)) * size
    return Constraints(
        must_links=pairs[together & (draws < 1)],
        cannot_links=pairs[~together & (draws < 1)],
        agreement=tuple((1 + hidden % kinds) * (rng.random(size) < 0.3) for kinds in (2, 3)),
    )


def random_problem(
    seed: int, size: int = 8, constrained: bool = False, density: float = 0.7
) -> Problem:
    rng = np.random.default_rng(seed)
    anaphors, antecedents = np.nonzero(np.tril(rng.random((size, size)) < density, -1))
    scores, root_scores = rng.normal(0.2, 1, len(anaphors)), rng.normal(0, 0.3, size)
    if seed % 3 == 0:  # Many ties.
        scores, root_scores = scores.round(), root_scores.round()
    return Problem(
        antecedents=antecedents,
        anaphors=anaphors,
        scores=scores,
        root_scores=root_scores,
        constraints=random_constraints(rng, size) if constrained else Constraints(),
    )


def chain(size: int, **constraints) -> Problem:
    """Each mention prefers the one just before it."""
    return Problem(
        antecedents=np.arange(size - 1),
        anaphors=np.arange(1, size),
        scores=np.linspace(1, 2, size - 1),
        root_scores=np.zeros(size),
        constraints=Constraints(**constraints),
    )


def satisfies(labels: np.ndarray, constraints: Constraints) -> bool:
    return (
        all(labels[a] == labels[b] for a, b in constraints.must_links)
        and all(labels[a] != labels[b] for a, b in constraints.cannot_links)
        and all(
            len(set(row[labels == label].tolist()) - {0}) <= 1
            for row in constraints.agreement
            for label in set(labels.tolist())
        )
    )


def objective(problem: Problem, labels: np.ndarray) -> float:
    return problem.gains[labels[problem.antecedents] == labels[problem.anaphors]].sum()


def all_partitions(size: int) -> Iterator[list[int]]:
    if size == 0:
        yield []
        return
    for labels in all_partitions(size - 1):
        for label in range(max(labels, default=-1) + 2):
            yield [*labels, label]


def document(seed: int, size: int, noise: float = 1.0) -> tuple[Problem, np.ndarray]:
    """Noisy scores for a window of pairs and each mention's last few matches, and the truth."""
    rng = np.random.default_rng(seed)
    entities = np.where(rng.random(size) < 0.5, rng.zipf(1.5, size) % 20, 20 + np.arange(size))
    scores, seen = {}, defaultdict(list)
    for anaphor, entity in enumerate(entities.tolist()):
        for antecedent in {*range(max(anaphor - 15, 0), anaphor), *seen[entity][-4:]}:
            mean = 1.5 if entities[antecedent] == entity else -3
            scores[antecedent, anaphor] = rng.normal(mean, noise)
        seen[entity].append(anaphor)
    return problem_of(size, scores), entities
