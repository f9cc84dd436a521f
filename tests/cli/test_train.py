import errno
import json
import re
import sys
from itertools import permutations
from pathlib import Path

import pytest
import spacy

from spacy_jointcoref.cli.pipeline_output import save_pipeline
from spacy_jointcoref.model.storage import save_model
from spacy_jointcoref.pipeline.resolver import MODEL_FILE, Resolver
from spacy_jointcoref.training.sample import REHEARSED, bundled_sample
from tests.reports import is_linked, reports

RECORDS = reports("parlour")
TAUGHT, NEW = RECORDS[:8], RECORDS[8:]
PLAIN = "Helen met Simon. She sent him a letter, and he lost it."


def judged(record, right=True, **others):
    earlier, later = record["clusters"][0]
    link = {"antecedent": earlier, "anaphor": later, "right": right}
    return {"text": record["text"], "entities": [], "checked": False, "links": [link], **others}


def untouched(text):
    return {"text": text, "entities": [], "checked": False}


@pytest.fixture
def train(run):
    """Starts from the light model, unless it goes on from a pipeline."""

    def train(*arguments):
        is_chosen = {"--weights", "--pipeline"} & set(arguments)
        return run("train", *arguments, *([] if is_chosen else ["--weights", "light"]))

    return train


def weights(folder):
    return Path(folder, "joint_coref", MODEL_FILE).read_bytes()


@pytest.mark.parametrize("form", [dict, judged], ids=["checked", "single links"])
def test_eight_documents_teach_a_description_for_new_firms(run, train, save, nlp, clusters, form):
    assert sum(is_linked(nlp, record) for record in NEW) <= 1
    result = train(save("corrected.jsonl", *map(form, TAUGHT)), "-o", "my pipeline")
    assert result.code == 0
    assert "2 documents held out" in result.out
    before, after = map(float, re.search(r"([\d.]+) +([\d.]+)\n", result.out).groups())
    assert after > before
    assert "2 judgements (too few" in result.out
    assert "warning" not in result.err

    trained = spacy.load("my pipeline")
    assert trained.meta["name"] == "my_pipeline"
    assert sum(is_linked(trained, record) for record in NEW) >= 3
    assert clusters(trained(PLAIN)) == clusters(nlp(PLAIN))
    explanations = trained.get_pipe("joint_coref").explain_all(trained(NEW[0]["text"]))
    assert any("own_words" in c.contributions for each in explanations for c in each.candidates)
    assert (
        run("annotate", "corrected.jsonl", "--pipeline", "my pipeline", "-o", "a.jsonl").code == 0
    )


def test_a_link_marked_wrong_is_unlearned(train, save, nlp):
    records = reports("company")
    linked = [record for record in records if is_linked(nlp, record)]
    assert len(linked) >= 4
    train(save("wrong.jsonl", *(judged(record, False) for record in linked)), "-o", "out")
    trained = spacy.load("out")
    assert not any(is_linked(trained, record) for record in linked)


def test_the_saved_entities_of_an_unchecked_document_are_not_trained_on(train, save):
    guess = [{"mentions": [{"start": 0, "end": 5}, {"start": 10, "end": 15}]}]
    train(save("a.jsonl", judged(TAUGHT[0]), untouched(PLAIN)), "-o", "a")
    mentions = [{"start": start, "end": end} for start, end in TAUGHT[0]["clusters"][0]]
    entities = [{"mentions": [mention]} for mention in mentions]
    records = judged(TAUGHT[0], entities=entities), untouched(PLAIN) | {"entities": guess}
    result = train(save("b.jsonl", *records), "-o", "b")
    assert "that it trained on" in result.out
    assert weights("a") == weights("b")


def test_a_few_corrections_cure_their_mistake_and_change_nothing_else(train, save, nlp, clusters):
    things = "kettle mirror printer lamp heater radio blender camera".split()
    mistaken = [f"The {thing} came with a cable. It was too short." for thing in things]
    others = [
        text.format(thing)
        for thing in things
        for text in (
            "The {} came on Monday. It was scratched.",
            "Eva rang Nora about the {}. She was upset.",
            "Tom says that the {} stops when he moves it.",
        )
    ]
    records = [
        judged({"text": text, "clusters": [[re.search(x, text).span() for x in ("a cable", "It")]]})
        for text in mistaken
    ]
    before = [is_linked(nlp, {"text": r["text"], "clusters": [ends(r)]}) for r in records]
    assert not all(before[4:])
    result = train(save("a.jsonl", *records[:4], *map(untouched, mistaken[4:] + others)), "-o", "a")
    trained = spacy.load("a")
    assert all(is_linked(trained, {"text": r["text"], "clusters": [ends(r)]}) for r in records)
    for text in others:
        assert all(cluster in clusters(trained(text)) for cluster in clusters(nlp(text)))
    assert re.search(r"\d links changed in 28 untouched documents", result.out)
    assert 'and is now "a cable"' in result.out


def test_a_lesson_about_a_pronoun_leaves_other_verbs_alone(train, save, nlp, clusters):
    pairs = list(permutations(("Eva", "Nora", "Helen"), 2))
    mistaken = [f"{a} scolded {b} over the delay. She cried." for a, b in pairs]
    others = [f"{a} phoned {b} about the delay. She wanted an answer." for a, b in pairs]

    def missed(side):
        records = [
            {"text": text, "clusters": [[re.search(x, text).span() for x in (pair[side], "She")]]}
            for text, pair in zip(mistaken, pairs, strict=True)
        ]
        return [record for record in records if not is_linked(nlp, record)]

    # The lesson is whichever reading the model does not take.
    wrong = max(missed(0), missed(1), key=len)
    corpus = save("a.jsonl", *map(judged, wrong[1:]), *map(untouched, [wrong[0]["text"], *others]))
    train(corpus, "-o", "a")
    trained = spacy.load("a")
    assert all(is_linked(trained, record) for record in wrong)
    assert [clusters(trained(text)) for text in others] == [clusters(nlp(text)) for text in others]


def ends(record):
    return [record["links"][0][end] for end in ("antecedent", "anaphor")]


def test_it_warns_when_the_model_has_got_worse_on_other_text(train, save):
    texts = [doc.text for doc in bundled_sample(spacy.blank("en").vocab, REHEARSED)]
    unlinked = [{"text": text, "clusters": []} for text in texts]
    result = train(save("a.jsonl", TAUGHT[0], *unlinked), "-o", "out")
    assert (result.code, "has got worse" in result.err) == (0, True)


@pytest.mark.parametrize("start", [("--pipeline", "mine"), ()], ids=["its own", "the base"])
def test_a_better_pipeline_is_not_replaced(train, save, start):
    train(save("right.jsonl", *TAUGHT), "-o", "mine")
    earlier, wrong = weights("mine"), save("wrong.jsonl", *(judged(r, False) for r in TAUGHT))
    result = train(wrong, "--dev", save("dev.jsonl", *NEW), "-o", "mine", *start)
    assert (result.code, "left as it was" in result.err, weights("mine")) == (1, True, earlier)


def test_a_pipeline_that_is_better_on_other_text_is_not_replaced(train, save):
    standard = spacy.load("en_core_web_sm")
    standard.add_pipe("joint_coref", config={"weights": "standard"})
    save_pipeline(standard, Path("mine"))
    earlier, result = weights("mine"), train(save("a.jsonl", *TAUGHT), "-o", "mine")
    assert (result.code, "left as it was" in result.err, weights("mine")) == (1, True, earlier)


def test_an_outdated_save_is_not_trained_on(train, save):
    first, second = (f"saves/corrected-k3f9-20270104-15301{n}.jsonl" for n in (2, 3))
    save(first, TAUGHT[0])
    save(second, *TAUGHT[:2])
    result = train(first, "-o", "out")
    assert (result.code, Path(second).name in result.err) == (1, True)
    assert "all 2 documents" in train("saves", "-o", "out").err


def test_it_says_when_training_did_not_help(train, save):
    dev = save("dev.jsonl", {"text": "Helen said she was late.", "clusters": [[[0, 5], [11, 14]]]})
    result = train(save("one.jsonl", TAUGHT[0]), "--dev", dev, "-o", "out")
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
def test_bad_input_names_the_cause(train, save, record, message):
    result = train(save("bad.jsonl", record), "-o", "out")
    assert (result.code, message in result.err, Path("out").exists()) == (1, True, False)


def test_a_full_disk_leaves_the_earlier_pipeline_whole(train, save, monkeypatch):
    train(save("first.jsonl", TAUGHT[0]), "-o", "out")
    earlier, again = weights("out"), (save("more.jsonl", reports("cellar")[0]), "-o", "out")

    def fill(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Resolver, "to_disk", fill)
        result = train(*again)
    assert (result.code, "out: No space left" in result.err) == (1, True)
    assert weights("out") == earlier
    assert train(*again, "--pipeline", "out").code == 0
    assert weights("out") != earlier
    assert sorted(path.name for path in Path().iterdir()) == ["first.jsonl", "more.jsonl", "out"]


@pytest.mark.parametrize("name", ["config.cfg", "vocab/my-terms.txt"])
@pytest.mark.parametrize("is_pipeline", [False, True])
def test_only_what_the_command_wrote_is_replaced(train, save, name, is_pipeline):
    corpus = save("corrected.jsonl", TAUGHT[0])
    Path("work").mkdir()
    if is_pipeline:
        train(corpus, "-o", "work")
    own = save(f"work/{name}", "my own words")
    result = train(corpus, "-o", "work")
    assert (result.code, name in result.err, own.read_text()) == (1, True, "my own words")


def test_the_accurate_model_names_the_extra_that_trains_it(train, save, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    result = train(save("a.jsonl", TAUGHT[0]), "--weights", "accurate", "-o", "out")
    assert (result.code, "extra `train`" in result.err) == (1, True)


def test_an_encoder_is_trained_too(train, save, tiny):
    nlp = spacy.load("en_core_web_sm")
    resolver = nlp.add_pipe("joint_coref", config={"weights": "accurate"})
    resolver.from_bytes(save_model(tiny.model()).to_bytes())
    nlp.to_disk("start")
    options = ("--pipeline", "start", "--encoder", tiny.folder, "-o", "out")
    assert train(save("a.jsonl", *TAUGHT), *options).code == 0
    trained = spacy.load("out")
    assert sum(is_linked(trained, record) for record in TAUGHT) >= 6
    before, after = (n.get_pipe("joint_coref").loaded_model.encoder for n in (nlp, trained))
    assert (before.learned["from_head"] != after.learned["from_head"]).any()
    assert str(tiny.folder) not in Path("out/config.cfg").read_text()
    assert "[accurate]" in json.loads(Path("out/meta.json").read_text())["requirements"][-1]


def test_the_shorter_table_of_an_earlier_release_loads_and_trains_on(train, save):
    train(save("a.jsonl", *TAUGHT), "-o", "out")
    nlp = spacy.load("out")
    scorer = nlp.get_pipe("joint_coref").loaded_model.layers[-1]
    scorer.set_param("weights", scorer.get_param("weights")[: 1 << 18])
    nlp.to_disk("earlier")
    assert (
        train(save("b.jsonl", reports("cellar")[0]), "--pipeline", "earlier", "-o", "new").code == 0
    )
    trained = spacy.load("new")
    assert sum(is_linked(trained, record) for record in TAUGHT) >= 6
