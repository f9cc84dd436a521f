from dataclasses import replace

import numpy as np
import pytest

from spacy_jointcoref.decoders.best_first import BestFirst
from spacy_jointcoref.decoders.constrained import Constrained
from spacy_jointcoref.decoders.edges import EdgeConstrained
from spacy_jointcoref.decoders.problem import Constraints
from spacy_jointcoref.decoders.single_link import SingleLink
from spacy_jointcoref.errors import ConstraintError
from tests.decoders.problems import chain, links, problem_of, random_problem, satisfies

tree_decoders = pytest.mark.parametrize("decoder", [BestFirst(), Constrained(), EdgeConstrained()])


@tree_decoders
def test_ties_go_to_the_root_and_then_to_the_nearer_antecedent(decoder):
    problem = problem_of(3, {(0, 1): 1, (0, 2): 2, (1, 2): 2}, roots=[0, 1, 0])
    assert decoder(problem).antecedents.tolist() == [-1, -1, 1]


@tree_decoders
def test_infinite_root_scores_force_and_forbid_links(decoder):
    problem = problem_of(3, {(0, 1): 9, (0, 2): -2, (1, 2): -3}, roots=[-np.inf, np.inf, -np.inf])
    assert decoder(problem).antecedents.tolist() == [-1, -1, 0]


@pytest.mark.parametrize("decoder", [Constrained(), EdgeConstrained()])
def test_without_constraints_the_result_is_best_first(decoder):
    for seed in range(100):
        problem = random_problem(seed, size=15)
        expected, solution = BestFirst()(problem), decoder(problem)
        assert solution.antecedents.tolist() == expected.antecedents.tolist()
        assert solution.labels.tolist() == expected.labels.tolist()


def test_single_link_makes_every_positive_link():
    problem = problem_of(4, {(0, 1): -9, (0, 2): 1, (1, 2): 2, (2, 3): 0})
    assert SingleLink()(problem).labels.tolist() == [0, 0, 0, 3]


@pytest.mark.parametrize(
    "constraints", [{"cannot_links": links((0, 3))}, {"agreement": (np.array([1, 0, 0, 2]),)}]
)
def test_only_constrained_sees_a_conflict_through_a_chain(constraints):
    problem = problem_of(4, {(0, 2): 3, (0, 3): 4, (2, 3): 2, (1, 3): 1}, **constraints)
    assert Constrained()(problem).antecedents.tolist() == [-1, -1, 0, 1]
    assert EdgeConstrained()(problem).antecedents.tolist() == [-1, -1, 0, 2]


@pytest.mark.parametrize("decoder", [Constrained(), EdgeConstrained()])
def test_the_later_end_of_a_must_link_takes_no_other_antecedent(decoder):
    problem = problem_of(3, {(1, 2): 5}, must_links=links((0, 2)))
    assert decoder(problem).labels.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("gains", "antecedent"),
    [
        ({(1, 2): 3, (0, 3): 2, (1, 3): -2}, 0),
        ({(0, 2): 1, (1, 2): 2, (0, 3): 2}, 0),
        ({(1, 2): 3, (0, 3): 2}, 1),
        ({(1, 2): 1, (1, 3): -2}, -1),
    ],
)
def test_must_linked_mentions_choose_one_antecedent_together(gains, antecedent):
    problem = problem_of(4, gains, must_links=links((2, 3)))
    assert Constrained()(problem).antecedents.tolist() == [-1, -1, antecedent, 2]


def test_a_forced_edge_outranks_a_better_one():
    gains = {(0, 1): 1, (0, 2): 1, (1, 2): 2}
    problem = problem_of(3, gains, must_links=links((0, 2)), cannot_links=links((0, 1)))
    assert EdgeConstrained()(problem).antecedents.tolist() == [-1, -1, 0]


def test_constrained_leaves_a_mention_unlinked_only_if_every_link_is_refused():
    for seed in range(60):
        problem = random_problem(seed, size=14, constrained=True)
        solution = Constrained()(problem)
        labels = solution.labels
        assert satisfies(labels, problem.constraints)
        unused = (problem.gains > 0) & (solution.antecedents[problem.anaphors] < 0)
        for a, b in zip(problem.antecedents[unused], problem.anaphors[unused], strict=True):
            merged = np.where(labels == labels[b], labels[a], labels)
            assert not satisfies(merged, problem.constraints)


def test_constrained_cuts_a_long_chain_at_its_weakest_link():
    labels = Constrained()(chain(50_000, cannot_links=links((0, 49_999)))).labels
    assert np.bincount(labels).tolist() == [1, 49_999]


def test_constrained_rejects_constraints_that_conflict():
    constraints = Constraints(must_links=links((0, 1)), cannot_links=links((0, 1)))
    with pytest.raises(ConstraintError, match="reconcile"):
        Constrained()(replace(chain(2), constraints=constraints))
