import pytest

from spacy_jointcoref import resolve_text
from spacy_jointcoref.text.mail import mail_turns


def parts(text):
    turns = [turn for turn in mail_turns(text) if turn.start < turn.end]
    assert all(text.startswith(turn.label, turn.label_start) for turn in turns)
    return [(t.label, t.to, text[t.start : t.end].strip("> \r")) for t in turns]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Ida Moss", "Ida Moss"),
        ("Ida Moss <ida@example.org>", "Ida Moss"),
        ('"Moss, Ida" <ida@example.org>', "Ida"),
        ("Ida Moss, PhD <ida@example.org>", "Ida Moss"),
        ("Ida O'Neil (Sales) [mailto:ida@example.org]", "Ida O'Neil"),
        ("<ida@example.org>", "ida@example.org"),
        ("ida@example.org", "ida@example.org"),
        ("Ida Moss, Raj Rao", ""),
        ("Ida Moss; Raj Rao", ""),
        ("Ida <ida@example.org>,\n Raj <raj@example.org>", ""),
        ("ida@example.org, Raj <raj@example.org>", ""),
        ("undisclosed-recipients:;", ""),
    ],
)
def test_a_sole_recipient(written, name, line_end):
    text = f"From: Leo Park\nTo: {written}\nSubject: rent\n\nI paid.\n".replace("\n", line_end)
    assert parts(text) == [("Leo Park", name, "I paid.")]


@pytest.mark.parametrize(
    "opening",
    [
        "On Tue, 4 Mar 2025 at 09:12, Ida Moss <ida2@example.org> wrote:",
        "On Tue, Mar 4, 2025 at 9:12\u202fAM Ida Moss <\nida@example.org> wrote:",
        "On Tue, Mar 04, 2025 at 09:12:01AM +0100, Ida Moss wrote:",
        "> On 4 Mar 2025, at 09:12, Ida Moss <ida@example.org> wrote:\n>",
        "Ida Moss <ida@example.org> wrote:\n",
    ],
)
def test_a_quoted_reply_has_its_own_writer(opening):
    text = f"From: Leo Park\nTo: Raj Rao\n\nI paid.\n\n{opening}\n> I asked.\n>> Who?\n\nSo there."
    assert parts(text) == [
        ("Leo Park", "Raj Rao", "I paid."),
        ("Ida Moss", "Leo Park", "I asked."),
        ("Leo Park", "Raj Rao", "So there."),
    ]


def test_an_earlier_mail_under_its_own_headers():
    text = "From: Leo\nTo: Ida\n\nI paid.\n\nFrom: Ida\nSent: Monday\nTo: Raj\n\nI asked."
    assert parts(text) == [("Leo", "Ida", "I paid."), ("Ida", "Raj", "I asked.")]


@pytest.mark.parametrize(
    "text",
    [
        "The old man wrote:\n\n> I am well.",
        "On 3 May, she wrote:\n\n> I am well.",
        "On 3 May, Ida wrote:\n\nI am well.",
        "I read on. " * 30 + "\n\nFrom: Leo\nTo: Ida\n\nCome home.\n\nI went.",
    ],
)
def test_prose_is_no_mail(text):
    assert mail_turns(text) == []


def test_i_is_the_writer_and_you_the_recipient(base, component):
    text = (
        "From: Leo Park <leo@example.org>\nTo: {}\n\nI paid you on Monday.\n\n"
        "On 4 Mar 2025, at 09:12, Ida Moss <ida@example.org> wrote:\n> I asked you twice.\n"
    )
    resolve = component(weights="light")
    for readers, you in (("Raj Rao", "Raj Rao"), ("Raj Rao, Mia Ek", "you")):
        resolved = resolve_text(resolve(base(text.format(readers))), first_and_second_person=True)
        assert f"Park paid {you} on Monday." in resolved.text
        assert "Moss asked Leo Park twice." in resolved.text
