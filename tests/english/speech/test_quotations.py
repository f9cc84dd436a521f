import pytest
from spacy.tokens import DocBin, Span


def story(text):
    return text.replace("¶", "\n\n")


def speakers(doc):
    return [quotation.speaker_name for quotation in doc._.coref_quotations]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Stop!" Cried Helen.¶"Why?" said the porter.¶"My bag!"', "Helen|the porter|Helen"),
        (
            '"Tea?" asked Ann.¶"Yes," said Tom.¶"And you, Sue?" asked Ann.¶"No, thanks."',
            "Ann|Tom|Ann|Sue",
        ),
        (
            'Mrs Dane and Lucy sat.¶"I am going," said Lucy.¶"Are you?" said her mother.¶"I am."',
            "Lucy|Mrs Dane|Lucy",
        ),
        (
            'Holt looked at me.¶"You are tired, Marsh," said Holt.¶"I am," said I.¶"Sit down."',
            "Holt|Marsh|Holt",
        ),
        (
            "—Where were you? asked Nora.¶—Out, said Colm. I missed the bus.¶—You are late.",
            "Nora|Colm|Colm|Nora",
        ),
        ('"Will you go?" asked Ann.¶"Never," was Tom\'s verdict.', "Ann|Tom"),
        ('"Tea?" asked Ann.¶"No," said Tom.' + '¶"Why?"¶"So."' * 15, "|".join(["Ann|Tom"] * 16)),
        (
            '"The plant will close," said Jon Aker.¶"We have no choice."¶The union is angry. '
            '"It is a disgrace," said Ida Moss.',
            "Jon Aker|Jon Aker|Ida Moss",
        ),
        ('Ida Moss said: "We are tired.¶"Nobody listens," she added.', "Ida Moss|Ida Moss"),
    ],
)
def test_speakers(nlp, text, expected):
    assert speakers(nlp(story(text))) == expected.split("|")


def test_a_listener_who_is_named_nowhere_else(nlp):
    scene = '"Go!" said Ann to the wall.¶' + "It rained. " * 200 + '¶"Stay!" said Ann to the wall.'
    assert speakers(nlp(story(scene))) == ["Ann", "Ann"]


def test_a_list_with_dashes_is_not_dialogue(nlp):
    assert speakers(nlp(story("We need:¶— Two eggs.¶— Some milk."))) == []


def test_an_unknown_speaker_is_never_called_you(nlp):
    doc = nlp(story('"You are wrong."¶"You know I am not."'))
    assert [(q.speaker_name, q.confidence) for q in doc._.coref_quotations] == [(None, 0)] * 2


def test_a_character_speaks_under_the_name_of_its_entity(nlp):
    doc = nlp("Nora Quinn came in. " + "Nora sat down. " * 10 + '"Hello," said Miss Quinn.')
    assert speakers(doc) == ["Nora Quinn"]


def test_i_is_the_speaker_and_you_the_addressee(nlp, phrase):
    doc = nlp(story('"Tea?" asked Ann.¶"No," said Tom.¶"I made it for you."'))
    ann, tom = (phrase(doc, name)._.coref_entity for name in ("Ann", "Tom"))
    last = doc._.coref_quotations[-1]
    assert (last.speaker, last.addressee) == (ann, tom)
    assert (phrase(doc, "I")._.coref_entity, phrase(doc, "you")._.coref_entity) == (ann, tom)


def test_a_speaker_is_not_the_he_of_his_own_words(nlp, phrase):
    doc = nlp('Tom Reed stood up. "We want his help," he said.')
    assert phrase(doc, "he")._.coref_entity.name == "Tom Reed"
    assert phrase(doc, "his")._.coref_entity is None


def test_quotations_survive_a_docbin_and_older_docs_keep_their_speakers(nlp):
    doc = nlp(story('"Tea, Tom?" asked Ann.¶"No," said Tom.'))
    (copy,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    data = [quotation.to_dict() for quotation in doc._.coref_quotations]
    assert (data[0]["text"], data[0]["addressee"]) == ('"Tea, Tom?"', "Tom")
    assert [quotation.to_dict() for quotation in copy._.coref_quotations] == data
    del copy.spans["coref_info"].attrs["quotations"]
    assert [(q.speaker_name, q.addressee) for q in copy._.coref_quotations] == [
        ("Ann", None),
        ("Tom", None),
    ]


@pytest.mark.parametrize("margin", [0, 1])
def test_a_given_turn_may_include_its_marks(nlp, margin):
    doc = nlp.make_doc('"I am here." "I am not."')
    doc.spans["speakers"] = [
        Span(doc, start + margin, start + 6 - margin, label)
        for start, label in ((0, "A"), (6, "B"))
    ]
    doc = nlp(doc)
    assert [doc[1]._.coref_speaker, doc[7]._.coref_speaker] == speakers(doc) == ["A", "B"]
