"""The project's commands, run as a user runs them, in a copy of the project."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import spacy
from weasel.util import commands, load_project_config

from scripts.command import run
from scripts.data import make_corpus
from scripts.release import bundle
from scripts.train import fit
from spacy_jointcoref import CorefError


def copy_project(root, folder):
    for name in ("scripts", "configs", "assets"):
        shutil.copytree(root / name, folder / name)
    for name in ("project.yml", "NOTICE", ".gitignore"):
        shutil.copy(root / name, folder)
    return folder


def weasel(folder, *arguments):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        [sys.executable, "-m", "spacy", "project", *arguments],
        cwd=folder,
        text=True,
        capture_output=True,
        env=os.environ | {"PATH": path},
    )


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True)


@pytest.fixture(scope="module")
def trained(root, tmp_path_factory):
    folder = copy_project(root, tmp_path_factory.mktemp("project"))
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Start")
    result = weasel(folder, "run", "train")
    assert result.returncode == 0, result.stdout + result.stderr
    return folder, result.stdout


def test_a_fresh_clone_trains_on_the_sample_and_says_so(trained, clusters):
    folder, printed = trained
    assert "small model-labelled sample" in printed
    assert "CoNLL F1 on dev" in printed
    assert git(folder, "status", "--porcelain") == ""
    nlp = spacy.load(folder / "training/pipeline")
    assert nlp.vocab.lookups.has_table("lexeme_norm")
    assert json.loads((folder / "metrics/dev.json").read_text())["coref_f"] > 0.8
    assert clusters(nlp("Helen met Simon. She thanked him.")) == [
        ["Helen", "She"],
        ["Simon", "him"],
    ]


def test_a_model_of_the_sample_is_not_bundled(trained, monkeypatch):
    monkeypatch.chdir(trained[0])
    with pytest.raises(CorefError, match="trained on the sample"):
        bundle.main("copy.bin")
    assert not Path("copy.bin").exists()


def test_the_pipeline_is_packaged_with_its_requirement(trained):
    result = weasel(trained[0], "run", "package")
    assert result.returncode == 0, result.stdout + result.stderr
    with zipfile.ZipFile(next(trained[0].glob("packages/*/dist/en_jointcoref_sm-*.whl"))) as wheel:
        metadata = next(name for name in wheel.namelist() if name.endswith("METADATA"))
        assert b"Requires-Dist: spacy-jointcoref" in wheel.read(metadata)
        assert any(name.endswith("joint_coref/model") for name in wheel.namelist())


def test_a_users_corpus_trains_from_the_bundled_weights(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = [("Anna", "(0)"), ("said", "-"), ("she", "(0)"), ("agreed", "-"), (".", "-")]
    part = "".join(f"tv/1 {{0}} {n} {w} - * - - - Host * {c}\n" for n, (w, c) in enumerate(rows))
    Path("data/tv").mkdir(parents=True)
    Path("data/tv/1.v4_gold_conll").write_text(
        "".join(
            f"#begin document (tv/1); part 00{n}\n{part.format(n)}\n#end document\n" for n in (0, 1)
        )
    )
    make_corpus.main("", "data", "data", "data", "en_core_web_sm", "false")
    fit.main("bundled")
    assert "train/user: 2 documents" in capsys.readouterr().out
    assert json.loads(Path("metrics/test.json").read_text())["coref_f"] == 1


@pytest.mark.parametrize(
    ("data", "train", "message"),
    [("nowhere", "", "does not exist"), (".", "", "spacy project assets"), ("", "a", "vars.dev")],
)
def test_a_wrong_variable_is_named(tmp_path, monkeypatch, data, train, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CorefError, match=message):
        make_corpus.main(data, train, "", "", "en_core_web_sm", "false")


@pytest.mark.parametrize("is_windows", [False, True])
@pytest.mark.parametrize("path", ["", "data", "C:/Ann's  new - corpus/gum"])
def test_variables_reach_the_commands_whole(root, monkeypatch, is_windows, path):
    monkeypatch.setattr(commands, "is_windows", is_windows)
    overrides = dict.fromkeys(("vars.data", "vars.train", "vars.model"), path)
    received = []

    def receive(**options):
        received.extend(options.items())

    for command in load_project_config(root, overrides=overrides)["commands"]:
        for script in command["script"]:
            arguments = commands.split_command(script)[3:]
            monkeypatch.setattr(sys, "argv", ["script", *arguments])
            names = [name.replace("-", "_") for name in re.findall(r"--([\w-]+)=", script)]
            monkeypatch.setattr(receive, "__module__", "scripts")
            run(receive, **dict.fromkeys(names, "unset"))
    assert {value for name, value in received if f"vars.{name}" in overrides} == {path}
    assert not any('"' in value or value == "unset" for _, value in received)


def test_a_missing_extra_is_named(root):
    without_yaml = "import sys; sys.modules['yaml'] = None; import scripts.data.wordnet"
    result = subprocess.run(
        [sys.executable, "-c", without_yaml], cwd=root, text=True, capture_output=True
    )
    assert result.returncode == 1
    assert ".[project]" in result.stderr
    assert "Traceback" not in result.stderr
