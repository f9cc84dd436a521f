"""What every decoder promises, in any program."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_jointcoref.decoders.best_first import BestFirst
from spacy_jointcoref.decoders.constrained import Constrained
from spacy_jointcoref.decoders.edges import EdgeConstrained
from spacy_jointcoref.decoders.ilp import Ilp
from spacy_jointcoref.decoders.problem import Decoder, kinds_kept
from spacy_jointcoref.decoders.single_link import SingleLink
from tests.decoders.problems import problem_of, random_problem, satisfies

DECODERS = [BestFirst(), SingleLink(), EdgeConstrained(), Constrained(), Ilp(), Ilp(relax=True)]
every_decoder = pytest.mark.parametrize("decoder", DECODERS, ids=lambda it: type(it).__name__)


@every_decoder
def test_it_returns_a_partition_that_keeps_the_constraints_it_honours(decoder):
    assert isinstance(decoder, Decoder)
    for seed in range(30):
        problem = random_problem(seed, 12, constrained=True)
        labels = decoder(problem).labels.tolist()
        assert len(labels) == 12
        assert labels == [labels.index(label) for label in labels]
        # The papers' decoder keeps constraints on single edges only.
        if not isinstance(decoder, EdgeConstrained):
            kept = problem.constraints.only(kinds_kept(decoder))
            assert satisfies(decoder(problem).labels, kept)


@every_decoder
@pytest.mark.parametrize("size", [0, 1, 3])
def test_with_no_pairs_every_mention_is_alone(decoder, size):
    assert decoder(problem_of(size, {})).labels.tolist() == list(range(size))


@every_decoder
def test_a_pickled_copy_shared_by_eight_threads_gives_the_serial_result(decoder):
    problems = [random_problem(seed, 14, constrained=True) for seed in range(24)]
    with ThreadPoolExecutor(8) as pool:
        solutions = list(pool.map(pickle.loads(pickle.dumps(decoder)), problems))
    for problem, solution in zip(problems, solutions, strict=True):
        assert solution.labels.tolist() == decoder(problem).labels.tolist()


def run(script, root):
    """Run in a new process, as imports and HiGHS's workers last for the life of one."""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=root, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_scipy_and_highs_load_only_when_a_decoder_needs_them(root):
    script = """
import sys
from spacy_jointcoref.decoders import best_first
from spacy_jointcoref.decoders import constrained
from spacy_jointcoref.decoders import edges
from spacy_jointcoref.decoders import ilp
from spacy_jointcoref.decoders import reconcile
from spacy_jointcoref.decoders import single_link
from tests.decoders.problems import random_problem
ilp.Ilp()
constrained.Constrained()(random_problem(1, constrained=True))
print("highspy" in sys.modules, "scipy" in sys.modules)
"""
    assert run(script, root) == ["False", "False"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
@pytest.mark.parametrize("order", ["host(), ours()", "ours(), host()"])
def test_the_ilp_works_beside_the_hosts_own_highs_and_after_a_fork(root, order):
    script = f"""
import multiprocessing
import highspy
from spacy_jointcoref.decoders.ilp import Ilp
from tests.decoders.problems import random_problem

def host():
    program = highspy.Highs()
    program.silent()
    program.setOptionValue("threads", 3)
    program.addBinary(obj=1)
    return program.run() == highspy.HighsStatus.kOk

def ours():
    return all(Ilp()(random_problem(seed, 14)).optimal for seed in range(10))

print({order})
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(ours).get(60))
"""
    assert run(script, root) == ["True", "True", "True"]
