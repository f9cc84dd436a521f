import pytest

from spacy_jointcoref.text.tokenizing import tokenize


@pytest.mark.parametrize("unit", ["*", "#", "()", "'s", "a.", "_", "😀", "http://a/"])
def test_the_tokenizer_never_sees_an_overlong_word(base, unit):
    seen = []

    def tokenizer(text):
        seen.extend(text.split())
        return base.tokenizer(text)

    text = f"Ann can't go. {unit * 900}  She stays."
    doc = tokenize(text, tokenizer)
    assert doc.text == text
    assert max(map(len, seen)) <= 400
    assert [token.norm_ for token in doc[:5]] == ["ann", "can", "not", "go", "."]
    assert [token.text for token in doc[-4:]] == [" ", "She", "stays", "."]


def test_a_run_of_marks_makes_few_tokens(base):
    assert len(tokenize("*" * 8000, base.tokenizer)) == 20


def test_ordinary_text_is_left_to_the_tokenizer(base):
    text = f"See https://a.org/{'x/' * 150} ***now***."
    assert tokenize(text, base.tokenizer).to_bytes() == base.tokenizer(text).to_bytes()
