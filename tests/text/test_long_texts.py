import random

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_jointcoref.errors import CorefError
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


def test_a_text_past_the_parsers_limit_is_parsed_in_pieces_and_resolved_as_one(nlp, monkeypatch):
    monkeypatch.setattr(nlp, "max_length", 25)
    text, done = "Helen met Simon.\r\rShe sent him a letter.", []
    doc = long_texts.parse_and_resolve(nlp, text, progress=done.append)
    assert (doc.text, doc[5]._.coref_entity.name, done) == (text, "Helen", [18, 40])


def test_a_pipeline_without_the_resolver_is_refused(base):
    with pytest.raises(CorefError, match="add_pipe"):
        long_texts.parse_and_resolve(base, "Hello.")
