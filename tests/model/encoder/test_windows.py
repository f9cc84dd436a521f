import pytest

from spacy_jointcoref.model.encoder.pieces import speller_of
from spacy_jointcoref.model.encoder.pretrained import read_pretrained
from spacy_jointcoref.model.encoder.windows import windows_of
from spacy_jointcoref.text.tokens import Tokens
from tests.tiny_encoder import write_encoder


@pytest.fixture(scope="module")
def pieces(tmp_path_factory):
    return speller_of(read_pretrained(write_encoder(tmp_path_factory.mktemp("tiny")), 0).tokenizer)


@pytest.fixture
def spelled(base, pieces):
    return lambda text: pieces.of_doc(Tokens([base(text)]), 0)[0].tolist()


def test_a_text_and_its_twin_of_the_other_gender_look_the_same(spelled):
    assert spelled("He saw his dog and it saw him.") == spelled("She saw her dog and it saw her.")
    assert spelled("He saw it.") != spelled("We saw it.")


def test_wrapping_and_curly_quotes_change_no_piece(spelled):
    assert spelled("The “old”  dog\r\nslept.") == spelled('The "old" dog slept.')


def test_each_token_has_its_own_pieces(base, pieces):
    ids, _, first, last = pieces.of_doc(Tokens([base("Zoë's café, the 🙂.")]), 0)
    own = [ids[a : b + 1].tolist() for a, b in zip(first, last, strict=True)]
    words = ["oë", "'s", "café", ",", " the", "🙂", "."]
    assert [x[-len(pieces.of_text(w)) :] for x, w in zip(own, words, strict=True)] == list(
        map(pieces.of_text, words)
    )


@pytest.mark.parametrize("context", [0, 30])
def test_windows_fit_and_own_every_token_once(base, pieces, context):
    tokens = Tokens([base("It rained. We sat. " * 20 + "the cat and " * 60 + "x" * 3000)])
    windows = list(windows_of(tokens, 0, pieces, 60, context))
    assert [r for w in windows for r in range(w.own_start, w.rows.stop)] == list(range(len(tokens)))
    assert max(len(window.pieces) for window in windows) <= 62
    assert tokens.words[windows[0].rows.stop - 1] == "."
    assert (windows[1].rows.start < windows[1].own_start) == bool(context)
