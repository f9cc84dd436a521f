import random

import pytest

from spacy_jointcoref.corpus import Document, read_documents
from spacy_jointcoref.corpus.conllu_writing import BRIDGES, MEMBERS
from spacy_jointcoref.errors import FormatError

RELATED = """\
# newdoc id = taxi
1 Ines _ PROPN _ _ 2 nsubj _ Entity=(e1)
2 met _ VERB _ _ 0 root _ _
3 Paulo _ PROPN _ _ 2 obj _ Entity=(e2)

1 They _ PRON _ _ 2 nsubj _ Entity=(e3)|SplitAnte=e1<e3,e2<e3
2 shook _ VERB _ _ 0 root _ _
3 hands _ NOUN _ _ 2 obj _ Bridge=e3<e4:part|Entity=(e4)
"""


def parsed(rows, **others):
    """A document from words written as form/tag/relation/head, with heads counted from 0."""
    words, tags, relations, heads = zip(*(row.split("/") for row in rows.split()), strict=True)
    columns = {"pos": list(tags), "dep": list(relations)}
    return Document("d", list(words), columns=columns, heads=list(map(int, heads)), **others)


def arcs(path):
    (document,) = read_documents(path)
    return [
        f"{relation}({document.words[head]}, {word})"
        for word, relation, head in zip(
            document.words, document.columns["dep"], document.heads, strict=True
        )
    ]


def test_spacys_trees_become_universal(write, validate, losses):
    document = parsed(
        "Ann/PROPN/nsubj/1 is/AUX/ROOT/1 head/NOUN/attr/1 of/ADP/prep/2 sales/NOUN/pobj/3 "
        "tax/NOUN/conj/4 and/CCONJ/cc/5 law/NOUN/conj/5",
        clusters=[[(0, 1), (2, 8)]],
    )
    path = write([document], "conllu")
    validate(path)
    assert arcs(path) == [
        *("nsubj(head, Ann)", "cop(head, is)", "root(head, head)", "case(sales, of)"),
        *("nmod(head, sales)", "conj(sales, tax)", "cc(law, and)", "conj(sales, law)"),
    ]
    assert any("dobj" in loss for loss in losses)


def test_joined_sentences_have_one_root(write, validate, losses):
    rows = "Mr./PROPN/ROOT/0 Lee/PROPN/nsubj/2 left/VERB/ROOT/2"
    path = write([parsed(rows, sentence_starts=[0, 1], clusters=[[(0, 2)]])], "conllu")
    validate(path)
    assert arcs(path) == ["root(Mr., Mr.)", "nsubj(left, Lee)", "parataxis(Mr., left)"]
    assert any("second root" in loss for loss in losses)


def test_any_heads_labels_and_features_give_a_valid_file(write, validate):
    rng = random.Random(0)
    relations = "ROOT root prep pobj pcomp attr expl conj cc meta dobj nmod:poss".split()
    documents = []
    for length in rng.choices(range(1, 9), k=200):
        columns = {
            "dep": rng.choices([*relations, ""], k=length),
            "pos": rng.choices(["AUX", "NOUN", "SPACE", ""], k=length),
            "morph": rng.choices(["", "NumType=Card|Number=Sing", "odd|A=B|A=C"], k=length),
            "tag": rng.choices(["NN", "N N"], k=length),
        }
        heads = rng.choices(range(length), k=length)
        documents.append(Document("d", ["w"] * length, columns=columns, heads=heads))
    validate(write(documents, "conllu"))


def test_a_made_up_tree_is_noted_and_never_read_as_real(read, write, validate, samples, losses):
    path = write(read(samples["jsonl"], "jsonl"), "conllu")
    assert any("trees, which were not given" in loss for loss in losses)
    for _ in range(2):
        validate(path)
        (document,) = read_documents(path)
        assert (document.heads, document.columns) == ([], {})
        path = write([document], "conllu")


@pytest.mark.parametrize(
    ("words", "expected", "lost"),
    [
        (["Zoe\u0308", "left"], ["Zoë", "left"], "NFC"),
        (["\ufffd", "a\0b"], ["□", "a□b"], "NUL"),
        (["Ann", "a\u2028\u2028b"], ["Ann", "a b"], "line breaks"),
        (["Zoe", "\u0308"], ["Zoe", "\u0308"], "trees"),
    ],
)
def test_odd_text_gives_a_valid_file(write, validate, losses, words, expected, lost):
    path = write([Document("a b/c/d\0", words, spaces=["", ""], speakers=words)], "conllu")
    validate(path)
    assert next(read_documents(path)).words == expected
    assert any(lost in loss for loss in losses)


def test_conll_with_a_nul_reads_back(write):
    assert next(read_documents(write([Document("d", ["a\0"])], "conll"))).words == ["a\ufffd"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\u2028"])
def test_a_blank_line_is_a_paragraph_with_any_line_end(write, end):
    document = Document("d", [*"abc"], [0, 1, 2], spaces=[end, end * 2, ""])
    assert write([document], "conllu").read_text().count("# newpar") == 1


def test_files_with_the_same_sentence_ids(tmp_path, write, validate, samples, losses):
    (tmp_path / "in").mkdir()
    for name in "ab":
        (tmp_path / "in" / f"{name}.conllu").write_text(samples["conllu"], encoding="utf-8")
    validate(write(read_documents(tmp_path / "in"), "conllu"))
    assert [count for loss, count in losses.items() if "sentence ids" in loss] == [1]


def test_bridges_and_split_antecedents_are_kept(read, write, validate, losses):
    (document,) = read(RELATED, "conllu")
    assert (document.members, document.bridges) == ({2: [0, 1]}, [(2, 3, 5, "part")])
    path = write([document], "conllu")
    validate(path)
    assert "SplitAnte=d1.1<d1.3,d1.2<d1.3" in path.read_text()
    assert "Bridge=d1.3<d1.4:part|Entity=" in path.read_text()
    assert not losses


@pytest.mark.parametrize(("target", "members"), [("spacy", 0), ("jsonl", 2), ("conll", 2)])
def test_other_formats_count_the_relations_that_they_lose(read, write, losses, target, members):
    (document,) = read_documents(write(read(RELATED, "conllu"), target))
    assert (losses[BRIDGES], losses[MEMBERS]) == (1, members)
    assert document.members == ({} if members else {2: [0, 1]})


def test_new_clusters_lose_the_relations_of_the_old(read, write, losses):
    (document,) = read(RELATED, "conllu")
    assert "<" not in write([document.with_clusters([[(0, 1), (3, 4)]])], "conllu").read_text()
    assert (losses[BRIDGES], losses[MEMBERS]) == (1, 2)


def test_a_declared_head_counts_empty_nodes_and_outranks_the_tree(read, write):
    rows = [
        "1 President _ X _ _ 0 root _ Entity=(e1-person-3",
        "1.1 is _ _ _ _ _ _ _ _",
        "2 Obama _ X _ _ 1 flat _ Entity=e1)",
    ]
    (document,) = read("\n".join(rows), "conllu")
    assert document.mention_heads == {(0, 2): 1}
    assert next(read_documents(write([document], "conllu"))).mention_heads == {(0, 2): 1}


def rows_with(*cells):
    return "".join(f"{n}\tword\t_\t_\t_\t_\t0\t_\t_\t{c}\n" for n, c in enumerate(cells, 1))


def test_a_type_before_the_id_where_no_attributes_are_declared(read):
    cells = ["(person-1)", "(person-2", "person-2)", "(person-1-Ann_Lee)"]
    (document,) = read(rows_with(*(f"Entity={cell}" for cell in cells)), "conllu")
    assert document.clusters == [[(0, 1), (3, 4)], [(1, 3)]]
    assert set(document.types.values()) == {"person"}


@pytest.mark.parametrize("cell", ["Identity=(EntityID=1|MarkableID=m1)", "_\t(EntityID=1)"])
def test_universal_anaphora_is_refused(read, cell):
    with pytest.raises(FormatError, match="CoNLL-UA"):
        read(rows_with(cell, "_"), "conllu")
