import random

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_jointcoref.text import long_texts


def test_pieces_spell_the_text_and_fit():
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices(["word", " ", ". ", "\n", "\r\n\r\n", "x" * 30], k=40))
        pieces = list(long_texts.split_text(text, 25))
        assert "".join(pieces) == text
        assert all(0 < len(piece) <= 25 for piece in pieces)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("One two three.\r\n\r\nA. b c d e f g", "One two three.\r\n\r\n"),
        ("One two three. Four\nfive six", "One two three. "),
        ("One two three four five six", "One two three four five "),
    ],
)
def test_a_piece_ends_at_the_strongest_break(text, first):
    assert next(long_texts.split_text(text, 25)) == first


def test_tokens_are_cut_between_sentences(monkeypatch):
    monkeypatch.setattr(long_texts, "PIECE_TOKENS", 7)
    doc = Doc(Vocab(), [*"abc" * 5], sent_starts=[True, False, False] * 5)
    pieces = list(long_texts.token_pieces(doc, doc.vocab))
    assert [len(piece) for piece in pieces] == [6, 6, 3]
    assert [len(sentence) for piece in pieces for sentence in piece.sents] == [3] * 5
