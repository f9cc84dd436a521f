import math
import re

import pytest

from scripts.data.parsing import Labelled
from scripts.measure.retrieval import Bm25, compare, make_queries, named_entities, terms_of

TEXT = "Anna Hale bought old boats. She painted green doors. The woman sold red apples."


def labelled(text, name):
    mentions = [found.span() for found in re.finditer(f"{name}|She|The woman", text)]
    return Labelled(name, "test", text, [mentions])


def test_scores_follow_the_formula():
    index = Bm25(["cat cat dog", "dog", "bird fish"])
    rarity, damping = math.log(1 + 2.5 / 1.5), 1.2 * (0.25 + 0.75 * 3 / 2)
    expected = rarity * 2 * 2.2 / (2 + damping)
    assert index.scores(["cat", "unseen"]) == pytest.approx([expected, 0, 0])


def test_a_tie_counts_as_its_share():
    index = Bm25(["cat", "cat", "dog"])
    assert [index.finds(["cat"], answer) for answer in range(3)] == [0.5, 0.5, 0]


def test_queries_are_told_apart_by_how_their_sentence_refers(base):
    doc = base(TEXT)
    entities = named_entities(labelled(TEXT, "Anna Hale"), doc)
    queries = list(make_queries(doc, 0, entities, set(terms_of(TEXT))))
    assert [query.kind for query in queries[::2]] == ["Name", "Pronoun", "Description"]
    assert [query.kind for query in queries[1::2]] == ["No entity"] * 3
    assert {query.terms[:2] for query in queries[::2]} == {("anna", "hale")}
    assert set(queries[4].terms[2:]) < {"sold", "red", "apples"}


def test_a_resolved_pronoun_tells_like_chunks_apart(nlp):
    names = "Anna Beth Clara Diana Emma Fiona Grace Helen Irene Julia".split()
    items = [
        labelled(f"{name} Hale came home.\n\nShe painted doors.", f"{name} Hale") for name in names
    ]
    rows = {row[0]: row for row in compare(items, list(nlp.pipe(i.text for i in items)), 25)}
    _, count, plain, resolved, *_, gold = rows["Pronoun"]
    assert (count, gold) == ("10", "100.0")
    assert float(plain) <= 10 < 80 <= float(resolved)
