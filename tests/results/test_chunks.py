import random
from itertools import pairwise

import pytest

from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.results.chunks import resolve_chunks
from spacy_jointcoref.text.clusters import write_clusters

STORY = (
    "{Ann Lee|a} runs {a mill|b}. {She|a} loves {it|b}.\r\n\r\n"
    "{She|a} wakes early. {Her|a} dog follows {her|a}.\r\n\r\n"
    "{It|b} is old."
)


def resolved(doc, size, **options):
    return [chunk.resolved.strip() for chunk in resolve_chunks(doc, size, **options)]


def test_paragraphs_stay_whole_and_name_each_entity_once(annotate):
    assert resolved(annotate(STORY), 52) == [
        "Ann Lee runs a mill. She loves it.",
        "Ann Lee wakes early. Her dog follows her.\r\n\r\nThe mill is old.",
    ]


def test_a_long_paragraph_is_cut_between_sentences(annotate):
    assert resolved(annotate(STORY), 20) == [
        "Ann Lee runs a mill.",
        "Ann Lee loves the mill.",
        "Ann Lee wakes early.",
        "Ann Lee's dog follows her.",
        "The mill is old.",
    ]


def test_a_long_sentence_is_not_cut_inside_a_mention(annotate):
    assert resolved(annotate("We all met {Ann Lee|a} there"), 15) == ["We all met", "Ann Lee there"]


def test_options_are_those_of_resolved_text(annotate):
    doc = annotate("{Acme|a} grew fast.\n\n{The firm|a:0.6} hired.")
    assert resolved(doc, 20)[1] == "The firm hired."
    assert resolved(doc, 20, descriptions=True)[1] == "Acme hired."
    assert resolved(doc, 20, descriptions=True, min_confidence=0.9)[1] == "The firm hired."


def test_chunks_cover_any_text(base):
    rng = random.Random(0)
    pieces = ["Ann", "left.", "\n\n", "  ", "\r\n", "“Go”", "x" * 30, "a,b,c", "🙂", "# Title\n"]
    for _ in range(100):
        doc = base.make_doc(" ".join(rng.choices(pieces, k=rng.randint(0, 20))))
        write_clusters(doc, [])
        size = rng.choice([1, 3, 10, 40])
        chunks = resolve_chunks(doc, size)
        assert "".join(chunk.resolved for chunk in chunks) == doc.text
        assert all(0 < chunk.end - chunk.start <= size for chunk in chunks)
        assert all(one.end == other.start for one, other in pairwise(chunks))


@pytest.mark.parametrize("size", [0, -5, 2.5, "100", None, True])
def test_a_bad_size(annotate, size):
    with pytest.raises(CorefError, match="1 or more"):
        resolve_chunks(annotate("Hi."), size)
