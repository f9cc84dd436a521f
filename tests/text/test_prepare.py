import pytest
from spacy.tokens import Span

from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.text.prepare import _english_tokenizer, prepare


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Darcy.--He", "Darcy . -- He"),
        ("said,--“I’m", "said , -- “ I ’m"),
        ("Elizabeth;—she", "Elizabeth ; — she"),
        ("Mr.--he", "Mr. -- he"),
        ("(_she_)--_he_,", "( _ she _ ) -- _ he _ ,"),
        ("a**Anna**b", "a ** Anna ** b"),
        ("[Cloud](https://a.org)", "[ Cloud ] ( https://a.org )"),
        ("|Ann|Bo|", "| Ann | Bo |"),
        ("snake_case https://a.org/x--y", "snake_case https://a.org/x--y"),
        ("", ""),
    ],
)
def test_glued_tokens_are_split(base, text, words):
    doc = prepare(base.make_doc(text))
    assert (doc.text, [token.text for token in doc]) == (text, words.split())


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("## Acme Corp\nThe firm grew", ["##", "Acme Corp", "The firm grew"]),
        ("ann: I sent it\nbo: thanks", ["ann:", "I sent it", "bo:", "thanks"]),
        ("He left.\r\n\r\n“I know\r\nthat.” “Good.”", ["He left.", "“I know\r\nthat.”", "“Good.”"]),
    ],
)
def test_sentence_starts_survive_the_parser(base, text, sentences):
    doc = base(prepare(base.make_doc(text)))
    assert [sentence.text.strip() for sentence in doc.sents] == sentences


@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\x85", "\u2028"])
def test_the_parser_sees_any_line_end_as_a_line_feed(base, line_end):
    text = "Ann: I sent\nit.\n\n  Bo: Thanks"
    usual, other = (base(prepare(base.make_doc(text.replace("\n", e)))) for e in ("\n", line_end))
    assert other.text == text.replace("\n", line_end)
    assert other.tensor.tolist() == usual.tensor.tolist()


def test_a_line_end_that_outlives_a_memory_zone_keeps_its_shape(base):
    lexeme = base.vocab["\x85 \t"]
    with base.memory_zone():
        prepare(base.make_doc("a\x85 \tb"))
    assert lexeme.shape_ == "\n \t"


def test_what_the_doc_carried_is_kept(base):
    doc = base.make_doc("Darcy.--He can't go. Ann can.")
    doc.spans["speakers"] = [Span(doc, 0, 5, "A"), Span(doc, 5, 8, "B")]
    doc.spans["speakers"].attrs["from"] = "me"
    doc.set_ents([Span(doc, 5, 6, "PERSON")], default="unmodified")
    doc.user_data["id"] = doc._context = 7
    doc[6].is_sent_start = True
    doc = prepare(doc)
    turns = doc.spans["speakers"]
    assert [(t.text, t.label_) for t in turns] == [("Darcy.--He can't go.", "A"), ("Ann can.", "B")]
    assert (turns.attrs, doc.user_data, doc._context) == ({"from": "me"}, {"id": 7}, 7)
    assert [entity.text for entity in doc.ents] == ["Ann"]
    assert (doc[5].norm_, doc[9].is_sent_start) == ("not", True)


def test_a_parsed_doc_is_refused(base):
    with pytest.raises(CorefError, match="first=True"):
        prepare(base("Ann left."))


def test_no_word_outlives_a_memory_zone(base):
    prepare(base.make_doc("Darcy.--He"))
    stores = base.vocab.strings, _english_tokenizer().vocab.strings
    before = list(map(len, stores))
    with base.memory_zone():
        assert len(prepare(base.make_doc("Zyx1.--Wvu2;—Tsr3"))) == 7
    assert list(map(len, stores)) == before


def test_the_parser_sees_a_letter_and_its_accent_as_one(base):
    composed, apart = (base(prepare(base.make_doc(f"Ren{e}e Roy left."))) for e in ("é", "e\u0301"))
    assert apart.tensor.tolist() == composed.tensor.tolist()
