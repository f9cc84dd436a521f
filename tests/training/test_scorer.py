import pytest
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_jointcoref.text.clusters import DEFAULT_PREFIX, write_clusters
from spacy_jointcoref.training.evaluation import score_coref

WORDS = "Ann met Bob and she told him her news"
KEY = [[(0, 1), (4, 5), (7, 8)], [(2, 3), (6, 7)]]


def make_doc(clusters, words=WORDS, prefix=DEFAULT_PREFIX):
    doc = Doc(Vocab(), words.split(" "))
    if clusters is not None:
        write_clusters(doc, clusters, prefix)
    return doc


def test_singletons_and_repeated_spans_do_not_count():
    key = make_doc([*KEY, [(7, 9)], [(0, 1), (8, 9)]])
    scores = score_coref([Example(make_doc([*KEY, [(1, 2)]]), key)])
    assert len(scores) == 14
    assert set(scores.values()) == {1}


def test_other_tokens_and_whitespace_align():
    words = "An n \n met Bob and she told him her news"
    predicted = make_doc([[(0, 2), (6, 7), (9, 10)], [(4, 5), (8, 9)]], words)
    assert score_coref([Example(predicted, make_doc(KEY))])["coref_f"] == 1


def test_a_missed_mention_costs_recall_and_anaphoricity():
    predicted = make_doc([KEY[0][1:], KEY[1]], prefix="mine")
    scores = score_coref([Example(predicted, make_doc(KEY))], prefix="mine")
    assert (scores["coref_muc_p"], scores["coref_muc_r"]) == pytest.approx((1, 2 / 3))
    assert scores["coref_mention_r"] == scores["coref_anaphoricity_accuracy"] == 4 / 5


def test_only_annotated_references_count():
    bare, empty = Example(make_doc(KEY), make_doc(None)), Example(make_doc(KEY), make_doc([]))
    perfect = Example(make_doc(KEY), make_doc(KEY))
    assert set(score_coref([bare]).values()) == {None}
    assert score_coref([bare, perfect])["coref_muc_p"] == 1
    assert score_coref([empty, perfect])["coref_muc_p"] == 0.5
