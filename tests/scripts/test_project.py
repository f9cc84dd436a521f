"""The project's commands, run as a user runs them, in a copy of the project."""

import json
import os
import shutil
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
import spacy
import srsly

from scripts import bundle, fit, make_corpus
from scripts.downloads import find_data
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
    assert clusters(nlp("Laura met David. She thanked him.")) == [
        ["Laura", "She"],
        ["David", "him"],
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


def test_assets_come_from_a_repositorys_archives(root, tmp_path, monkeypatch):
    project, repository, served = (
        copy_project(root, tmp_path / "project"),
        tmp_path / "git",
        tmp_path / "www",
    )
    gender = "baleen-resources/src/main/resources/uk/gov/dstl/baleen/resources/gender/gender.aa.gz"
    for name in (
        "splits.md",
        "coref/conll/1.conll",
        "gap-development.tsv",
        "gap-test.tsv",
        gender,
        "raw-data/yob1.txt",
        "LICENSE",
        "gendered_words.json",
        "src/yaml/a.yaml",
    ):
        (repository / name).parent.mkdir(parents=True, exist_ok=True)
        (repository / name).write_text(name)
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Data"]):
        git(repository, *command)
    for asset in srsly.read_yaml(root / "project.yml")["assets"]:
        archive = served / asset["url"].partition("/")[2]
        archive.parent.mkdir(parents=True)
        git(repository, "archive", "--format=tar.gz", "--prefix=top/", "-o", archive, "HEAD")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        result = weasel(
            project, "assets", ".", "--vars.archives", f"http://127.0.0.1:{server.server_port}"
        )
        server.shutdown()
    assert result.stdout.count("Downloaded asset") == 8, result.stdout + result.stderr
    monkeypatch.chdir(project)
    data = find_data("")
    assert (data / "bergsma-lin/gender.aa.gz").read_text() == gender
    assert sorted(p.name for p in (data / "gap-coreference").iterdir()) == [
        "LICENSE",
        "gap-development.tsv",
    ]


def test_a_broken_download_is_named(tmp_path):
    (tmp_path / "gum.tar.gz").write_text("404: Not Found")
    with pytest.raises(CorefError, match=r"gum\.tar\.gz is damaged"):
        find_data(str(tmp_path))
