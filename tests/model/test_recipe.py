import subprocess
import sys

import numpy as np
import pytest
import spacy
from spacy.cli.train import train

from scripts.data.parsing import parse, save
from scripts.data.sample import unmark
from spacy_jointcoref import CorefError, ModelError
from spacy_jointcoref.pipeline.parts import NEARBY, NETWORKS, REGROUPING

FILLER = "Sales were steady in the north, and the shops stayed open late. " * 60


def recipe(**parts):
    return {"model": {"@architectures": "spacy_jointcoref.Recipe.v1", **parts}}


def test_evidence_from_outside_trains_saves_loads_and_explains(root, base, tmp_path):
    code = root / "examples/evidence.py"
    spacy.util.import_file("evidence", code)
    texts = [
        unmark(f"We tried [the {c} camera|1] first. Prices fell. [The {c} body|1] is light.", c)
        for c in ("x200", "r50", "z9x", "k3i")
    ]
    save(parse(texts, base, tmp_path, "reviews"), corpus := tmp_path / "reviews.spacy")
    paths = {"paths.train": str(corpus), "paths.dev": str(corpus)}
    train(root / "examples/evidence.cfg", tmp_path, overrides=paths)

    resolver = spacy.load(tmp_path / "model-last").get_pipe("joint_coref")
    doc = base(f"We tried the q70 camera. {FILLER}The q70 lens is light.")
    mentions = resolver.model.read([doc])
    j, i = resolver.model.suggest(mentions)
    assert (mentions.find(0, doc[2:5]), mentions.find(0, doc[-6:-3])) in zip(j, i, strict=True)
    doc = base("We tried the q70 camera. The q70 lens is light.")
    (link,) = (c for c in resolver.explain(doc[6:9]).candidates if c.span and c.span == doc[2:5])
    assert link.contributions["same_code"] > 0
    assert sum(link.contributions.values()) == pytest.approx(link.score, abs=1e-3)

    program = f"import spacy; spacy.load({str(tmp_path / 'model-last')!r})"
    without_code = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "no part named 'example.SameCodePairs.v1'" in without_code.stderr


def test_a_saved_recipe_spells_out_every_option(component):
    saved = component().loaded_model.recipe.to_dict()
    assert saved["suggesters"] == [{"name": NEARBY, "noun_reach": 500, "pronoun_reach": 800}]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"scorers": ["nobody.Scorer.v1"]}, "no part named 'nobody.Scorer.v1'.*--code"),
        ({"suggesters": [{"name": NEARBY, "reach": 3}]}, "cannot take the options.*reach"),
        ({"scorers": []}, "needs a suggester and a scorer"),
        ({"scorers": [NETWORKS, NETWORKS]}, "none twice"),
        ({"scorers": [{"name": NETWORKS, "width": 8}, REGROUPING]}, "another shape.*from_scratch"),
    ],
)
def test_a_bad_recipe_names_its_fault(base, component, parts, message):
    with pytest.raises(ModelError, match=message):
        component(**recipe(**parts))(base("Hello there."))


def test_a_suggester_must_look_backwards(base, component):
    spacy.registry.misc("test.Forwards.v1", func=lambda: lambda m: (np.array([1]), np.array([0])))
    with pytest.raises(CorefError, match="antecedent before its anaphor"):
        component(**recipe(suggesters=[NEARBY, "test.Forwards.v1"]))(base("Helen met Simon."))


def test_the_finders_own_spans_from_outside_change_nothing(root, base, component, clusters):
    text = (root / "tests/fixtures/article.txt").read_text(encoding="utf-8")
    found, given = component("joint_coref_mentions")(base(text)), base(text)
    given.spans["coref_mentions"] = [given[s.start : s.end] for s in found.spans["coref_mentions"]]
    assert clusters(component()(given)) == clusters(component()(base(text)))


@pytest.mark.parametrize("decoder", ["best_first", "constrained", "ilp"])
def test_two_people_never_become_one(base, component, clusters, decoder):
    text = "Hugh mended the gate. He oiled it. Walter dug the beds. He planted the beans."
    found = clusters(component(decoder=decoder)(base(text)))
    assert found
    assert not any({"Hugh", "Walter"} <= set(cluster) for cluster in found)
