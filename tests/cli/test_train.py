import errno
import json
import sys
from pathlib import Path

import pytest
import spacy

from spacy_jointcoref.model.storage import save_model
from spacy_jointcoref.pipeline.resolver import MODEL_FILE, Resolver
from tests.reports import is_linked, reports

RECORDS = reports("parlour")
TAUGHT, NEW = RECORDS[:8], RECORDS[8:]
PLAIN = "Laura met David. She gave him a ticket, and he lost it."


def judged(record, right=True, **others):
    earlier, later = record["clusters"][0]
    link = {"antecedent": earlier, "anaphor": later, "right": right}
    return {"text": record["text"], "entities": [], "checked": False, "links": [link], **others}


def weights(folder):
    return Path(folder, "joint_coref", MODEL_FILE).read_bytes()


@pytest.mark.parametrize("form", [dict, judged], ids=["checked", "single links"])
def test_eight_documents_teach_a_description_for_new_firms(run, save, nlp, clusters, form):
    assert sum(is_linked(nlp, record) for record in NEW) <= 1
    result = run("train", save("corrected.jsonl", *map(form, TAUGHT)), "-o", "my pipeline")
    assert result.code == 0
    assert "2 documents held out" in result.out
    before, after = map(float, result.out.split()[-2:])
    assert after > before
    assert "did not help" not in result.err

    trained = spacy.load("my pipeline")
    assert trained.meta["name"] == "my_pipeline"
    assert sum(is_linked(trained, record) for record in NEW) >= 3
    assert clusters(trained(PLAIN)) == clusters(nlp(PLAIN))
    explanations = trained.get_pipe("joint_coref").explain_all(trained(NEW[0]["text"]))
    assert any("own_words" in c.contributions for each in explanations for c in each.candidates)
    assert (
        run("annotate", "corrected.jsonl", "--pipeline", "my pipeline", "-o", "a.jsonl").code == 0
    )


def test_a_link_marked_wrong_is_unlearned(run, save, nlp):
    records = reports("company")
    linked = [record for record in records if is_linked(nlp, record)]
    assert len(linked) >= 4
    run("train", save("wrong.jsonl", *(judged(record, False) for record in linked)), "-o", "out")
    trained = spacy.load("out")
    assert not any(is_linked(trained, record) for record in linked)


def test_what_the_user_did_not_look_at_is_not_trained_on(run, save):
    guess = [{"mentions": [{"start": 0, "end": 2}, {"start": 3, "end": 6}]}]
    untouched = {"text": PLAIN, "entities": guess, "checked": False}
    run("train", save("a.jsonl", judged(TAUGHT[0])), "-o", "a")
    mentions = [{"start": start, "end": end} for start, end in TAUGHT[0]["clusters"][0]]
    entities = [{"mentions": [mention]} for mention in mentions]
    result = run(
        "train", save("b.jsonl", judged(TAUGHT[0], entities=entities), untouched), "-o", "b"
    )
    assert "left out 1 document" in result.err
    assert "that it trained on" in result.out
    assert weights("a") == weights("b")


def test_it_says_when_training_did_not_help(run, save):
    dev = save("dev.jsonl", {"text": "Laura said she was late.", "clusters": [[[0, 5], [11, 14]]]})
    result = run("train", save("one.jsonl", TAUGHT[0]), "--dev", dev, "-o", "out")
    assert result.code == 0
    assert "1 document of --dev" in result.out
    assert "did not help" in result.err


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": PLAIN, "clusters": []}, "no clusters"),
        ({"text": PLAIN, "entities": [], "checked": False}, "no document is checked"),
        ({"text": PLAIN, "clusters": [[[0, 5], [17, 999]]]}, "outside the text"),
        ({"text": PLAIN, "entities": [{"mentions": [{"start": 0, "end": 5}]}] * 2}, "overlap"),
    ],
)
def test_bad_input_names_the_cause(run, save, record, message):
    result = run("train", save("bad.jsonl", record), "-o", "out")
    assert (result.code, message in result.err, Path("out").exists()) == (1, True, False)


def test_a_full_disk_leaves_the_earlier_pipeline_whole(run, save, monkeypatch):
    run("train", save("first.jsonl", TAUGHT[0]), "-o", "out")
    earlier, again = weights("out"), ("train", save("more.jsonl", TAUGHT[1]), "-o", "out")

    def fill(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Resolver, "to_disk", fill)
        result = run(*again)
    assert (result.code, "out: No space left" in result.err) == (1, True)
    assert weights("out") == earlier
    assert run(*again, "--pipeline", "out").code == 0
    assert weights("out") != earlier
    assert sorted(path.name for path in Path().iterdir()) == ["first.jsonl", "more.jsonl", "out"]


def test_a_folder_with_other_files_is_not_replaced(run, save):
    corpus = save("work/corrected.jsonl", TAUGHT[0])
    result = run("train", corpus, "-o", "work")
    assert (result.code, "corrected.jsonl" in result.err, corpus.exists()) == (1, True, True)


def test_the_accurate_model_names_the_extra_that_trains_it(run, save, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    result = run("train", save("a.jsonl", TAUGHT[0]), "--weights", "accurate", "-o", "out")
    assert (result.code, "extra `train`" in result.err) == (1, True)


def test_an_encoder_is_trained_too(run, save, tiny):
    nlp = spacy.load("en_core_web_sm")
    resolver = nlp.add_pipe("joint_coref", config={"weights": "accurate"})
    resolver.from_bytes(save_model(tiny.model()).to_bytes())
    nlp.to_disk("start")
    options = ("--pipeline", "start", "--encoder", tiny.folder, "-o", "out")
    assert run("train", save("a.jsonl", *TAUGHT), *options).code == 0
    trained = spacy.load("out")
    assert sum(is_linked(trained, record) for record in TAUGHT) >= 6
    before, after = (n.get_pipe("joint_coref").loaded_model.encoder for n in (nlp, trained))
    assert (before.learned["from_head"] != after.learned["from_head"]).any()
    assert str(tiny.folder) not in Path("out/config.cfg").read_text()
    assert "[accurate]" in json.loads(Path("out/meta.json").read_text())["requirements"][-1]
