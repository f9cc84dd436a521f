import random
from types import SimpleNamespace

import numpy as np
import pytest
from spacy.tokens import Span

from spacy_jointcoref.english.names.finder import find_cast
from spacy_jointcoref.english.speech.attribution import attribute
from spacy_jointcoref.english.speech.finder import find_speech
from spacy_jointcoref.english.speech.segments import GIVEN, INFERRED, TAGGED, TRANSCRIPT, UNKNOWN
from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.text.tokens import Tokens


@pytest.fixture(scope="module")
def read(mentions_of):
    """The tokens of some Docs, and their speech with one column an attribute."""
    lexicon = mentions_of("Hello.").lexicon

    def read(*docs):
        tokens = Tokens(docs)
        speech = find_speech(tokens)
        found = attribute(tokens, speech, find_cast(tokens, lexicon, speech.segment))
        columns = {
            "start": [segment.start for segment in speech.segments],
            "end": [segment.end for segment in speech.segments],
            "source": found.sources,
            "speaker": [party.id for party in found.speakers],
            "speaker_row": [party.row for party in found.speakers],
            "addressee": [party.id for party in found.addressees],
            "addressee_row": [party.row for party in found.addressees],
        }
        return tokens, SimpleNamespace(
            segment=speech.segment,
            label_ranges=speech.label_ranges,
            labels=[segment.label for segment in speech.segments],
            **{name: np.array(values, dtype=int) for name, values in columns.items()},
        )

    return read


def named(tokens, rows):
    return " ".join(tokens.words[row] if row >= 0 else "?" for row in rows)


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ('"I have finished," Clara said.', "clara"),
        ("“I can swim,” said Henry. “I never learned,” said Lucy.", "henry lucy"),
        ('"Go," said she.', "she"),
        ('"Go," said the old man, "and stay away."', "man man"),
        ('"Go!" cried Mr. Bennet angrily.', "bennet"),
        ('"Go," said his mother\'s voice.', "mother"),
        ('"Of course," Tom smiled.', "tom"),
        ('Ann turned and said, "I know."', "ann"),
        ('Ann wrote:\n\n"I am well."', "ann"),
        ('"I feel cold," said Henry. "I want to go home."', "henry henry"),
        ('Ann put down the cup. "I must go."', "ann"),
        ('"I must go." Ann put down the cup.\n\nIt rained.', "ann"),
        ('"Tea?" asked Ann.\n\n"No," said Tom.\n\n"Why?"\n\n"I hate it."', "ann tom ann tom"),
        ('"Tea?"\n\n"No."\n\n"Why?" asked Ann.\n\n"I hate it," said Tom.', "ann tom ann tom"),
        ('"Are you well, Tom?" asked Ann.\n\n"I am."', "ann tom"),
        ('"Come in, Ida," said Hugh.\n\n"My boots are wet."', "hugh ida"),
        ('"The pit shut in May," Hugh Orde said.\n\n"Nobody was warned."', "orde orde"),
        ('Mr. Orde stood up and said in a hoarse voice, "It is late."', "orde"),
        ('"It is late," said Ida; and Hugh answered, "So it is."', "ida hugh"),
        ('Ida called out "Wait there!" and ran.', "ida"),
        ("'I don't know the boys' names,' said Ann.", "ann"),
        ("‘I can’t,’ said Ann. ‘It’s late.’", "ann ann"),
        ('Ann said, "I came.\n\n"I saw.\n\n"I won."\n\n"Good," said Tom.', "ann ann ann tom"),
        ("\"He told me, 'I am ill,' and left,\" said Ann.", "ann he"),
        ('He said , " Go . " " No , " said she . " I stay . "', "he she she"),
        ('and so I left , " said Tom . " Why ? " asked Ann .', "tom ann"),
        ('He said the plan "would ruin my life" in court.', "he"),
        ('The so-called "experts" read "I Want You Back" and "War and Peace."', ""),
        ("The boys' dog ate 'em all in the '90s, and was goin' home.", ""),
        ('It is 6" wide and 9" long.', ""),
        ('Run `echo "I am here."` now.', ""),
    ],
)
def test_speakers_of_quotations(base, read, text, speakers):
    tokens, speech = read(base(text))
    assert named(tokens, speech.speaker_row) == speakers


@pytest.mark.parametrize(
    ("text", "addressees"),
    [
        ('"You win," Ann said to the boy.', "boy"),
        ('Ann told Tom, "You win."', "tom"),
        ('"You win, Tom," said Ann.', "tom"),
        ('"You win," said Ann.\n\n"You lose," said Tom.', "tom ann"),
        ('"You win," said Ann.', "?"),
        ('"You win," said Tom.\n\n"He is a fool," said Ann to herself.', "ann ?"),
        ('"You win," said Tom.\n\n"Do I?" thought Ann.', "ann ?"),
        ("ann: hi\nbo_k: hi\ncy: hi\nann: I did. @bo_k did you?", "bo_k ann bo_k bo_k"),
        ("Ann: Hi.\nBo: Did you?\nCy: Ann, did you?\nAnn: No.", "bo ann ann cy"),
    ],
)
def test_addressees(base, read, text, addressees):
    tokens, speech = read(base(text))
    assert named(tokens, speech.addressee_row) == addressees


def test_a_tale_keeps_its_teller(base, read):
    part = '"We rowed all night against the tide, and the cold got into our bones. '
    tale = (part + "We had no bread, and we saw no light on the shore. " * 10 + "\n\n") * 5
    text = (
        '"Who are you?" I asked.\n\n"A sailor," said Orde.\n\n"Tell us all," said Miss Wren.\n\n'
        f'{tale}"\'Pull,\'" said I.\n\n"Go on," said Miss Wren.\n\n{tale}'
    )
    tokens, speech = read(base(text))
    is_long = speech.end - speech.start > 100
    assert named(tokens, speech.speaker_row[is_long]).split() == ["orde"] * 10


def test_sources_and_ids(base, read):
    _, speech = read(base('"Tea?" asked Ann.\n\n"No."\n\n"Why not?"\n\n"I hate it."'))
    assert speech.source.tolist() == [TAGGED, UNKNOWN, INFERRED, UNKNOWN]
    ann, other = speech.speaker[:2]
    assert ann != other
    assert speech.speaker.tolist() == [ann, other] * 2
    assert speech.addressee.tolist() == [other, ann] * 2


def test_an_unclosed_quote_ends_with_its_paragraph(base, read):
    tokens, speech = read(base('Ann said, "I am off.\n\nI watched her go.'))
    assert speech.segment[tokens.word == tokens.word_ids["i"]].tolist() == [0, -1]


def test_a_transcript_with_a_quotation_in_a_turn(base, read):
    tokens, speech = read(base('Dr. Lee: I heard Bo say, "I quit."\nOmar: Why?\nDr. Lee: Pay.'))
    assert speech.labels == ["Dr. Lee", "", "Omar", "Dr. Lee"]
    assert speech.source.tolist() == [TRANSCRIPT, TAGGED, TRANSCRIPT, TRANSCRIPT]
    assert named(tokens, speech.speaker_row) == "lee bo omar lee"
    assert speech.segment[tokens.word == tokens.word_ids["i"]].tolist() == [0, 1]
    assert speech.label_ranges[0] == (0, 2, speech.speaker[3])


def test_given_speakers(base, read):
    doc = base("I came.\n\nDid you? Yes.")
    doc.spans["speakers"] = [Span(doc, 4, 7, "Bo"), Span(doc, 0, 4, "Ann"), Span(doc, 7, 9, "Ann")]
    _, speech = read(base("Hello."), doc)
    assert speech.segment.tolist() == [-1, -1, 0, 0, 0, 1, 1, 1, 2, 2]
    assert (speech.labels, set(speech.source)) == (["Ann", "Bo", "Ann"], {GIVEN})
    assert speech.speaker[0] == speech.speaker[2] == speech.addressee[1]


@pytest.mark.parametrize(
    ("turns", "message"), [([(0, 2, "")], "no label"), ([(0, 2, "A"), (1, 3, "B")], "overlap")]
)
def test_bad_given_speakers(base, read, turns, message):
    doc = base("I came home.")
    doc.spans["speakers"] = [Span(doc, *turn) for turn in turns]
    with pytest.raises(CorefError, match=message):
        read(doc)


def test_a_batch_gives_what_its_docs_give_alone(base, read):
    rng = random.Random(0)
    pieces = ['"', '"', "“", "”", "'", "‘", "’", "said", "Ann", "she", "I", "to", "Tom", ",", "."]
    pieces += ["?", "\n\n", "\nAnn: ", "\nBo: ", "--", "_", "`", "sir", ""]
    texts = [
        "".join(piece + rng.choice(["", " ", " "]) for piece in rng.choices(pieces, k=size % 40))
        for size in range(300)
    ]
    docs = list(base.pipe(texts))
    tokens, together = read(*docs)
    owners = tokens.doc[together.start]
    assert len(set(zip(together.speaker, owners, strict=True))) == len(set(together.speaker))
    for number, doc in enumerate(docs):
        _, alone = read(doc)
        for column in ("start", "end", "speaker_row", "addressee_row"):
            rows = getattr(together, column)[owners == number]
            moved = [row - tokens.doc_starts[number] if row >= 0 else -1 for row in rows]
            assert moved == getattr(alone, column).tolist(), doc.text


@pytest.mark.parametrize(("unit", "count"), [('"Go," said Ann. ', 3000), ("“‘I go. ", 3000)])
def test_thousands_of_quotations_in_one_block(base, read, unit, count):
    _, speech = read(base.make_doc(unit * count))
    assert len(speech.start) == count
