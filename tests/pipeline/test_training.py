import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.util import fix_random_seed

from spacy_jointcoref import CorefError, ModelError
from spacy_jointcoref.training.reader import ParsedCorpus, StableBatches

SMALL = {"model": {"width": 16, "networks": 2}}


@pytest.fixture
def examples(base, sample_corpus):
    return list(ParsedCorpus(str(sample_corpus / "train.spacy"), False, True)(base))


def from_scratch(examples, config):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("joint_coref", config=config)
    nlp.config["initialize"]["components"]["joint_coref"] = {"from_scratch": True}
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    return nlp, optimizer


@pytest.mark.parametrize("config", [SMALL, {"model": {"width": 0}}])
def test_it_overfits_and_reloads(examples, tmp_path, config):
    nlp, optimizer = from_scratch(examples, config)
    assert nlp.evaluate(examples)["coref_f"] < 0.7
    for _ in range(50):
        nlp.update(examples, sgd=optimizer)
    score = nlp.evaluate(examples)["coref_f"]
    assert score > 0.9
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).evaluate(examples)["coref_f"] == score


def test_training_goes_on_from_the_bundled_weights_and_leaves_other_pipelines_alone(
    base, component
):
    text = "Laura met Susan. She smiled."
    example = Example.from_dict(base(text), {"spans": {"coref_clusters_1": [(10, 15), (17, 20)]}})
    nlp, untouched = spacy.blank("en"), component().to_bytes()
    nlp.add_pipe("joint_coref", config={"weights": "light"})
    optimizer = nlp.initialize(lambda: [example])
    assert nlp.get_pipe("joint_coref").to_bytes() == untouched
    losses = [nlp.update([example], sgd=optimizer)["joint_coref"] for _ in range(30)]
    assert losses[-1] < losses[0]
    assert nlp(base(text))._.coref_resolved == "Laura met Susan. Susan smiled."
    assert component().to_bytes() == untouched


def test_a_corpus_without_clusters_is_refused(base):
    with pytest.raises(CorefError, match="hold no coreference"):
        from_scratch([Example(base("Hello there."), base("Hello there."))], SMALL)


def test_a_corpus_without_a_parse_is_refused(base, tmp_path):
    DocBin(docs=[base.make_doc("Hello there.")]).to_disk(tmp_path / "raw.spacy")
    with pytest.raises(CorefError, match="no parse"):
        list(ParsedCorpus(str(tmp_path), False, True)(base))


def test_batches_keep_their_members_whatever_the_order(examples):
    def members(order):
        return {tuple(map(id, batch)) for batch in StableBatches(100)(order)}

    assert members(examples) == members(examples[::-1])
    assert sum(map(len, members(examples))) == len(examples)


def test_features_that_do_not_match_the_weights(base, component):
    features = {
        "@misc": "spacy_jointcoref.Features.v2",
        "pair": ["j.role & i.role"],
        "without": ["mood"],
    }
    with pytest.raises(
        ModelError, match=r"no weights for 'j.role & i.role'.*needs 'mood'.*from_scratch"
    ):
        component(model={"features": features})(base("Hello there."))


def test_the_example_extension_trains_and_reloads(root, sample_corpus, tmp_path):
    code = root / "examples/extension.py"
    train = [
        sys.executable,
        "-m",
        "spacy",
        "train",
        root / "examples/extension.cfg",
        "--code",
        code,
    ]
    paths = [f"--paths.{split}={sample_corpus / split}.spacy" for split in ("train", "dev")]
    subprocess.run([*train, *paths, "--output", tmp_path], check=True, capture_output=True)
    program = f"""
import spacy
spacy.util.import_file("extension", {str(code)!r})
nlp = spacy.load("en_core_web_sm")
resolver = nlp.add_pipe("joint_coref", source=spacy.load({str(tmp_path / "model-last")!r}))
doc = nlp("Hanna left on Monday. She was tired.")
choice = resolver.explain(doc[5:6]).candidates[0]
print(choice.span, "same_length" in choice.contributions, resolver.explain(doc[3:4]).dropped_by)
"""
    assert (
        subprocess.check_output([sys.executable, "-c", program], text=True)
        == "Hanna True weekdays\n"
    )
    with pytest.raises(Exception, match=r"example\.ClosestFirst|same_length"):
        spacy.load(tmp_path / "model-last")
