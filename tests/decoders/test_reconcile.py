import pickle

import numpy as np
import pytest

from spacy_jointcoref.decoders.constrained import Constrained
from spacy_jointcoref.decoders.problem import Constraints
from spacy_jointcoref.decoders.reconcile import Contradiction, reconcile
from tests.decoders.problems import links, problem_of, random_constraints, satisfies


def test_the_later_built_in_must_link_loses_to_a_cannot_link():
    built_in = Constraints(must_links=links((1, 2), (0, 1)), cannot_links=links((0, 2)))
    result = reconcile(3, Constraints(), built_in)
    assert result.must_links.tolist() == [[1, 2]]
    assert result.cannot_links.tolist() == [[0, 2]]


def test_a_users_must_links_outrank_built_in_cannot_links_and_agreement():
    built_in = Constraints(
        cannot_links=links((0, 2), (0, 3)),
        agreement=(np.array([1, 0, 2, 2]), np.array([1, 1, 0, 2])),
    )
    result = reconcile(4, Constraints(must_links=links((1, 0), (1, 2), (3, 3))), built_in)
    assert result.must_links.tolist() == [[0, 1], [1, 2]]
    assert result.cannot_links.tolist() == [[0, 3]]
    assert [row.tolist() for row in result.agreement] == [[0, 0, 0, 2], [1, 1, 0, 2]]
    assert built_in.agreement[0].tolist() == [1, 0, 2, 2]


def test_a_users_agreement_comes_last_and_outranks_built_in_must_links():
    built_in = Constraints(must_links=links((0, 1)), agreement=(np.array([3, 3]),))
    result = reconcile(2, Constraints(agreement=(np.array([1, 2]),)), built_in)
    assert len(result.must_links) == 0
    assert [row.tolist() for row in result.agreement] == [[3, 3], [1, 2]]


@pytest.mark.parametrize(
    "apart", [{"cannot_links": links((2, 0))}, {"agreement": (np.array([1, 0, 2]),)}]
)
def test_a_users_contradiction_names_its_mentions(apart):
    with pytest.raises(Contradiction) as caught:
        reconcile(3, Constraints(must_links=links((0, 1), (1, 2)), **apart), Constraints())
    assert pickle.loads(pickle.dumps(caught.value)).mentions == (0, 2)


def test_the_result_can_be_satisfied_and_keeps_all_of_the_users_constraints():
    for seed in range(100):
        rng = np.random.default_rng(seed)
        user, joining, parting = (random_constraints(rng, 12) for _ in range(3))
        built_in = Constraints(
            must_links=joining.must_links,
            cannot_links=parting.cannot_links,
            agreement=parting.agreement,
        )
        result = reconcile(12, user, built_in)
        labels = Constrained()(problem_of(12, {}, **vars(result))).labels
        assert satisfies(labels, result)
        assert satisfies(labels, user)
