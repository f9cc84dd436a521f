import pytest

from spacy_jointcoref.english.rules.letters import letter_links

LETTER = "Dear Ms. Patel,\n\nI got your note, and you are right.\n\nBest regards,\nAnna Lee\n"
LINKS = [["Ms. Patel", "your"], ["I", "Anna Lee"]]


@pytest.fixture
def links(mentions_of):
    def of(*texts):
        mentions = mentions_of(*texts)
        return [[mentions.spans[end].text for end in link] for link in letter_links(mentions)]

    return of


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_letter_names_its_you_and_its_i(links, line_end):
    assert links(LETTER.replace("\n", line_end)) == LINKS


def test_a_signature_ends_with_its_line(links):
    text = "I agree.\n\nYours sincerely,\n\nJohn Reed\nDirector, Acme"
    assert links(text) == [["I", "John Reed"]]


@pytest.mark.parametrize(
    "text",
    [
        "I am glad. Thanks, Ben",
        "I told my dearest love,\nAnna Lee",
        "I am glad.\nThanks,\nBen Reed was a great help.",
        'Dear Anna,\n\nTom said, "You are late."',
        "Dear Anna Lee left early. You missed her.",
    ],
)
def test_what_only_looks_like_a_letter(links, text):
    assert links(text) == []


def test_no_link_leaves_its_letter_or_its_doc(links):
    first, second = "Dear Anna,\n\nI am well.\n\n", "Hi Tom,\n\nAll is well.\n\nCheers,\nMaria\n\n"
    assert links(first + second + "You may reply.") == []
    assert links(first, "You may reply.\n\nCheers,\nMaria") == []
    assert links("Hi", "Tom, you are late.") == []
