"""The formats that give mentions as offsets: annotate's records, fastcoref's, and brat."""

import json

import pytest

from spacy_jointcoref.corpus import read_documents
from spacy_jointcoref.errors import FormatError

TEXT = "😀 Ines met Paulo.\r\n\r\nThey’d left her ex-boss. "
INES, PAULO, THEY, HER, BOSS = (2, 6), (11, 16), (21, 25), (33, 36), (40, 44)


def entity(number, *spans, **others):
    mentions = [{"start": a, "end": b, "text": TEXT[a:b]} for a, b in spans]
    return {"id": number, "mentions": mentions, **others}


def record(**changes):
    entities = [entity(1, INES, HER), entity(2, PAULO), entity(5, THEY, members=[1, 2])]
    return json.dumps({"id": "taxi", "text": TEXT, "entities": entities} | changes) + "\n"


def link(antecedent, anaphor, right=True):
    return {"antecedent": antecedent, "anaphor": anaphor, "right": right}


def test_annotates_records(read):
    (document,) = read(record(), "jsonl")
    assert (document.name, document.text, document.checked) == ("taxi", TEXT, True)
    assert document.char_clusters() == [[INES, HER], [PAULO], [THEY]]
    assert document.members == {2: [0, 1]}
    assert [document.words[start] for start in document.sentence_starts] == ["😀", "They"]


@pytest.mark.parametrize("target", ["jsonl", "conllu", "spacy"])
def test_they_convert_with_their_offsets(read, write, notes, target):
    (document,) = read_documents(write(read(record(), "jsonl"), target), notify=notes.append)
    assert (document.text, document.members, notes) == (TEXT, {2: [0, 1]}, [])
    assert document.char_clusters() == [[INES, HER], [PAULO], [THEY]]


def test_a_mention_may_cut_a_word_or_take_in_a_space(read):
    (document,) = read(record(entities=[entity(1, (1, 4), (40, 45))]), "jsonl")
    assert document.char_clusters() == [[(2, 4), (40, 45)]]


def test_partial_corrections(read, write, losses):
    links = [link(INES, HER), link(BOSS, PAULO, right=False)]
    (document,) = read(record(checked=False, links=links), "jsonl")
    (again,) = read_documents(write([document], "jsonl"))
    for each in (document, again):
        assert not each.checked
        assert each.char_links() == [(INES, HER, True), (PAULO, BOSS, False)]
    write([document], "conll")
    assert all(any(what in loss for loss in losses) for what in ("checked", "links marked"))
    answer = document.with_clusters([])
    assert (answer.checked, answer.links, answer.fields.keys()) == (True, [], {"id", "entities"})


def test_a_users_own_fields_are_not_corrections(read):
    (document,) = read(record(links=["https://example.org"], sentences=2, tokens=9), "jsonl")
    assert (document.links, len(document.clusters)) == ([], 3)


def test_turns_give_speakers(read):
    turns = [{"speaker": "A", "text": TEXT[:17]}, {"speaker": "B", "text": TEXT[21:]}]
    assert read(record(turns=turns), "jsonl")[0].char_turns() == [(0, 17, "A"), (21, 45, "B")]


def test_corrected_entities_outrank_the_clusters_beside_them(read, write, notes):
    written = json.loads(write(read(record(), "jsonl"), "jsonl").read_text("utf-8"))
    (document,) = read(json.dumps(written | {"entities": [entity(1, PAULO, BOSS)]}), "jsonl")
    assert document.char_clusters() == [[PAULO, BOSS]]
    assert "'entities' and 'clusters' disagree" in notes[0]


@pytest.mark.parametrize(
    "given",
    [
        {"text": "Ann lost her keys.", "clusters": [[[0, 3], [9, 12]]]},
        {"tokens": ["Ann", "lost", "her", "keys", "."], "clusters": [[[0, 0], [2, 2]]]},
        {"text": ["Ann", "lost", "her", "keys", "."], "clusters": [[[0, 1], [2, 3]]]},
        {
            "text": "Ann lost her keys.",
            "clusters": [[[0, 3], None, [9, 12]]],
            "clusters_strings": [["Ann", "her"]],
        },
        {
            "tokens": ["Ann", "lost", "her", "keys", "."],
            "speakers": [["A", "A"], ["B", "B", "B"]],
            "clusters": [[[0, 0], [2, 2]]],
        },
    ],
)
def test_fastcorefs_records(read, given):
    (document,) = read(json.dumps(given), "jsonl")
    assert (document.text, document.clusters) == ("Ann lost her keys.", [[(0, 1), (2, 3)]])


def test_offsets_that_cut_a_word_are_noted(read, notes):
    read(json.dumps({"text": "Zoe\u0308 and I. We", "clusters": [[[0, 3], [12, 14]]]}), "jsonl")
    assert "line 1: the mention 'Zoe' cuts a word" in notes[0]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"entities": None}, "no clusters"),
        ({"entities": [entity(1, (40, 99))]}, "40–99 lies outside the text"),
        ({"entities": [entity(1, (-1, 3))]}, "lies outside the text"),
        ({"entities": [entity(1, (4, 2))]}, "backwards"),
        ({"entities": [entity(1, (17, 19))]}, "only whitespace"),
        ({"text": " " + TEXT}, "given as 'Ines', but the text there is ' Ine'"),
        ({"entities": [{"mentions": [{"start": "2", "end": 6}]}]}, "whole numbers"),
        ({"entities": [{"mentions": [[2, 6]]}]}, "should look like"),
        ({"entities": [entity(1, INES, HER), entity(2, HER)]}, "overlap: 'her' .* two entities"),
        ({"entities": [entity(1, (2, 10), (7, 16))]}, "overlap: 'met Paulo'"),
        ({"links": [link(INES, HER), link(HER, BOSS), link(INES, BOSS, False)]}, "overlap"),
        ({"links": [link(INES, [40, 99])]}, "outside the text"),
        ({"links": [link(INES, HER, "yes")]}, "true or false"),
        ({"checked": "no"}, "true or false"),
        ({"entities": None, "clusters": [[[1, 1], [7, 7]]]}, "give the words as 'tokens'"),
        ({"entities": None, "clusters": [[INES]], "clusters_strings": [["Ann"]]}, "given as 'Ann'"),
    ],
)
def test_a_bad_record_is_named(read, changes, message):
    errors = []
    assert len(read(record() + record(**changes) + record(), "jsonl", on_error=errors.append)) == 2
    with pytest.raises(FormatError, match=f"line 2: .*{message}.* record 'taxi'"):
        raise errors[0]


BRAT_TEXT = "Zoë met the\nold man.\nShe thanked him for it."
BRAT = """\
T1\tPerson 0 3\tZoë
T2\tPerson 8 11;12 19\tthe old man
T3\tPerson 21 24\tShe
T4\tPerson 33 36\thim
T5\tMeeting 4 7\tmet
T6\tThing 41 43\tit
T7\tPerson 8 11;16 19\tthe man
E1\tMeeting:T5 Agent:T1
R1\tCoreference Anaphor:T3 Antecedent:T1\t
R2\tKnows Arg1:T1 Arg2:T2
R3\tCoref Arg1:T6 Arg2:E1
*\tAlias T2 T7
*\tAlias T7 T4
#1\tAnnotatorNotes T1\tthe narrator
"""


@pytest.fixture
def brat(tmp_path, notes):
    def brat(text=BRAT_TEXT, annotations=BRAT, path=""):
        (tmp_path / "story.txt").write_bytes(text.encode())
        (tmp_path / "story.ann").write_bytes(annotations.encode())
        (document,) = read_documents(tmp_path / path, notify=notes.append)
        return document

    return brat


@pytest.mark.parametrize("path", ["", "story.txt", "story.ann"])
@pytest.mark.parametrize("text", [BRAT_TEXT, "\ufeff" + BRAT_TEXT.replace("\n", "\r\n")])
def test_brat(brat, notes, path, text):
    document = brat(text, path=path)
    found = [[document.text[a:b] for a, b in cluster] for cluster in document.char_clusters()]
    assert found == [["Zoë", "She"], ["met", "it"], ["the\nold man", "him"]]
    assert (document.name, document.mention_types()[0, 3]) == ("story", "Person")
    (note,) = notes
    assert all(f"{what} (1)" in note for what in ("Knows relations", "mentions", "notes"))


@pytest.mark.parametrize(
    ("relation", "joins"),
    [
        *((name, True) for name in "Coref_annotation COREF co-ref SameAs IDENT Alias_of".split()),
        *((name, False) for name in "President_of Resident_of Same_team NonCoref".split()),
        *((name, False) for name in "Identical_twin_of Equivalent_dose Identity_theft".split()),
    ],
)
def test_brats_relations_are_known_by_whole_words(brat, relation, joins):
    lines = f"T1\tPerson 0 3\tZoë\nT2\tPerson 21 24\tShe\nR1\t{relation} Arg1:T2 Arg2:T1\n"
    assert len(brat(annotations=lines).clusters) == (1 if joins else 2)


def test_chains_in_brats_labels(brat):
    spans = ["0 3\tZoë", "21 24\tShe", "33 36\thim"]
    labels = ["PROP_PER", "PRON_PER", "PRON_PER", "Zoë-11", "Zoë-11", "old_man-2"]
    lines = [f"T{n}\t{label} {spans[n % 3]}\n" for n, label in enumerate(labels)]
    document = brat(annotations="".join(lines))
    assert document.char_clusters() == [[(0, 3), (21, 24)], [(33, 36)]]
    assert document.mention_types()[0, 3] == "PROP_PER"


def test_a_brat_span_with_a_line_break(brat):
    lines = "T1\tPerson 0 15\tThe old\nMr Hale\nT2\tPerson 17 19\tHe\n*\tCoref T1 T2\n"
    assert brat("The old\nMr Hale. He", lines).char_clusters() == [[(0, 15), (17, 19)]]


def test_a_text_that_nobody_has_annotated_in_brat_is_not_checked(brat):
    assert not brat(annotations="").checked


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("21 24", "20 23", "line 3: the mention at 20–23 is given as 'She'"),
        ("41 43", "41 99", "line 6: .* outside the text"),
        ("Anaphor:T3", "Anaphor:T9", "line 9: no line defines T9"),
        ("T4\tPerson", "T3\tPerson", "line 4: T3 is defined twice"),
        ("Person 0 3", "Person", "line 1: this is no line of brat's"),
    ],
)
def test_bad_brat(brat, old, new, message):
    with pytest.raises(FormatError, match=f"story.ann, {message}"):
        brat(annotations=BRAT.replace(old, new))


def test_brat_without_its_text(read):
    with pytest.raises(FormatError, match="Put the other beside"):
        read(BRAT, "ann")
