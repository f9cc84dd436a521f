import json

import pytest
from scipy.stats import ttest_rel

from scripts.data.sample import read_sample
from scripts.measure.papers import (
    corpora,
    cross_validate,
    experiment,
    formulas,
    reproduce,
    variants,
)
from scripts.measure.papers.experiment import Result
from scripts.measure.papers.significance import bootstrap_interval, paired_p_value
from scripts.measure.papers.systems import system_config
from scripts.measure.papers.thresholds import climb, tune_threshold
from spacy_jointcoref import CorefError
from spacy_jointcoref.training.reader import ParsedCorpus

OPTIONS = {"data": "", "base": "en_core_web_sm", "systems": "", "train": "", "dev": "", "test": ""}
PAIR = "song_local,song_local_bf"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, base):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(corpora, "load_base", lambda name: base)
    monkeypatch.setattr(corpora, "read_sample", lambda split: read_sample(split)[:6])
    return tmp_path


@pytest.fixture
def fits(monkeypatch):
    """The titles of the trainings that really ran."""
    titles, fit = [], experiment._fit

    def counted(nlp, examples, title):
        titles.append(title)
        fit(nlp, examples, title)

    monkeypatch.setattr(experiment, "_fit", counted)
    return titles


def test_reproduce_writes_tables_shares_training_and_resumes(project, fits, capsys):
    reproduce.main(**OPTIONS | {"systems": PAIR})
    assert fits == ["[1/2] MLN-Local"]
    assert "model-labelled sample" in capsys.readouterr().out

    (project / "metrics/papers/systems/song_local_bf.json").write_text('{"cut sho')
    reproduce.main(**OPTIONS | {"systems": f"lassalle_pipe_struct {PAIR}"})
    assert fits[1:] == ["[2/3] MLN-Local+BF", "[3/3] PipeBestFirst, structured"]
    report = (project / "metrics/papers/dev.md").read_text(encoding="utf-8")
    assert "model-labelled sample" in report
    assert "| PipeBestFirst, structured |" in report
    assert "| Global formulas beat single link | MLN-Local+BF | MLN-Local | +1.01 |" in report
    assert (project / "metrics/papers/dev.png").read_bytes().startswith(b"\x89PNG")
    assert {path.name for path in project.iterdir()} == {"corpus", "metrics", "training"}

    capsys.readouterr()
    formulas.main("training/papers/song_local", top="3")
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 7 and lines[0].endswith("⇒ coref(j, i)") and "more" in lines[3]


def test_results_are_those_of_spacys_scorer(sample_files, gold_examples):
    config = system_config("lassalle_joint_struct")
    nlp, seconds = experiment.Trainer(lambda gold: gold_examples[:3]).train(config, "")
    examples = list(ParsedCorpus(sample_files["dev"], True, True)(nlp))
    result = experiment.measure(nlp, examples, seconds)
    assert result.conll == pytest.approx(100 * nlp.evaluate(examples)["coref_f"])


@pytest.mark.parametrize("peak", [-3, 0, 2])
def test_the_search_for_a_threshold_goes_either_way(peak):
    assert climb(lambda steps: -abs(steps - peak)) == peak


def test_tuning_cures_a_threshold_that_is_too_high_and_leaves_it_in_the_model(sample_files):
    examples = corpora.Split(sample_files["train"], 0, "").examples(False)[:8]
    overrides = {"components.joint_coref.learner.threshold": 0.7}
    config = system_config("song_maxent_bf", overrides)
    trainer = experiment.Trainer(lambda gold: examples)
    nlp = trainer.train(config, "")[0]
    untuned = experiment.measure(nlp, examples, 0).conll
    assert tune_threshold(nlp, examples) < 0
    assert experiment.measure(nlp, examples, 0).conll > untuned
    assert experiment.measure(trainer.train(config, "")[0], examples, 0).conll == untuned


def own_corpus(path, name):
    line = {
        "sentences": [[name, "came", "."], ["She", "left", "."]],
        "clusters": [[[0, 0], [3, 3]]],
    }
    path.write_text(json.dumps(line) + "\n")
    return str(path)


def test_a_users_corpus_is_scored_on_test_and_a_change_to_it_retrains(project, fits):
    paths = {
        split: own_corpus(project / f"{split}.jsonl", "Anna") for split in ("train", "dev", "test")
    }
    options = OPTIONS | paths | {"systems": "song_joint_bf"}
    reproduce.main(**options)
    assert "your corpus, test" in (project / "metrics/papers/test.md").read_text(encoding="utf-8")
    own_corpus(project / "train.jsonl", "Mary")
    reproduce.main(**options)
    assert len(fits) == 2
    with pytest.raises(CorefError, match="too few for 10 folds"):
        cross_validate.main(**options)


def test_cross_validation_holds_out_each_document_once_and_resumes(project, fits, monkeypatch):
    options = OPTIONS | {"systems": "song_joint_bf,song_joint_trans"}
    measure, held_out = cross_validate.measure, []

    def interrupted(nlp, examples, seconds):
        if len(fits) == 4:
            raise KeyboardInterrupt
        held_out.extend(example.reference.text for example in examples)
        return measure(nlp, examples, seconds)

    monkeypatch.setattr(cross_validate, "FOLDS", 3)
    monkeypatch.setattr(cross_validate, "measure", interrupted)
    with pytest.raises(KeyboardInterrupt):
        cross_validate.main(**options)
    cross_validate.main(**options)
    assert len(fits) == 7
    assert sorted(held_out) == sorted(2 * [item.text for item in corpora.read_sample("train")])
    report = (project / "metrics/papers/cross-validation.md").read_text(encoding="utf-8")
    assert "rounded LP" in report and "p, paired t-test" in report


def test_a_fold_does_not_train_on_what_it_holds_out(sample_files):
    split = corpora.Split(sample_files["train"], 0, "")
    trained, held_out = cross_validate.fold_examples(split, False, 3)
    assert held_out and not set(map(id, trained)) & set(map(id, held_out))
    assert len(trained) + len(held_out) == len(split.examples(False))


def result_of(*hits):
    """One document for each number, with that recall and precision out of 100."""
    return Result([[(hit, 100, hit, 100)] * 4 for hit in hits], 0.0, 0, 0.0, 0)


def test_significance_is_paired():
    ones, others = (20, 50, 80, 40), (19, 48, 79, 38)
    p = paired_p_value(*([result_of(hit) for hit in hits] for hits in (ones, others)))
    assert p == pytest.approx(ttest_rel(ones, others).pvalue)
    assert paired_p_value([result_of(5)] * 3, [result_of(5)] * 3) == 1
    low, high = bootstrap_interval(result_of(*ones), result_of(*others))
    assert 0.99 < low < 1.5 < high < 2.01


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ({"systems": "song_best"}, "Choose from song_local"),
        ({"train": "train.jsonl"}, "--vars.dev"),
        ({"data": "nowhere"}, "--vars.data"),
    ],
)
def test_bad_options_name_their_cure(options, cure):
    with pytest.raises(CorefError, match=cure):
        reproduce.main(**OPTIONS | options)


def test_formulas_need_a_model():
    with pytest.raises(CorefError, match="spacy project run reproduce"):
        formulas.main("nowhere", top="3")
    with pytest.raises(CorefError, match="whole number"):
        formulas.main("nowhere", top="many")


def test_a_variant_changes_the_config_and_leaves_the_main_results(project):
    variants.main(**OPTIONS | {"systems": "song_maxent_bf"})
    saved = project / "training/papers/even-threshold/song_maxent_bf/config.cfg"
    assert "threshold = 0.5" in saved.read_text()
    assert [path.name for path in (project / "metrics/papers").iterdir()] == ["even-threshold"]
