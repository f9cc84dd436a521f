import json

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_jointcoref.corpus import Document, read_documents
from spacy_jointcoref.errors import FormatError


def mentions(document):
    return [[document.text[a:b] for a, b in cluster] for cluster in document.char_clusters()]


def test_conll_2012(read, samples):
    (document,) = read(samples["conll"], "v4_gold_conll")
    assert (document.name, document.part) == ("talk/01", 2)
    assert document.text == "Zoë's dog barked. Her dog (Rex)?"
    assert mentions(document) == [["Zoë", "Her"], ["dog", "Her dog"], ["Rex"]]
    assert document.char_turns() == [(0, 17, "Ann_Lee"), (18, 32, "Bob")]


def test_three_columns_without_a_name_and_with_a_missing_word(read, notes):
    rows = "0\tHer\t(person-1(2)\n1\tson\tperson-1)\n2\t\t_\n3\t#\t_\n"
    (document,) = read(f"# begin document \n{rows}# end document\n", "conll")
    assert (document.name, document.words) == ("sample", ["Her", "son", "_", "#"])
    assert sorted(document.clusters) == [[(0, 1)], [(0, 2)]]
    assert "line 4: the word is missing" in notes[0]


def test_an_empty_last_column_keeps_the_others(read, write):
    rows = ["d\t0\t0\tAnn\t_\t_\t(0)", "d\t0\t1\tran\t_\t_\t"]
    documents = read("\n".join(["#begin document (d); part 0", *rows, "#end document"]), "conll")
    assert write(documents, "conll").read_text().splitlines()[1:3] == [rows[0], rows[1] + "-"]


def test_conllu(read, samples):
    (document,) = read(samples["conllu"], "conllu")
    assert document.text == "Zoë didn't go.\n\nHer dog went"
    assert mentions(document) == [["Zoë", "Her"], ["Her dog"]]
    assert document.char_turns() == [(0, 14, "Ann Lee")]
    assert document.mention_types() == {(0, 3): "person", (16, 19): "person", (16, 23): "animal"}
    assert document.head_of((5, 7)) == 6


def test_content_outranks_the_suffix(read, samples):
    for name, sample in samples.items():
        assert read(sample, "txt") == read(sample, name)
    assert read(samples["conllu"], "conll") == read(samples["conllu"], "conllu")


def test_empty_nodes_and_discontinuous_mentions_are_counted(read, notes):
    rows = [
        ("1", "A", "(e1[1/2]-x)"),
        ("1.1", "he", "(e2-x)"),
        ("2", "b", "(e2-x"),
        ("2.1", "it", "e2)"),
        ("3", "c", "(e1[2/2]-x)"),
    ]
    text = "".join(f"{i}\t{word}\t_\t_\t_\t_\t_\t_\t_\tEntity={cell}\n" for i, word, cell in rows)
    (document,) = read(text, "conllu")
    assert (document.words, document.clusters) == (["A", "b", "c"], [[(1, 2)]])
    for count in ("discontinuous mentions (1)", "empty nodes (2)", "mentions of empty nodes (1)"):
        assert count in notes[0]


def test_research_json_lines(read, samples):
    (document,) = read(samples["jsonl"], "jsonlines")
    assert (document.text, mentions(document)) == ("Zoë left. She ran", [["Zoë", "She"]])
    assert (document.char_turns(), document.fields) == ([(0, 9, "A")], {"year": 1990})


@pytest.mark.parametrize("indent", [None, 2])
def test_json_as_an_array_or_indented(read, samples, indent):
    record, expected = json.loads(samples["jsonl"]), read(samples["jsonl"], "jsonl")
    assert read(json.dumps([record, record], indent=indent), "json") == expected * 2
    assert read(json.dumps(record, indent=indent), "json") == expected


def test_positions_from_a_data_frame(read, samples):
    floats = samples["jsonl"].replace("[3, 3]", "[3.0, 3.0]")
    assert mentions(read(floats, "jsonl")[0]) == [["Zoë", "She"]]


def test_an_ontonotes_key_has_its_part(read):
    (document,) = read('{"doc_key": "bc/cnn/00/cnn_0001_12", "sentences": [["Hi"]]}', "jsonl")
    assert (document.name, document.part) == ("bc/cnn/00/cnn_0001", 12)


def test_a_docbin_of_spacy_experimental(read):
    doc = spacy.blank("en")(" Ann left.\n\nShe ran.")
    doc.spans["coref_clusters_1"] = [doc[0:2], doc[4:6]]
    (document,) = read(DocBin(docs=[doc]).to_bytes(), "spacy")
    assert (document.text, mentions(document)) == (doc.text, [["Ann", "She"]])


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("`` I ca n't , '' she said /.", '"I can\'t," she said.'),
        (
            'He said " no " to the girls \' well - off aunt',
            'He said "no" to the girls\' well-off aunt',
        ),
        ("It costs $ 5 -LRB- 1\\/2 of 10 % -RRB- !", "It costs $5 (1/2 of 10%)!"),
        ("“ We can not , ” I ’m told", "“We cannot,” I’m told"),
    ],
)
def test_words_become_natural_text(words, text):
    assert Document("d", words.split()).text == text


def test_a_doc_has_the_text_and_the_syntax(read, samples):
    (document,) = read(samples["conllu"], "conllu")
    doc = document.to_doc(spacy.blank("en").vocab)
    assert [sentence.text for sentence in doc.sents] == ["Zoë didn't go.\n\n", "Her dog went"]
    assert [span.root.text for span in doc.spans["coref_clusters_2"]] == ["dog"]
    assert Document.from_doc(doc) == document
    assert not document.to_doc(doc.vocab, syntax=False).has_annotation("TAG")


def test_a_cycle_of_heads_is_kept_from_spacy():
    document = Document("d", ["a", "b", "c"], heads=[1, 0, 2], columns={"dep": ["x"] * 3})
    assert not document.to_doc(spacy.blank("en").vocab).has_annotation("DEP")


def test_a_folder_as_ontonotes_and_gum_have_them(tmp_path, samples, notes):
    (tmp_path / "bc" / "00").mkdir(parents=True)
    blanked = "# begin document\n0\t___\t(1)\n1\t__\t_\n# end document\n"
    for name, text in {
        "bc/00/a.v4_gold_conll": samples["conll"],
        "bc/00/a.v4_auto_conll": samples["conll"],
        "bc/00/a.v4_gold_skel": "skeleton",
        "bc/._a.conll": "\0",
        "GUM_reddit_x.conll": blanked,
    }.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert [item.key for item in read_documents(tmp_path, notify=notes.append)] == ["talk/01_2"]
    for said in ("gold_skel", "auto_conll", "skipped GUM_reddit_x"):
        assert any(said in note for note in notes)


def test_a_path_with_nothing_to_read(tmp_path):
    with pytest.raises(FormatError, match="no file to read"):
        list(read_documents(tmp_path))
    with pytest.raises(FormatError, match="does not exist"):
        list(read_documents(tmp_path / "absent"))
