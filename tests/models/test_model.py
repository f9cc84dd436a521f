from dataclasses import replace

import numpy as np
import pytest
from spacy.util import fix_random_seed

from scripts.sample import read_sample
from spacy_jointcoref.features import space, templates
from spacy_jointcoref.features.default import DEFAULT_FEATURES
from spacy_jointcoref.models import scoring as model_module
from spacy_jointcoref.models.scoring import Scores, build_scorer


@pytest.fixture
def model_and_graph(mentions_of):
    fix_random_seed(0)
    mentions = mentions_of(*(item.text for item in read_sample("dev")))
    model = build_scorer(replace(DEFAULT_FEATURES, min_documents=1), width=8, networks=2)
    model.attrs["space"].fit([mentions])
    model.initialize()
    return model, model.attrs["space"].graph(mentions)


@pytest.mark.parametrize("given", [False, True])
def test_the_gradient_matches_finite_differences(model_and_graph, given):
    model, graph = model_and_graph
    graph.mentions.given[:] = given
    rng = np.random.default_rng(0)
    scores, backprop = model.begin_update(graph)
    sizes = (len(scores.pairs), len(scores.roots), len(scores.pairs))
    slopes = [Scores(*(rng.normal(size=n).astype("f") for n in sizes)) for _ in scores.members]
    backprop(replace(scores, members=slopes))
    # The first pass's clusters are held fixed, as they are in the gradient.
    model.attrs["space"].entity_inputs = lambda *_: scores.entity_inputs

    def loss():
        pairs = zip(model.begin_update(graph)[0].members, slopes, strict=True)
        return sum(
            s.pairs @ d.pairs + s.roots @ d.roots + s.first_pass @ d.first_pass for s, d in pairs
        )

    trained = [name for name in model.param_names if model.has_grad(name)]
    assert {name for name in model.param_names if name not in trained} == {
        name for name in model.param_names if name.endswith("/given") != given
    } | {"regrouping"}
    for name in trained:
        weights, gradient = model.get_param(name).copy(), model.get_grad(name).copy()
        step = 1e-3 * gradient / np.linalg.norm(gradient)
        ends = []
        for moved in (weights + step, weights - step, weights):
            model.set_param(name, moved)
            ends.append(loss())
        assert (ends[0] - ends[1]) / 2e-3 == pytest.approx(np.linalg.norm(gradient), rel=0.05), name


def test_scoring_in_pieces_changes_nothing(model_and_graph, monkeypatch):
    model, graph = model_and_graph
    whole = model.begin_update(graph)[0]
    monkeypatch.setattr(model_module, "_ROWS_SCORED_AT_ONCE", 7)
    monkeypatch.setattr(model_module, "_ROWS_ENCODED_AT_ONCE", 30)
    monkeypatch.setattr(templates, "_ROWS_AT_ONCE", 11)
    monkeypatch.setattr(space, "_MOST_PAIRS_HELD", 0)
    on_demand = model.attrs["space"].graph(graph.mentions)
    in_pieces = model.predict(on_demand)
    assert "inputs" not in vars(on_demand)
    assert in_pieces.pairs == pytest.approx(whole.pairs, abs=1e-5)
    assert in_pieces.roots == pytest.approx(whole.roots, abs=1e-5)
