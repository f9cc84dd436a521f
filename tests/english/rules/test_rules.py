"""Each rule, against scores that say the opposite."""

from dataclasses import replace

import numpy as np
import pytest

from spacy_jointcoref.decoders.constrained import Constrained
from spacy_jointcoref.english.rules.default import DEFAULT_RULES
from spacy_jointcoref.english.rules.of_grammar import own_subject


class Rigged(Constrained):
    def __init__(self, score):
        self.score = score

    def __call__(self, problem):
        scores, roots = np.full(len(problem.scores), self.score), np.zeros(problem.n_mentions)
        return super().__call__(replace(problem, scores=scores, root_scores=roots))


CHAT = "Nina: I agree.\nOmar: I do not.\nNina: I am sorry."
TALK = '"Come in," said Anna.\n\n"Thanks," said Tom.\n\n"Sit down, Tom. You look cold," said Anna.'
LEASE = (
    'Korvo Ltd (the "Buyer") and Marlo Ltd (the "Seller") agree. The Buyer pays the Seller. '
    "We thank the Buyer."
)
ROOMS = "Room 14 is booked. Room 15 is free. The lamp in room 14 is broken."
FIRMS = "We hired Quarn Logistics. We fired Tessel Logistics. We trust Quarn."
CASES = [
    ("same_speaker", True, CHAT, ("I", 0), ("I", 2)),
    ("quoted_speaker", True, '"I am late," Clara said.', ("I", 0), ("Clara", 0)),
    ("correspondents", True, "Dear Anna,\n\nI got your note.", ("Dear Anna", 0), ("your", 0)),
    ("same_name", True, "Anna Novak came. Anna Novak left.", ("Anna Novak", 0), ("Anna Novak", 1)),
    ("conversation", True, TALK, ("You", 0), ("Tom", 1)),
    ("narrator", False, '"Go," I said. "No," said Tom.', ("I", 0), ("Tom", 0)),
    ("defined_names", True, LEASE, ("The Buyer", 0), ("the Buyer", 0)),
    ("different_terms", False, LEASE, ("The Buyer", 0), ("the Seller", 0)),
    ("same_label", True, ROOMS, ("Room 14", 0), ("room 14", 0)),
    ("different_labels", False, ROOMS, ("Room 14", 0), ("Room 15", 0)),
    ("same_spelling", True, "Pay Flow is down. We like PayFlow.", ("Pay Flow", 0), ("PayFlow", 0)),
    ("shortened_name", True, FIRMS, ("Quarn Logistics", 0), ("Quarn", 1)),
    ("different_things", False, FIRMS, ("Quarn Logistics", 0), ("Tessel Logistics", 0)),
    (
        "different_modifiers",
        False,
        "The kitchen door was locked. The garden door stood open.",
        ("The kitchen door", 0),
        ("The garden door", 0),
    ),
    ("they_for_list", True, "Laura and David left. They ran.", ("Laura and David", 0), ("They", 0)),
    ("they_for_two", False, "Laura met David. They laughed.", ("Laura", 0), ("They", 0)),
    (
        "reflexive_subject",
        True,
        "The court heard that the miners had hidden themselves in a barn.",
        ("the miners", 0),
        ("themselves", 0),
    ),
    (
        "pronoun_before_name",
        True,
        "In her will, Mrs. Orr left a farm.",
        ("her", 0),
        ("Mrs. Orr", 0),
    ),
    ("third_person", False, '"We want his help," said Tom.', ("his", 0), ("Tom", 0)),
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
    (
        "different_quoted_speakers",
        False,
        '"Come in," said Anna. "Not now," said the BBC.',
        ("Anna", 0),
        ("the BBC", 0),
    ),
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
    ("different_owners", False, "My car is old. Your car is new.", ("My car", 0), ("Your car", 0)),
    ("different_places", False, "Sudan borders South Sudan.", ("Sudan", 0), ("South Sudan", 0)),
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
