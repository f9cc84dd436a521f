from types import SimpleNamespace

import numpy as np
import pytest

from spacy_jointcoref.decoders.best_first import best_antecedents, tree_solution
from spacy_jointcoref.english.mentions.kinds import NAME
from spacy_jointcoref.model.bundled import bundled_model
from spacy_jointcoref.model.regrouping import EVIDENCE, final_evidence, first_evidence

SURE = {(0, 1): 6, (2, 3): 6}
CROSSING = ((0, 3), (1, 3))


class Names(list):
    @property
    def kind(self):
        return np.full(len(self), NAME)


def scored(gains):
    j, i = np.array(sorted(gains, key=lambda pair: pair[::-1])).T
    graph = SimpleNamespace(j=j, i=i, mentions=Names(range(i.max() + 1)))
    return graph, np.array([gains[pair] for pair in zip(j, i, strict=True)], dtype="f")


def regrouped(gains):
    graph, gains = scored(gains)
    weights = bundled_model().weights("spacy_jointcoref.Regrouping.v1")["regrouping"]
    evidence = final_evidence(graph, gains, weights)
    gains[evidence.pairs] += evidence.weighed(weights)
    roots = np.zeros(len(graph.mentions))
    return tree_solution(best_antecedents(graph.i, graph.j, gains, roots)).labels.tolist()


def test_the_evidence_is_of_every_pair_between_two_groups():
    graph, gains = scored(SURE | {(1, 2): -0.5, (0, 3): 1, (1, 3): 2.5})
    evidence = first_evidence(graph, gains)
    assert evidence.groups.tolist() == [0, 0, 2, 2]
    assert (graph.j[evidence.pairs].tolist(), graph.i[evidence.pairs].tolist()) == ([1], [2])
    named = dict(zip(EVIDENCE, evidence.values[0], strict=True))
    assert named["group_mean_gain"] == pytest.approx(1.5)
    assert np.exp(named["group_pair_count"]) == pytest.approx(3)
    assert np.exp(named["group_anaphor_size"]) == pytest.approx(2)


def test_later_mentions_mend_a_link_that_was_just_missed():
    assert regrouped(SURE | {(1, 2): -0.5} | dict.fromkeys(CROSSING, 3)) == [0, 0, 0, 0]


def test_later_mentions_undo_a_link_that_was_just_made():
    assert regrouped(SURE | {(1, 2): 0.3} | dict.fromkeys(CROSSING, -6)) == [0, 0, 2, 2]


def test_a_sure_link_stays():
    assert regrouped(SURE | {(1, 2): 5} | dict.fromkeys(CROSSING, -6)) == [0, 0, 0, 0]


def test_a_doubtful_link_is_explained_by_its_groups(nlp):
    doc = nlp("The gardener spoke to the cook. The driver waited. Later he left, and he slept.")
    explanations = nlp.get_pipe("joint_coref").explain_all(doc)
    names = {name for each in explanations for c in each.candidates for name in c.contributions}
    assert "group_prior" in names
