import numpy as np

from spacy_jointcoref.english.speech.conversation import Step, _backward, _forward


def test_the_two_passes_use_one_model():
    rng = np.random.default_rng(0)
    belief, ahead = rng.random((2, 5, 5))
    belief /= belief.sum()
    step = Step(0.3, 40, False, rng.dirichlet(np.ones(5)), np.ones(5), np.ones(5))
    assert np.isclose(
        (_forward(belief, step) * ahead).sum(), (belief * _backward(ahead, step)).sum()
    )
    assert np.isclose(_forward(belief, step).sum(), belief.sum())
