"""The steps that docs/training.md gives for spaCy's own commands."""

import re

import spacy
from spacy.cli.init_config import init_config
from spacy.cli.train import train
from spacy.tokens import DocBin
from thinc.api import Config

from tests.reports import is_linked, reports


def test_a_config_from_init_config_trains_on_a_docbin(root, base, nlp, tmp_path):
    records, docs = reports("parlour")[:4], DocBin()
    for record in records:
        doc = base.make_doc(record["text"])
        doc.spans["coref_clusters_1"] = [doc.char_span(*span) for span in record["clusters"][0]]
        docs.add(doc)
    docs.to_disk(tmp_path / "train.spacy")
    page = (root / "docs/training.md").read_text(encoding="utf-8")
    edits = Config().from_str(re.search(r"```ini\n(.*?)```", page, re.DOTALL)[1])
    init_config(lang="en", pipeline=["joint_coref"]).merge(edits).to_disk(tmp_path / "config.cfg")

    overrides = {f"paths.{split}": str(tmp_path / "train.spacy") for split in ("train", "dev")}
    overrides |= {"training.max_epochs": 40, "training.eval_frequency": 20}
    train(tmp_path / "config.cfg", tmp_path / "out", overrides=overrides)
    trained = spacy.load(tmp_path / "out/model-last")
    assert trained.get_pipe("parser").model.to_bytes() == base.get_pipe("parser").model.to_bytes()
    assert sum(is_linked(trained, r) for r in records) > sum(is_linked(nlp, r) for r in records)
