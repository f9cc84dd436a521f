"""Each rule, against scores that say the opposite."""

from dataclasses import replace

import numpy as np
import pytest
import spacy

from scripts.measure.rules import count_links
from spacy_jointcoref.decoders.constrained import Constrained
from spacy_jointcoref.decoders.problem import Constraints
from spacy_jointcoref.english.rules.default import DEFAULT_RULES
from spacy_jointcoref.english.rules.of_definitions import definition_codes
from spacy_jointcoref.english.rules.of_grammar import own_subject


class Rigged(Constrained):
    def __init__(self, score):
        self.score = score

    def __call__(self, problem):
        scores, roots = np.full(len(problem.scores), self.score), np.zeros(problem.n_mentions)
        return super().__call__(replace(problem, scores=scores, root_scores=roots))


CHAT = "Nina: I agree.\nOmar: I do not.\nNina: I am sorry."
LEASE = (
    'Korvo Ltd (the "Buyer") and Marlo Ltd (the "Seller") agree. The Buyer pays the Seller. '
    "We thank the Buyer."
)
ROOMS = "Room 14 is booked. Room 15 is free. The lamp in room 14 is broken."
CASES = [
    ("same_speaker", True, CHAT, ("I", 0), ("I", 2)),
    ("quoted_speaker", True, '"I am late," Clara said.', ("I", 0), ("Clara", 0)),
    ("correspondents", True, "Dear Anna,\n\nI got your note.", ("Dear Anna", 0), ("your", 0)),
    ("same_name", True, "Anna Novak came. Anna Novak left.", ("Anna Novak", 0), ("Anna Novak", 1)),
    ("narrator", False, '"Go," I said. "No," said Tom.', ("I", 0), ("Tom", 0)),
    ("narrator", False, '"Go," I said. "Ask Ida Wren."', ("I", 0), ("Ida Wren", 0)),
    ("narrator", True, '"Go," I said.\n\nIt rained. I slept.', ("I", 0), ("I", 1)),
    ("third_person", False, '"We want his help," said Tom.', ("his", 0), ("Tom", 0)),
    ("defined_names", True, LEASE, ("The Buyer", 0), ("the Buyer", 0)),
    ("different_terms", False, LEASE, ("The Buyer", 0), ("the Seller", 0)),
    ("different_labels", False, ROOMS, ("Room 14", 0), ("Room 15", 0)),
    ("they_for_list", True, "Helen and Simon left. They ran.", ("Helen and Simon", 0), ("They", 0)),
    ("they_for_two", False, "Helen met Simon. They laughed.", ("Helen", 0), ("They", 0)),
    (
        "reflexive_subject",
        True,
        "The court heard that the miners had hidden themselves in a barn.",
        ("the miners", 0),
        ("themselves", 0),
    ),
    (
        "i_within_i",
        False,
        "The people they met were kind.",
        ("The people they met", 0),
        ("they", 0),
    ),
    ("own_subject", False, "She wrote to Anna.", ("She", 0), ("Anna", 0)),
    ("own_subject", False, "Peter saw him leave.", ("Peter", 0), ("him", 0)),
    ("different_speakers", False, CHAT, ("I", 0), ("I", 1)),
    ("speaker_and_addressee", False, '"I like you," said Tom.', ("I", 0), ("you", 0)),
    ("i_within_i", False, "I met her brother.", ("her brother", 0), ("her", 0)),
    ("own_subject", False, "The workers poll them.", ("The workers", 0), ("them", 0)),
    ("gender", False, "Mr. Hale came. Hale sat. She smiled.", ("Mr. Hale", 0), ("She", 0)),
    (
        "contrasting_modifiers",
        False,
        "The left engine failed. The right engine ran.",
        ("The left engine", 0),
        ("The right engine", 0),
    ),
    (
        "different_names",
        False,
        "Anna Novak met Peter Novak.",
        ("Anna Novak", 0),
        ("Peter Novak", 0),
    ),
]


def test_every_default_rule_has_a_case():
    assert {case[0] for case in CASES} == set(DEFAULT_RULES)


@pytest.mark.parametrize(("rule", "joins", "text", "first", "second"), CASES)
def test_a_rule_outranks_the_scores(base, component, phrase, rule, joins, text, first, second):
    def linked(rules):
        resolver = component(rules=rules)
        resolver._decoder = Rigged(-1.0 if joins else 1.0)
        doc = resolver(base(text))
        ends = {(span.start, span.end) for span in (phrase(doc, *first), phrase(doc, *second))}
        groups = (group for key, group in doc.spans.items() if key.startswith("coref_clusters"))
        return any(ends <= {(span.start, span.end) for span in group} for group in groups)

    assert linked([rule]) == joins
    assert linked([]) != joins


@pytest.mark.parametrize(
    ("text", "parted"),
    [
        ("The workers blame themselves.", []),
        ("The workers took the tools with them.", []),
        ("The workers said that the firm paid them.", [["firm", "them"]]),
    ],
)
def test_own_subject_spares_what_may_corefer(mentions_of, text, parted):
    mentions = mentions_of(text)
    [doc] = mentions.tokens.docs
    heads = mentions.tokens.position[mentions.head[own_subject(mentions).cannot_links]]
    assert [[doc[head].text for head in pair] for pair in heads.tolist()] == parted


def test_a_narrower_phrase_is_not_what_its_abbreviation_stands_for(mentions_of):
    text = "We studied heart failure (HF). Most had HF. Some had severe HF."
    mentions = mentions_of(text)
    defined = [mentions.spans[n].text for n in np.flatnonzero(definition_codes(mentions)[0])]
    assert defined.count("HF") == 2 and "severe HF" not in defined


def test_a_pipeline_that_names_a_retired_rule_opens(base, clusters, tmp_path):
    saved = spacy.blank("en")
    saved.add_pipe("joint_coref", config={"weights": "light", "rules": ["gender"]})
    saved.to_disk(tmp_path)
    config = tmp_path / "config.cfg"
    config.write_text(config.read_text().replace('["gender"]', '["same_label", "they_for_list"]'))
    with pytest.warns(UserWarning, match="'same_label' no longer exists"):
        resolver = spacy.load(tmp_path).get_pipe("joint_coref")
    doc = resolver(base("We visited Tom and Mary. They were well."))
    assert clusters(doc) == [["Tom and Mary", "They"]]


def test_a_link_counts_only_where_the_corpus_marks_both_ends(mentions_of):
    mentions = mentions_of("Ann told Bob that Eve met Tom.")
    labels = np.array([1, 2, 1, 0])
    links = np.array([[0, 1], [0, 2], [1, 2], [0, 3]])
    assert count_links(Constraints(must_links=links), mentions, labels) == (3, 1)
    assert count_links(Constraints(cannot_links=links), mentions, labels) == (3, 2)
    assert count_links(Constraints(agreement=(np.array([1, 1, 2, 3]),)), mentions, labels) == (2, 1)
