import pytest

from spacy_jointcoref.books.gutenberg import find_volumes, join_volumes

BODY = "EMMA\n\nShe had heard of Project Gutenberg. It was the end of the matter."


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("header", "licence"),
    [
        ("", ""),
        (
            "Title: Emma\n\n*** START OF THE PROJECT GUTENBERG EBOOK EMMA ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK EMMA ***\n\nUpdated editions will",
        ),
        (
            "*** START OF THIS PROJECT GUTENBERG EBOOK A VERY LONG\nTITLE ***\n\n\n"
            "Produced by A. Volunteer and the\nProofreading Team",
            "End of the Project Gutenberg EBook of Emma\n\n"
            "***END OF THIS PROJECT GUTENBERG EBOOK EMMA***",
        ),
        ("*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*", "End of Project Gutenberg's Emma"),
        ("***START OF THE PROJECT GUTENBERG EBOOK EMMA", ""),
    ],
)
def test_only_the_book_is_kept(header, licence, line_end):
    text = f"{header}\n\n{BODY}\n\n{licence}".replace("\n", line_end)
    assert join_volumes(text, find_volumes(text)).strip() == BODY.replace("\n", line_end)


def test_a_second_volume_is_text_and_keeps_its_offsets():
    mark = "*** {} OF THE PROJECT GUTENBERG EBOOK EMMA ***\n".format
    text = "".join(f"Emma\n{mark('START')}{body}\n{mark('END')}Terms\n" for body in ("One", "Two"))
    volumes = find_volumes(text)
    joined = join_volumes(text, volumes)
    assert joined.split() == ["One", "Two"]
    assert volumes[0][0] + joined.index("Two") == text.index("Two")
