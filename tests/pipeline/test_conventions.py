import pickle
import subprocess
import sys
from importlib.metadata import distribution

import pytest
import spacy
from spacy.cli.debug_config import debug_config
from spacy.tokens import DocBin

TEXT = "Helen met Simon. She sent him a letter."
WANTED = [["Helen", "She"], ["Simon", "him"]]
RESOLVED = "Helen met Simon. Helen sent Simon a letter."


def test_disk_keeps_the_weights_and_takes_another_decoder(nlp, clusters, tmp_path):
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path, config={"components.joint_coref.decoder": "ilp"})
    doc = loaded(TEXT)
    assert clusters(doc) == WANTED
    assert doc.spans["coref_info"].attrs["optimal"]
    assert loaded.get_pipe("joint_coref").to_bytes() == nlp.get_pipe("joint_coref").to_bytes()


def test_bytes_and_sourcing(base, clusters):
    source, copy, target = (spacy.blank("en", vocab=base.vocab) for _ in range(3))
    for nlp in (source, copy):
        for name in ("joint_coref_mentions", "joint_coref_features", "joint_coref"):
            nlp.add_pipe(name)
    copy.from_bytes(source.to_bytes(exclude=["vocab"]), exclude=["vocab"])
    target.add_pipe("joint_coref", source=copy)
    assert clusters(target(base(TEXT))) == WANTED


@pytest.mark.parametrize("used", [False, True])
def test_pickling(base, clusters, used):
    nlp = spacy.blank("en")
    for name in ("joint_coref_mentions", "joint_coref_features", "joint_coref"):
        nlp.add_pipe(name)
    if used:
        nlp(base(TEXT))
    assert clusters(pickle.loads(pickle.dumps(nlp))(base(TEXT))) == WANTED


def test_two_processes_after_a_solve_in_the_parent():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("joint_coref", config={"decoder": "ilp"})
    nlp(TEXT * 5)
    docs = list(nlp.pipe([TEXT] * 4, n_process=2, batch_size=1))
    assert [doc._.coref_resolved for doc in docs] == [RESOLVED] * 4
    assert [entity.name for entity in docs[3]._.coref_entities] == ["Helen", "Simon"]


@pytest.mark.parametrize(
    "imports", ["import spacy, spacy_jointcoref", "import spacy_jointcoref, spacy"]
)
def test_a_docbin_resolves_in_a_process_without_a_pipeline(nlp, tmp_path, imports):
    DocBin(docs=[nlp(TEXT)]).to_disk(tmp_path / "docs.spacy")
    program = (
        f"{imports}; docs = spacy.tokens.DocBin().from_disk('docs.spacy');"
        "print(next(docs.get_docs(spacy.blank('en').vocab))._.coref_resolved)"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed.strip() == RESOLVED


def test_spacy_alone_loads_nothing_heavy():
    program = "import spacy, sys; spacy.load('en_core_web_sm'); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "spacy_jointcoref.pipeline.factories" in loaded
    assert not loaded & {"highspy", "scipy.sparse", "spacy_jointcoref.model.model"}


def test_every_registered_name_is_an_entry_point():
    spacy.blank("en")
    points = [p for p in distribution("spacy-jointcoref").entry_points if "spacy_" in p.group]
    assert all(callable(point.load()) for point in points)
    for kind in ("misc", "architectures", "scorers", "readers", "batchers"):
        registered = {n for n in getattr(spacy.registry, kind).get_all() if "jointcoref" in n}
        assert registered == {point.name for point in points if point.group == f"spacy_{kind}"}


def test_assemble_keeps_the_bundled_weights(base, clusters, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("joint_coref")
    nlp.config.to_disk(tmp_path / "config.cfg")
    command = [sys.executable, "-m", "spacy", "assemble", "config.cfg", "out"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert clusters(spacy.load(tmp_path / "out")(base(TEXT))) == WANTED


@pytest.mark.parametrize("name", ["default", "finetune"])
def test_debug_config(root, capsys, name):
    debug_config(root / f"configs/{name}.cfg", overrides={"paths.train": "a", "paths.dev": "b"})
    assert "Config is valid" in capsys.readouterr().out
