import gzip
import json
import shutil
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import srsly
from weasel.cli.assets import project_assets

from scripts.data import downloads
from scripts.data.downloads import find_data
from spacy_jointcoref import CorefError

ARTICLE = {
    "text": "Ann, she",
    "nps": [
        {"id": "a", "first_char": 0, "last_char": 3},
        {"id": "b", "first_char": 5, "last_char": 8},
    ],
    "coref": [{"members": ["a", "b"]}],
}
TNE_TRAIN = "data/train-v1.1.jsonl.gz"


def tne_file(**changes):
    return gzip.compress(json.dumps(ARTICLE | changes).encode())


@pytest.fixture
def corpora(tmp_path, monkeypatch):
    """A folder with one small file for each that is used, and their checksums recorded."""
    folder = tmp_path / "corpora"
    for source, patterns in downloads._USED.items():
        for pattern in patterns:
            file = folder / source / pattern.replace("*", "1")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(tne_file() if pattern.endswith("jsonl.gz") else pattern.encode())
    monkeypatch.setattr(downloads, "CHECKSUMS", tmp_path / "checksums.txt")
    downloads.record_checksums(folder)
    return folder


def pack(folder, archive, source=""):
    archive.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(folder, f"top/{downloads._FOLDERS_IN_REPOSITORY.get(source or folder.name, '')}")


def files(folder):
    return {
        p.relative_to(folder): p.read_bytes()
        for p in folder.glob("*/**/*")
        if p.is_file() and not p.name.endswith(".tar.gz")
    }


def test_assets_come_from_the_repositories_archives(root, corpora, tmp_path, monkeypatch):
    used = files(corpora)
    (corpora / "gap-coreference/gap-test.tsv").write_text("held out")
    for asset in srsly.read_yaml(root / "project.yml")["assets"]:
        source = asset["dest"].removeprefix("downloads/").removesuffix(".tar.gz")
        pack(corpora / source, tmp_path / "www" / asset["url"].partition("/")[2], source)
    shutil.copy(root / "project.yml", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory="www")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        project_assets(tmp_path, overrides={"vars.archives": address})
        server.shutdown()
    assert files(find_data("")) == used


@pytest.mark.parametrize(
    ("source", "path", "content", "cause"),
    [
        ("gum", "splits.md", b"other", "splits.md does not match"),
        ("gum", "splits.md", None, "lacks splits.md"),
        ("TNE", TNE_TRAIN, tne_file(text="Bob, she"), "does not match"),
        ("TNE", TNE_TRAIN, tne_file(coref=[]), "does not match"),
        ("TNE", TNE_TRAIN, b"other", "not in TNE's format"),
    ],
    ids=["changed", "missing", "other text", "other links", "other format"],
)
def test_an_altered_archive_is_refused(corpora, tmp_path, source, path, content, cause):
    (corpora / source / path).unlink()
    if content:
        (corpora / source / path).write_bytes(content)
    archive = tmp_path / "fetched" / f"{source}.tar.gz"
    pack(corpora / source, archive)
    with pytest.raises(CorefError, match=f"damaged or altered: .*{cause}"):
        find_data(str(archive.parent))
    assert list(archive.parent.iterdir()) == [archive]


def test_fields_of_tne_that_are_not_read_may_differ(corpora, tmp_path):
    (corpora / "TNE" / TNE_TRAIN).write_bytes(tne_file(np_relations=[]))
    pack(corpora / "TNE", tmp_path / "TNE.tar.gz")
    assert (find_data(str(tmp_path)) / "TNE" / TNE_TRAIN).exists()


def test_a_broken_download_is_named(tmp_path):
    (tmp_path / "gum.tar.gz").write_text("404: Not Found")
    with pytest.raises(CorefError, match=r"gum\.tar\.gz is damaged"):
        find_data(str(tmp_path))


def test_the_checksums_are_those_of_the_public_corpora(shared_data, tmp_path, monkeypatch):
    recorded = downloads.CHECKSUMS.read_text(encoding="utf-8")
    monkeypatch.setattr(downloads, "CHECKSUMS", tmp_path / "checksums.txt")
    downloads.record_checksums(shared_data)
    assert downloads.CHECKSUMS.read_text(encoding="utf-8") == recorded
