import io
import pickle
import zipfile

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

from scripts.release.make_fixtures import UNRULED, scores_of
from spacy_jointcoref import CorefError, ModelError
from spacy_jointcoref.files.archive import pack, unpack
from spacy_jointcoref.model.bundled import bundled_model
from spacy_jointcoref.model.storage import MODEL_FORMAT
from spacy_jointcoref.model.weight_names import WEIGHTS
from spacy_jointcoref.text.clusters import DOC_FORMAT

TEXT = "Marta Okafor runs a small ferry company. She bought it from her uncle."


@pytest.fixture
def saved(root):
    return (root / "tests/fixtures/model_format_1.bin").read_bytes()


@pytest.mark.parametrize("version", range(1, MODEL_FORMAT + 1))
def test_every_model_format_gives_the_scores_it_was_saved_with(root, base, component, version):
    stem = root / f"tests/fixtures/model_format_{version}"
    resolver = component(**UNRULED).from_bytes(stem.with_suffix(".bin").read_bytes())
    scores = scores_of(resolver, stem.parent, base)
    assert scores == pytest.approx(np.loadtxt(stem.with_suffix(".scores")), abs=2e-3)


@pytest.mark.parametrize("version", range(1, DOC_FORMAT + 1))
def test_every_doc_format_still_resolves(root, version):
    docs = DocBin().from_disk(root / f"tests/fixtures/docs_format_{version}.spacy")
    doc = next(docs.get_docs(spacy.blank("en").vocab))
    assert doc._.coref_resolved == "Laura met David. Laura gave David a ticket."
    assert [(e.name, e.type) for e in doc._.coref_entities] == [
        ("Laura", "person"),
        ("David", "person"),
    ]


def test_a_newer_doc_says_to_upgrade(nlp):
    doc = nlp(TEXT)
    doc.spans["coref_info"].attrs["format"] = DOC_FORMAT + 1
    with pytest.raises(CorefError, match="Upgrade"):
        doc._.coref_resolved  # noqa: B018


def test_a_newer_model_says_to_upgrade(component, saved):
    header, arrays = unpack(saved, "")
    with pytest.raises(ModelError, match=rf"format {MODEL_FORMAT + 1}.*Upgrade"):
        component().from_bytes(pack(header | {"format": MODEL_FORMAT + 1}, arrays))


def test_a_damaged_model_is_refused(component, saved):
    header, arrays = unpack(saved, "")
    middle = len(saved) // 2
    without_keys = {name: array for name, array in arrays.items() if not name.startswith("keys")}
    for data in (
        b"",
        b"junk",
        saved[:middle],
        saved[:middle] + bytes(64) + saved[middle + 64 :],
        pack(header, without_keys),
        pack({}, {}),
    ):
        with pytest.raises(ModelError, match=r"damaged.*Restore"):
            component().from_bytes(data)


def test_a_missing_file_is_named(component, tmp_path):
    with pytest.raises(ModelError, match="model is damaged"):
        component().from_disk(tmp_path)


def test_a_shorter_reach_changes_those_scores(root, base, component, saved):
    resolver = component(**UNRULED).from_bytes(saved)
    header, arrays = unpack(resolver.to_bytes(), "")
    header["recipe"]["suggesters"][0]["noun_reach"] = 60
    shorter = component(**UNRULED).from_bytes(pack(header, arrays))
    fixtures = root / "tests/fixtures"
    assert scores_of(shorter, fixtures, base) != pytest.approx(scores_of(resolver, fixtures, base))


def test_format_1_gets_the_recipe_that_its_release_implied(component, saved):
    recipe = component().from_bytes(saved).model.recipe.to_dict()
    assert recipe["finder"] == {"name": "spacy_jointcoref.Finder.v1", "follows_cast": False}
    assert recipe["scorers"][0]["width"] == 4
    assert not recipe["scorers"][0]["word_vectors"]
    assert "person_match" not in recipe["features"]["pair"]


def test_a_failed_load_changes_nothing(base, component, clusters, saved):
    header, arrays = unpack(saved, "")
    resolver = component()
    with pytest.raises(ModelError, match="another shape"):
        resolver.from_bytes(pack(header, arrays | {"weights/linear_pair": np.zeros(3)}))
    assert clusters(resolver(base(TEXT)))


def test_loading_never_unpickles(component, saved, monkeypatch):
    objects, data = io.BytesIO(), io.BytesIO(saved)
    np.save(objects, np.array([{}], dtype=object))
    with zipfile.ZipFile(data, "a") as archive:
        archive.writestr("extra.npy", objects.getvalue())
    monkeypatch.setattr(pickle, "load", lambda *_, **__: pytest.fail("unpickled"))
    with pytest.raises(ModelError, match="damaged"):
        component().from_bytes(data.getvalue())


@pytest.mark.parametrize("weights", WEIGHTS)
def test_the_bundled_models_saw_no_noncommercial_text(weights):
    sources = bundled_model(weights).header["trained_on"]
    public = {"canard", "craft", "gap", "litbank", "ontogum", "redocred", "tne", "winogrande"}
    assert {"ontogum"} < set(sources) <= public | {"corrected", "distilled", "written"}
