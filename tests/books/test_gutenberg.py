import pytest

from spacy_jointcoref.books.gutenberg import find_body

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
    assert text[slice(*find_body(text))].strip() == BODY.replace("\n", line_end)
