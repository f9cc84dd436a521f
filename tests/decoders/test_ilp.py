import itertools
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import highspy
import numpy as np
import pytest
from scipy.optimize import milp

from spacy_jointcoref.decoders.best_first import BestFirst
from spacy_jointcoref.decoders.ilp import Ilp, budget, highs, separation
from spacy_jointcoref.decoders.problem import Constraints
from spacy_jointcoref.errors import ConstraintError, CorefError, SolverError
from tests.decoders.problems import (
    all_partitions,
    chain,
    document,
    links,
    objective,
    problem_of,
    random_problem,
    satisfies,
)

PARTITIONS = np.array(list(all_partitions(9)))


def brute_force(problem):
    values = (PARTITIONS[:, problem.antecedents] == PARTITIONS[:, problem.anaphors]) @ problem.gains
    constraints = problem.constraints
    apart = constraints.cannot_links.tolist()
    for row in constraints.agreement:
        known = itertools.combinations(np.flatnonzero(row), 2)
        apart += [(a, b) for a, b in known if row[a] != row[b]]
    for a, b in apart:
        values[PARTITIONS[:, a] == PARTITIONS[:, b]] = -np.inf
    for a, b in constraints.must_links:
        values[PARTITIONS[:, a] != PARTITIONS[:, b]] = -np.inf
    return values.max()


@pytest.mark.parametrize("constrained", [False, True])
@pytest.mark.parametrize("density", [0.4, 0.7, 1.0])
def test_it_equals_brute_force(constrained, density):
    for seed in range(30):
        problem = random_problem(seed, 9, constrained, density)
        solution = Ilp()(problem)
        assert satisfies(solution.labels, problem.constraints)
        assert objective(problem, solution.labels) == pytest.approx(brute_force(problem))
        assert (solution.optimal, solution.gap, solution.antecedents) == (True, 0, None)
        assert (solution.pieces, solution.optimal_pieces) == (1, 1)


def test_it_equals_songs_program_with_every_triangle_written_out():
    """Graphs small enough for brute force seldom need branching, so these are chosen to."""
    problems = (random_problem(seed, 14, density=1.0) for seed in itertools.count())
    unproved = (problem for problem in problems if not Ilp(relax=True)(problem).optimal)
    for problem in itertools.islice(unproved, 5):
        pairs = zip(problem.antecedents, problem.anaphors, strict=True)
        linked = dict(zip(pairs, np.eye(len(problem.gains)), strict=True))
        rows = [
            linked[i, j] + linked[i, k] + linked[j, k] - 2 * linked[implied]
            for i, j, k in itertools.combinations(range(14), 3)
            for implied in ((i, j), (i, k), (j, k))
        ]
        best = milp(-problem.gains, integrality=1, bounds=(0, 1), constraints=(rows, -np.inf, 1))
        assert objective(problem, Ilp()(problem).labels) == pytest.approx(-best.fun, rel=1e-4)


def test_it_stays_exact_when_each_round_may_find_few_rows(monkeypatch):
    for limit in ("_MAX_TRIANGLES", "_MAX_PATHS", "_SOURCES_AT_ONCE"):
        monkeypatch.setattr(separation, limit, 2)
    for seed in range(20):
        problem = random_problem(seed, 9, constrained=True)
        assert objective(problem, Ilp()(problem).labels) == pytest.approx(brute_force(problem))


@pytest.mark.parametrize("scale", [1e-9, 1e25])
def test_the_scale_of_the_scores_does_not_matter(scale):
    for seed in range(10):
        problem = random_problem(seed, 9)
        scaled = replace(
            problem, scores=problem.scores * scale, root_scores=problem.root_scores * scale
        )
        assert objective(problem, Ilp()(scaled).labels) == pytest.approx(brute_force(problem))


def test_best_first_is_an_optimum_under_songs_formula_2():
    for seed in range(20):
        problem = random_problem(seed)
        program = highspy.Highs()
        program.silent()
        linked = program.addBinaries(len(problem.gains))
        for anaphor in np.unique(problem.anaphors):
            program.addConstr(linked[problem.anaphors == anaphor].sum() <= 1)
        highs.in_own_thread(partial(program.maximize, (linked * problem.gains).sum()))
        chosen = BestFirst()(problem).antecedents[problem.anaphors] == problem.antecedents
        assert problem.gains[chosen].sum() == pytest.approx(program.getObjectiveValue())


def test_the_rounded_relaxation_is_valid_and_its_gap_covers_the_optimum():
    unproved = 0
    for seed in range(16):
        problem = random_problem(seed, 14, constrained=seed % 2 == 1, density=1.0)
        solution = Ilp(relax=True)(problem)
        assert satisfies(solution.labels, problem.constraints)
        assert solution.optimal == (solution.gap == 0)
        value, best = objective(problem, solution.labels), objective(problem, Ilp()(problem).labels)
        assert best - value <= abs(value) * solution.gap / (1 - solution.gap) + 1e-6
        unproved += not solution.optimal
    assert unproved


def test_wherever_time_runs_out_the_result_is_valid_and_has_a_gap(monkeypatch):
    problem = random_problem(1, 16, constrained=True)
    best = objective(problem, Ilp()(problem).labels)
    # Each look at this clock takes a minute, so each limit ends the search one step later.
    clock = SimpleNamespace(monotonic=itertools.count(step=60).__next__)
    monkeypatch.setattr(budget, "time", clock)
    for minutes in range(100):
        solution = Ilp(time_limit=60 * minutes + 30)(problem)
        assert satisfies(solution.labels, problem.constraints)
        if solution.optimal:
            break
        assert 0 < solution.gap < 1
        assert solution.optimal_pieces == 0
        assert 0.7 * best < objective(problem, solution.labels) <= best + 1e-6
    assert minutes > 2
    assert objective(problem, solution.labels) == pytest.approx(best)


@pytest.mark.parametrize("size", [60, 120], ids=["while branching", "in the relaxation"])
def test_by_default_a_hard_problem_stops_whatever_the_clock_says(monkeypatch, size):
    problem = random_problem(1, size, density=1.0)
    usual = Ilp()(problem)
    monkeypatch.setattr(budget, "time", SimpleNamespace(monotonic=itertools.count(0, 60).__next__))
    loaded = Ilp()(problem)
    assert (loaded.labels.tolist(), loaded.gap) == (usual.labels.tolist(), usual.gap)
    assert 0 < usual.gap < 1


def test_a_hard_problem_stops_at_the_limit_with_a_valid_clustering():
    problem = random_problem(1, 120, constrained=True, density=1.0)
    solution = Ilp(time_limit=0.2)(problem)
    assert satisfies(solution.labels, problem.constraints)
    assert objective(problem, solution.labels) > 0
    assert solution.optimal is False
    assert 0 < solution.gap < 1


@pytest.mark.parametrize(
    ("method", "status"),
    [
        ("run", highspy.HighsStatus.kError),
        ("addRows", highspy.HighsStatus.kError),
        ("getModelStatus", highspy.HighsModelStatus.kInfeasible),
    ],
)
def test_a_solver_failure_is_an_error(monkeypatch, method, status):
    monkeypatch.setattr(highspy.Highs, method, lambda *_: status)
    with pytest.raises(SolverError, match=r"HiGHS, failed to .*'constrained'"):
        Ilp()(random_problem(1))


@pytest.mark.parametrize(
    "option",
    [
        {"time_limit": 0},
        {"time_limit": "5"},
        {"time_limit": float("nan")},
        {"time_limit": True},
        {"relax": "yes"},
        {"split_above": -1},
        {"piece_size": 2.5},
    ],
)
def test_an_invalid_option_is_named(option):
    with pytest.raises(CorefError, match=f"`{next(iter(option))}` is .* Set it to"):
        Ilp(**option)


@pytest.mark.parametrize("root", [-np.inf, np.nan])
def test_scores_that_cannot_be_added_up_are_an_error(root):
    with pytest.raises(CorefError, match="finite scores"):
        Ilp()(problem_of(2, {(0, 1): 1}, roots=[0, root]))


def test_an_infinite_root_score_keeps_a_mention_from_its_candidates():
    problem = problem_of(3, {(0, 1): 5, (0, 2): 1, (1, 2): 2}, roots=[0, np.inf, 0])
    assert Ilp()(problem).labels.tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    "apart", [{"cannot_links": links((0, 1))}, {"agreement": (np.array([1, 2]),)}]
)
def test_constraints_that_conflict_are_an_error(apart):
    with pytest.raises(ConstraintError, match="reconcile"):
        Ilp()(chain(2, must_links=links((0, 1)), **apart))


def test_pieces_break_no_constraint():
    for seed in range(15):
        problem = random_problem(seed, 24, constrained=True, density=0.3)
        solution = Ilp(split_above=5, piece_size=5)(problem)
        assert satisfies(solution.labels, problem.constraints)
        assert solution.optimal is False
        assert solution.optimal_pieces == solution.pieces > 1


def test_a_long_document_loses_little_by_its_pieces():
    problem, entities = document(0, 2000)
    solution, exact = Ilp()(problem), Ilp(split_above=2000)(problem)
    assert (solution.pieces, exact.pieces, exact.optimal) == (20, 1, True)
    assert objective(problem, solution.labels) > 0.99 * objective(problem, exact.labels)
    main_character = solution.labels[entities == 1]
    assert np.bincount(main_character).max() > 0.95 * len(main_character)


@pytest.mark.parametrize(
    "apart",
    [
        {"cannot_links": links((0, 19_999))},
        {"agreement": (np.array([1, *[0] * 19_998, 2]),)},
    ],
)
def test_a_chain_joins_across_pieces_and_carries_its_constraints(apart):
    labels = Ilp()(chain(20_000, **apart)).labels
    assert len(set(labels.tolist())) == 2
    assert satisfies(labels, Constraints(**apart))
