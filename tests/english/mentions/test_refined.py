"""Labels, placeholders and definitions, and the mentions that come of them."""

import random

import pytest

from spacy_jointcoref.english.mentions.definitions.finder import find_definitions
from spacy_jointcoref.english.mentions.identifiers import find_labels
from spacy_jointcoref.english.mentions.refined import find_refined_phrases
from spacy_jointcoref.english.rules.default import DEFAULT_RULES
from spacy_jointcoref.english.rules.registry import RULES
from spacy_jointcoref.text.tokens import Tokens


@pytest.fixture(scope="module")
def phrases_of(mentions_of):
    def find(text):
        mentions = mentions_of(text)
        found = find_refined_phrases(mentions.tokens, mentions.lexicon)
        return {span.text for span in found.spans(mentions.tokens)}

    return find


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("Please cancel order 5120 today.", "order 5120", "5120"),
        ("Invoice No. 77 is late.", "Invoice No. 77", "Invoice No"),
        ("Nothing in Section 4.2(a) applies.", "Section 4.2(a)", "Section 4.2(a"),
        ("The manager of {store} called.", "The manager of {store}", "store"),
        ("We sued Halvard Widgets, Inc. last year.", "Halvard Widgets, Inc.", "Inc."),
        ("can you ping tomasz? he has the keys", "tomasz", "ping"),
        ("He chairs the Oil and Gas Authority.", "the Oil and Gas Authority", "Gas"),
    ],
)
def test_what_the_parser_cuts_is_kept_whole(phrases_of, text, wanted, unwanted):
    found = phrases_of(text)
    assert wanted in found
    assert unwanted not in found


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("See Fig. 3 and figure 3.", ["figure 3", "figure 3"]),
        ("Ticket #55 is ticket 55.", ["ticket 55", "ticket 55"]),
        ("Invoice INV-2041 is late. We chased INV-2041.", ["inv-2041", "inv-2041"]),
        ("Read Appendix B and annex C.", ["appendix b", "annex c"]),
        ("We order 3 pizzas on May 4, in the plan I made.", []),
    ],
)
def test_labels(base, text, keys):
    assert [label.key for label in find_labels(Tokens([base(text)]))] == keys


DEFINITIONS = [
    (
        "It is made between Halvard, Inc., a Delaware corporation with offices at 12 Main Street, "
        "Dover (hereinafter referred to as the “Company”), and Joan Pritt, an individual "
        "(“Consultant”). Consultant will invoice the Company.",
        [("halvard , inc.", 1), ("joan pritt", 1)],
    ),
    (
        "(1) BRINDLE FOODS LIMITED (company number 01234567) whose office is at 4 Mill Lane (the "
        '"Customer").',
        [("brindle foods limited", 0)],
    ),
    ('Norfield plc, hereinafter called "the Lender", agrees.', [("norfield plc", 0)]),
    ("Tessel GmbH (the Licensor) agrees. The Licensor signs.", [("tessel gmbh", 1)]),
    ('"Supplier" means Quarn Ltd. Supplier Personnel and a Supplier may go.', [("quarn ltd.", 0)]),
    ("Ardent Bank, as Lender, signs. We owe Lender interest.", [("ardent bank", 1)]),
    ('Velmont Inc. ("Velmont" or the "Vendor") sells. The Vendor pays.', [("velmont inc.", 1)]),
    ('He lets the house at 4 Elm Road (the "Premises"). The Premises are old.', [("the house", 1)]),
    ("We track net promoter score (NPS). NPS rose.", [("net promoter score", 1)]),
    ("The RDA (Road Design Agency) met. The Road Design Agency agreed.", [("rda", 1)]),
    ("They built a tool called Finchly. Finchly is free.", [("a tool", 1)]),
    ("Marrow Point, locally known as the Needle, is a cliff.", [("marrow point", 0)]),
    ("Laura called David. Leiden (the Netherlands) is far. Ann Lee (MP) met an MP.", []),
    ('He said bonjour ("Hello") and was named Coach.', []),
]


@pytest.mark.parametrize(("text", "expected"), DEFINITIONS)
def test_definitions_and_their_uses(base, text, expected):
    tokens = Tokens([base(text)])
    found = [
        (" ".join(tokens.words[slice(*definition.named)]), len(definition.uses))
        for definition in find_definitions(tokens)
    ]
    assert found == expected


PIECES = [
    "(", ")", '"', "“", "”", ",", ".", "the", "Buyer", "Acme Ltd", "Inc.", "hereinafter", "called",
    "known as", "as", "means", "or", "ABC", "A Big Cat", "Order", "12", "#", "-", "{x}", "[A_1]",
    "is", "which", "\n\n", "they", "met", "Ann", "we", "of", "&", "a firm", "'s", "each",
    "_", "No.",
]  # fmt: skip


@pytest.mark.parametrize("seed", range(2))
def test_any_jumble_of_cues_stays_within_its_doc(mentions_of, seed):
    rng = random.Random(seed)
    for _ in range(30):
        texts = [" ".join(rng.choices(PIECES, k=rng.randint(0, 12))) for _ in range(4)]
        mentions = mentions_of(*texts)
        tokens = mentions.tokens
        found = find_refined_phrases(tokens, mentions.lexicon)
        assert ((found.start <= found.head) & (found.head < found.end)).all(), texts
        assert (tokens.doc[found.start] == tokens.doc[found.end - 1]).all(), texts
        for name in DEFAULT_RULES:
            constraints = RULES[name](mentions)
            for earlier, later in (constraints.must_links.T, constraints.cannot_links.T):
                assert (mentions.doc[earlier] == mentions.doc[later]).all(), (name, texts)
