import json
import subprocess
import sys

import pytest

from spacy_jointcoref import __version__


def conll_f1(run, *arguments):
    result = run("score", "--json", *arguments)
    assert result.code == 0, result.err
    return json.loads(result.out)["conll"]["f1"]


def test_help_version_and_usage(run):
    assert run("--version") == (0, f"jointcoref {__version__}\n", "")
    assert all(name in run("--help").out for name in ("resolve", "annotate", "score", "convert"))
    assert run("score", "only-a-key").code == 2


def test_scoring_does_not_import_spacy(save, record):
    path = save("key.jsonl", record)
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "spacy_jointcoref.cli",
        "score",
        path,
        path,
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout.split()[-2:] == ["CoNLL", "100.00"]
    assert "thinc" not in result.stderr


def test_json_has_every_metric_as_fractions(run, save, record):
    response = save("response.jsonl", record | {"clusters": record["clusters"][:1]})
    scores = json.loads(run("score", save("key.jsonl", record), response, "--json").out)
    assert scores.keys() == {"muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "mentions", "conll"}
    assert scores["muc"] == {"recall": 0.5, "precision": 1, "f1": pytest.approx(2 / 3)}


def test_formats_and_order_may_differ(run, save, record):
    other = record | {"doc_key": "e", "clusters": [[[4, 4], [8, 8]]]}
    run("convert", save("reversed.jsonl", other, record), "response.conll")
    assert conll_f1(run, save("key.jsonl", record, other), "response.conll") == 1


def test_files_that_name_no_documents_pair_by_position(run, save):
    text = "# begin document\n0\tAnn\t(1)\n1\tshe\t(1)\n# end document\n"
    assert conll_f1(run, save("a.conll", text), save("b.conll", text)) == 1


def test_predicted_clusters_are_the_response(run, save, record):
    path = save("both.jsonl", record | {"predicted_clusters": []})
    assert conll_f1(run, path, path) == 0


def test_singletons_count_unless_dropped(run, save, record):
    key = save("key.jsonl", record | {"clusters": [*record["clusters"], [[3, 3]]]})
    response = save("response.jsonl", record)
    assert conll_f1(run, key, response) < conll_f1(run, key, response, "--drop-singletons") == 1


def test_matching_by_head(run, save, record):
    key, (_, laura) = save("key.jsonl", record), record["clusters"]
    man = save("man.jsonl", record | {"clusters": [[[2, 2], [8, 8]], laura]})
    old = save("old.jsonl", record | {"clusters": [[[1, 1], [8, 8]], laura]})
    assert conll_f1(run, key, man) == conll_f1(run, key, old, "--match", "head") < 1
    assert conll_f1(run, key, man, "--match", "head") == 1


@pytest.mark.parametrize(
    ("change", "code", "message"),
    [
        ({"doc_key": "other"}, 1, "The response lacks 1 document"),
        ({"sentences": [[*"abcdefghi"]]}, 1, "10 tokens in the key and 9 in the response"),
        ({"sentences": [[*"abcdefghij"]]}, 0, "warning: The words differ in 10 places"),
    ],
)
def test_a_response_to_another_text(run, save, record, change, code, message):
    result = run("score", save("key.jsonl", record), save("response.jsonl", record | change))
    assert result.code == code
    assert message in result.err


def test_a_skipped_document_is_left_out_of_both(run, save, record):
    key = save("key.jsonl", record, record | {"doc_key": "e"})
    response = save("response.jsonl", record, "{broken\n")
    assert run("score", key, response).code == 1
    assert conll_f1(run, key, response, "--skip-bad") == 1


def obama(first, second, pronoun="(e1)"):
    rows = [("President", 0, first), ("Obama", 1, second), ("himself", 1, pronoun)]
    return "".join(
        f"{i}\t{word}\t_\tX\t_\t_\t{head}\tdep\t_\t{f'Entity={cell}' if cell else '_'}\n"
        for i, (word, head, cell) in enumerate(rows, 1)
    )


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (obama("", "(e1)"), 1),
        (obama("(e1", "e1)"), 1),
        (obama("(e1)", ""), 0.25),
        (obama("(e1-person-1", "e1)"), 0.25),
    ],
)
def test_a_declared_head_outranks_the_tree(run, save, response, expected):
    key = save("key.conllu", obama("(e1-person-2", "e1)"))
    assert conll_f1(run, key, save("response.conllu", response), "--match", "head") == expected


def test_offsets_are_scored_against_words(run, save, record):
    key = save("key.jsonl", record)
    text = "The old man met Laura.\n\nShe thanked him."

    def response(*clusters, text=text):
        return save("response.jsonl", {"text": text, "clusters": clusters})

    assert conll_f1(run, key, response([[0, 11], [36, 39]], [[16, 21], [24, 27]])) == 1
    cut = response([[1, 11], [36, 39]], [[16, 21], [24, 27]])
    assert conll_f1(run, key, cut) == conll_f1(run, cut, key) == 0.625
    assert "the texts differ: 'Laura" in run("score", key, response(text=text[:15])).err


def test_an_unchecked_document_is_no_key(run, save):
    mentions = [{"start": 0, "end": 3}, {"start": 9, "end": 12}]
    right = {"text": "Ann lost her keys.", "entities": [{"mentions": mentions}]}
    key = save("key.jsonl", right, right | {"checked": False})
    response = save("response.jsonl", right, right | {"entities": []})
    assert conll_f1(run, key, response) == 1
    assert "left out 1 document" in run("score", key, response).err


def test_a_text_is_scored_against_its_normalized_conllu(run, save):
    key = save("key.jsonl", {"text": "Zoe\u0308\0 lost her keys", "clusters": [[[0, 4], [11, 14]]]})
    run("convert", key, "response.conllu")
    assert conll_f1(run, key, "response.conllu") == 1


def test_words_may_be_blanked_out(run, save):
    cells = ["Entity=(e1-x-1-)", "_", "Entity=(e1-x-1-)"]
    rows = (f"{n}\t_\t_\t_\t_\t_\t0\t_\t_\t{cell}\n" for n, cell in enumerate(cells, 1))
    key = save("a.key", "# newdoc id = a\n", *rows)
    result = run("score", key, key, "--json", "--match", "head")
    assert json.loads(result.out)["conll"]["f1"] == 1
