from dataclasses import replace

import numpy as np
import pytest
from spacy.util import fix_random_seed
from thinc.api import Adam

from scripts.data.sample import read_sample
from spacy_jointcoref.model import networks
from spacy_jointcoref.model.features import space, templates
from spacy_jointcoref.model.features.default import DEFAULT_FEATURES
from spacy_jointcoref.model.scores import Gradient, Member
from spacy_jointcoref.model.sparse_updates import row_gradient
from spacy_jointcoref.pipeline.parts import NETWORKS, make_recipe


@pytest.fixture
def model_and_graph(mentions_of):
    fix_random_seed(0)
    mentions = mentions_of(*(item.text for item in read_sample("dev")))
    scorer = {"name": NETWORKS, "width": 8, "networks": 2, "weight": 0.7}
    model = make_recipe(features=replace(DEFAULT_FEATURES, min_documents=1), scorers=[scorer])
    model.start([mentions])
    return model, model.graph(mentions)


def backpropagate(model, graph):
    """With a random gradient, which it returns."""
    rng = np.random.default_rng(0)
    scores, backprop = model.begin_update(graph)
    slopes = [Member(*(rng.normal(size=len(x)).astype("f") for x in own)) for own in scores.members]
    backprop(Gradient.of(slopes))
    return scores, slopes


@pytest.mark.parametrize("chosen", [False, True])
def test_the_gradient_matches_finite_differences(model_and_graph, monkeypatch, chosen):
    model, graph = model_and_graph
    graph.mentions.chosen[:] = chosen
    (scorer,), (scores, slopes) = model.layers, backpropagate(model, graph)
    # The first pass's clusters are held fixed, as they are in the gradient.
    (terms,) = scores.terms
    monkeypatch.setattr(
        networks, "_entity_inputs", lambda *_: (terms.shortlist, terms.entity_inputs)
    )

    def loss():
        members = zip(model.begin_update(graph)[0].members, slopes, strict=True)
        return sum(x @ d for member, slope in members for x, d in zip(member, slope, strict=True))

    gradients = {n: scorer.get_grad(n).copy() for n in scorer.param_names if scorer.has_grad(n)}
    for name in scorer.attrs["row_gradients"]:
        rows, values = row_gradient(scorer, name)
        gradients[name] = np.zeros_like(scorer.get_param(name))
        gradients[name][rows] = values
    assert set(gradients) == {n for n in scorer.param_names if n.endswith("/given") == chosen}
    for name, gradient in gradients.items():
        weights, size, ends = scorer.get_param(name).copy(), np.linalg.norm(gradient), []
        for step in (1e-3, -1e-3, 0):
            scorer.set_param(name, weights + step * gradient / max(size, 1e-9))
            ends.append(loss())
        assert (ends[0] - ends[1]) / 2e-3 == pytest.approx(size, rel=0.05), name


def test_an_update_moves_only_the_rows_that_were_used(model_and_graph, mentions_of):
    model, _ = model_and_graph
    graph, (scorer,) = model.graph(mentions_of("Laura smiled. She left.")), model.layers
    before = scorer.get_param("embed_mention/0").copy()
    backpropagate(model, graph)
    model.finish_update(Adam(0.01))
    moved = np.flatnonzero((scorer.get_param("embed_mention/0") != before).any(axis=1))
    assert moved.tolist() == np.unique(graph.inputs["mention"].indices).tolist()


def test_scoring_in_pieces_changes_no_score(model_and_graph, monkeypatch):
    model, graph = model_and_graph
    whole = model.begin_update(graph)[0]
    monkeypatch.setattr(networks, "_ROWS_SCORED_AT_ONCE", 7)
    monkeypatch.setattr(networks, "_ROWS_ENCODED_AT_ONCE", 30)
    monkeypatch.setattr(templates, "_ROWS_AT_ONCE", 11)
    monkeypatch.setattr(space, "_MOST_PAIRS_HELD", 0)
    on_demand = model.graph(graph.mentions)
    in_pieces = model.predict(on_demand)
    assert "inputs" not in vars(on_demand)
    assert in_pieces.pairs == pytest.approx(whole.pairs, abs=1e-5)
    assert in_pieces.roots == pytest.approx(whole.roots, abs=1e-5)
