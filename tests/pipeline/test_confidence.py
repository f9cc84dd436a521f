import numpy as np
import pytest

from spacy_jointcoref.decoders.problem import Constraints
from spacy_jointcoref.model.scores import Scores
from spacy_jointcoref.resolving.confidence import confidences


@pytest.mark.parametrize(("genders", "expected"), [((0, 0, 2), 0.5), ((1, 0, 2), 1.0)])
def test_an_entity_that_cannot_agree_is_no_rival(base, component, genders, expected):
    model = component().loaded_model
    scores = Scores.zeros(model.graph(model.read([base("Hale met Orr. She waved.")])))
    scores.pairs[:] = np.where(scores.graph.i == 2, 9, -9)
    labels, antecedents = np.array([0, 1, 1]), np.array([-1, -1, 1])
    constraints = Constraints(agreement=(np.array(genders),))
    sureness = confidences(scores, labels, antecedents, constraints, np.arange(3))
    assert sureness[2] == pytest.approx(expected, abs=0.01)
