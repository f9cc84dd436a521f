import io
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
import spacy
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from scripts.measure.papers.experiment import Trainer, uses_gold_mentions
from scripts.measure.papers.formulas import weighted_formulas
from scripts.measure.papers.systems import LASSALLE, SONG, TITLES, main, system_config
from spacy_jointcoref import CorefError
from spacy_jointcoref.text.clusters import read_clusters
from spacy_jointcoref.training.reader import ParsedCorpus


def spacy_train(name, files, output=None):
    config = system_config(name, {"paths.train": files["train"], "paths.dev": files["dev"]})
    return train(init_nlp(config), output, stdout=io.StringIO())


def clusters(doc):
    return [[span.text for span in group] for group in read_clusters(doc)]


def test_each_system_prints_a_config_of_its_own(capsys):
    printed = set()
    for name in TITLES:
        main(name)
        printed.add(text := capsys.readouterr().out)
        assert spacy.util.load_config_from_str(text) == system_config(name)
    assert (len(SONG), len(LASSALLE), len(printed)) == (7, 9, 16)


@pytest.mark.parametrize("name", TITLES)
def test_trains_on_the_sample(name, sample_files):
    nlp = spacy_train(name, sample_files)[0]
    gold_mentions = uses_gold_mentions(nlp.config)
    assert gold_mentions == (name in LASSALLE)
    assert nlp.config["training"]["max_epochs"] == (
        30 if name in LASSALLE else 1 if "maxent" in name else 10
    )
    corpus = ParsedCorpus(sample_files["train"], gold_mentions, speakers=True)
    assert nlp.evaluate(list(corpus(nlp)))["coref_f"] > 0.6


def test_the_scripts_train_what_spacy_train_saves(sample_files, gold_examples, tmp_path):
    name = "lassalle_bestfirst_constr"
    saved = spacy.load(spacy_train(name, sample_files, tmp_path)[1]).get_pipe("joint_coref").model
    nlp = Trainer(lambda gold: list(gold_examples)).train(system_config(name), name)[0]
    for param in saved.layers[0].param_names:
        ours = nlp.get_pipe("joint_coref").model.layers[0].get_param(param)
        np.testing.assert_array_equal(ours, saved.layers[0].get_param(param))


def test_a_trained_system_pickles_and_takes_odd_texts(base, gold_examples):
    trainer = Trainer(lambda gold: gold_examples[:6])
    for name in ("song_local_trans", "lassalle_pipe_constr", "lassalle_bestfirst_local"):
        resolver = trainer.train(system_config(name), name)[0].get_pipe("joint_coref")
        copy = pickle.loads(pickle.dumps(resolver))
        for text in ("", " ", "Hello", "She", "🙂 🙂"):
            assert clusters(copy(base(text))) == []
        text = "Marta Okafor runs a company. She bought it in 2015."
        assert clusters(copy(base(text))) == clusters(resolver(base(text))) != []


def test_formulas_are_readable_and_ranked(gold_examples):
    nlp = Trainer(lambda gold: gold_examples).train(system_config("song_joint_bf"), "")[0]
    formulas = weighted_formulas(nlp.get_pipe("joint_coref").model)
    weights = {text: weight for weight, text in formulas}
    assert list(weights.values()) == sorted(weights.values(), reverse=True)
    assert len(weights) == len(formulas)
    assert weights["mentionType(j, NAM) ∧ mentionType(i, NAM) ∧ headMatch(j, i) ⇒ coref(j, i)"] > 0
    assert "(possessive(j) ∨ possessive(i)) ⇒ coref(j, i)" in weights
    assert any(re.match(r'hasHead\(j, "\w+"\) ∧ hasHead\(i, "\w+"\) ⇒', text) for text in weights)


def test_only_a_markov_logic_model_has_formulas(system):
    with pytest.raises(CorefError, match=r"song_\*"):
        weighted_formulas(system("lassalle_joint_local").model)


@pytest.mark.parametrize(
    ("name", "overrides", "cure"),
    [
        ("song_local", {"model__features__window": -1}, "0 or more"),
        ("song_maxent_bf", {"learner__variance": 0.0}, "variance above 0"),
        ("song_maxent_bf", {"learner__threshold": 1.0}, "between 0 and 1"),
        ("song_joint_bf", {"learner__decoder": "beam"}, "best_first"),
        ("lassalle_pipe_local", {"model__use": "both"}, "pipeline"),
    ],
)
def test_a_bad_setting_names_its_cure(system, name, overrides, cure):
    with pytest.raises(CorefError, match=cure):
        system(name, **overrides)


def test_the_papers_load_only_when_a_feature_of_theirs_is_named():
    code = (
        "import sys, spacy;"
        "from spacy_jointcoref.model.features.registry import feature_named;"
        "nlp = spacy.load('en_core_web_sm'); nlp.add_pipe('joint_coref'); nlp('Ann took her hat.');"
        "print('spacy_jointcoref.papers' in sys.modules, feature_named('headMatch').level)"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == "False pair"
