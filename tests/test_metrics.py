import csv
import random
from dataclasses import astuple
from itertools import combinations, permutations, product

import pytest

from spacy_jointcoref import metrics
from spacy_jointcoref.corpus import read_documents
from spacy_jointcoref.errors import CorefError

# The worked example of Pradhan et al. (2014).
KEY = ["abc", "defg"]
RESPONSE = ["ab", "cd", "fghi"]


def random_clusters(rng, shared=0):
    clusters = [set() for _ in range(rng.randint(1, 4))]
    for mention in [*rng.sample(range(10), rng.randint(0, 9)), *rng.sample(range(10), shared)]:
        rng.choice(clusters).add(mention)
    return [cluster for cluster in clusters if cluster]


@pytest.mark.parametrize(
    ("name", "recall", "precision"),
    [
        ("muc", 2 / 5, 2 / 5),
        ("bcub", 35 / 84, 1 / 2),
        ("ceafm", 4 / 7, 1 / 2),
        ("ceafe", 1.3 / 2, 1.3 / 3),
        ("blanc", (2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
        ("lea", (3 / 3 + 4 / 6) / 7, (2 + 4 / 6) / 8),
        ("mentions", 6 / 7, 6 / 8),
    ],
)
def test_worked_example(name, recall, precision):
    scores = metrics.evaluate([(KEY, RESPONSE)], names=[name])
    assert list(scores) == [name]
    assert scores[name][:2] == pytest.approx((recall, precision))


def test_every_row_of_the_reference_scorer(shared_data):
    folder = shared_data / "reference-coreference-scorers"
    with (folder / "expected.tsv").open() as stream:
        rows = list(csv.reader(stream, delimiter="\t"))[1:]
    assert rows
    for key, response, name, *expected in rows:
        (ours,), (theirs,) = (
            read_documents(folder / "test/DataFiles" / f) for f in (key, response)
        )
        counts = metrics.count(ours.clusters, theirs.clusters)[name]
        assert astuple(counts) == pytest.approx(tuple(map(float, expected))), (response, name)


def test_documents_add_up_as_one_text_would():
    other = ["xy", "z"], ["xyz"]
    names = ["muc", "bcub", "ceafm", "ceafe", "lea"]
    apart = metrics.summarize([metrics.count(KEY, RESPONSE, names), metrics.count(*other, names)])
    joined = metrics.evaluate([(KEY + other[0], RESPONSE + other[1])], names)
    assert apart == {name: pytest.approx(score) for name, score in joined.items()}
    assert metrics.conll_f1(apart) == pytest.approx(
        (apart["muc"].f1 + apart["bcub"].f1 + apart["ceafe"].f1) / 3
    )


def test_ceaf_finds_the_best_of_all_alignments():
    rng = random.Random(0)
    for _ in range(200):
        key, response = random_clusters(rng), random_clusters(rng)
        counts = metrics.count(key, response)
        padded = [*response, *[set()] * (len(key) - len(response))]
        alignments = [list(zip(key, order, strict=False)) for order in permutations(padded)]
        mentions = max(sum(len(a & b) for a, b in pairs) for pairs in alignments)
        entities = max(
            sum(2 * len(a & b) / (len(a) + len(b)) for a, b in pairs) for pairs in alignments
        )
        assert counts["ceafm"].recall_numerator == mentions
        assert counts["ceafe"].recall_numerator == pytest.approx(entities)


def test_blanc_counts_the_links_that_listing_them_gives():
    def links(clusters):
        within = {frozenset(pair) for cluster in clusters for pair in combinations(cluster, 2)}
        across = {frozenset(pair) for a, b in combinations(clusters, 2) for pair in product(a, b)}
        return within, across

    rng = random.Random(1)
    for _ in range(200):
        key, response = random_clusters(rng, shared=2), random_clusters(rng)
        counts = metrics.count(key, response)
        for name, ours, theirs in zip(
            ("blanc_coref", "blanc_noncoref"), links(key), links(response), strict=True
        ):
            both = len(ours & theirs)
            assert astuple(counts[name]) == (both, len(ours), both, len(theirs))


def test_blanc_ignores_a_kind_of_link_that_the_key_lacks():
    assert metrics.evaluate([(["abc"], ["abc"]), (["a"], ["a"])])["blanc"].f1 == 1
    assert metrics.evaluate([(["a", "b"], ["a", "b"])])["blanc"].f1 == 1


def test_a_key_mention_in_two_response_clusters_stays_in_the_first():
    assert metrics.count(["abc"], ["ab", "bc"]) == metrics.count(["abc"], ["ab", "c"])


def test_a_book_whose_clusters_all_overlap_in_one_chain():
    size = 5_000
    key = [{2 * i, 2 * i + 1} for i in range(size)]
    response = [{2 * i + 1, 2 * i + 2} for i in range(size)]
    assert metrics.evaluate([(key, response)])["ceafe"].f1 == pytest.approx(0.5)


def test_nothing_scores_zero():
    for pairs in ([], [([], [])]):
        assert {score.f1 for score in metrics.evaluate(pairs).values()} == {0}


def test_an_unknown_metric_lists_the_known():
    with pytest.raises(CorefError, match="bcub"):
        metrics.count([], [], names=["b3"])
