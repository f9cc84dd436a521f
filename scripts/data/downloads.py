"""Unpacks what `spacy project assets` fetched, and checks each file against its checksum.

With --record FOLDER, writes assets/checksums.txt from a folder of the corpora instead.
"""

import gzip
import hashlib
import json
import shutil
import tarfile
import zlib
from pathlib import Path

from spacy_jointcoref.errors import CorefError

from ..command import ROOT, run

DOWNLOADS = "downloads"
# GitHub does not promise the same bytes for an archive, so the checksums are those of its files.
CHECKSUMS = ROOT / "assets" / "checksums.txt"
# Each source's folder, and its files that are used. Only those with a checksum are unpacked.
_USED = {
    "gum": ("LICENSE.txt", "splits.md", "coref/ontogum/conllu/*", "dep/*.conllu"),
    "litbank": ("coref/conll/*", "quotations/tsv/*", "original/*.txt"),
    "TNE": ("LICENSE", "data/train-v1.1.jsonl.gz", "data/dev-v1.1.jsonl.gz"),
    # Only the articles under CC BY or in the public domain have a checksum.
    "CRAFT": ("LICENSE.txt", "articles/txt/*.txt", "coreference-annotation/knowtator-2/*.xml"),
    "gap-coreference": ("LICENSE", "gap-development.tsv", "gap-validation.tsv"),
    "bergsma-lin": ("gender.*.gz",),
    "ssa-baby-names": ("raw-data/yob*.txt",),
    "gendered_words": ("LICENSE.txt", "gendered_words.json"),
    "nicknames": ("License.txt", "names.csv"),
    "corefBias": ("LICENSE", "WinoBias/wino/data/conll_format/dev_*"),
    "english-wordnet": ("LICENSE.md", "src/yaml/*"),
    "Re-DocRED": ("data/*_revised.json",),
    "WinoGrande": ("data/train_l.jsonl",),
    "canard": ("data/release/dev.json",),
    "site-policy": ("Policies/**/*.md",),
    "OANC/written_2": ("non-fiction/**/*.txt", "travel_guides/**/*.txt"),
    "OANC/technical": ("911report/*.txt", "government/**/*.txt", "plos/*.txt"),
}
_FOLDERS_IN_REPOSITORY = {
    "bergsma-lin": "baleen-resources/src/main/resources/uk/gov/dstl/baleen/resources/gender/",
    "OANC/written_2": "written_2/",
    "OANC/technical": "technical/",
}


def main(record: str) -> None:
    if record:
        record_checksums(Path(record))
    elif folder := find_data(""):
        print(f"The corpora are in {folder}")
    else:
        raise CorefError("Nothing has been fetched. Run `spacy project assets` first.")


def find_data(folder: str) -> Path | None:
    """The folder of corpora; or None where none was named and nothing was fetched."""
    data = Path(folder or DOWNLOADS)
    if folder and not data.is_dir():
        raise CorefError(f"The data folder {folder} does not exist. Correct --vars.data.")
    for name in _USED:
        if not (data / name).exists() and (data / f"{name}.tar.gz").exists():
            _unpack(data / f"{name}.tar.gz", name, data / name)
    return data if folder or any((data / name).exists() for name in _USED) else None


def required_data(folder: str) -> Path:
    if data := find_data(folder):
        return data
    raise CorefError("This needs the corpora. Run `spacy project assets`, or give --vars.data.")


def record_checksums(data: Path) -> None:
    lines = []
    for source, patterns in _USED.items():
        for pattern in patterns:
            paths = sorted(p.relative_to(data).as_posix() for p in (data / source).glob(pattern))
            if not paths:
                raise CorefError(f"{data / source} has no {pattern}. Give a complete folder.")
            lines += [f"{_checksum(path, (data / path).read_bytes())}  {path}\n" for path in paths]
    CHECKSUMS.write_text("".join(lines), encoding="utf-8")


def _unpack(archive: Path, source: str, target: Path) -> None:
    print(f"Unpacking and checking {archive}")
    partial = target.with_name(f"{target.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    try:
        _extract_checked(archive, source, partial)
    except (tarfile.TarError, EOFError, zlib.error, ValueError) as error:
        shutil.rmtree(partial, ignore_errors=True)
        raise CorefError(
            f"{archive} is damaged or altered: {error}. Delete it and run `spacy project assets` "
            "again. To use other data on purpose, unpack it yourself and give --vars.data."
        ) from None
    partial.replace(target)


def _extract_checked(archive: Path, source: str, folder: Path) -> None:
    expected = _checksums_of(source)
    with tarfile.open(archive, "r|gz") as tar:
        for member in tar:
            path = member.name.partition("/")[2]
            path = path.removeprefix(_FOLDERS_IN_REPOSITORY.get(source, ""))
            if member.isfile() and path in expected:
                content = tar.extractfile(member).read()  # type: ignore[union-attr]
                if _checksum(f"{source}/{path}", content) != expected.pop(path):
                    raise ValueError(f"{path} does not match its checksum")
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(content)
    if expected:
        raise ValueError(f"it lacks {min(expected)}")


def _checksums_of(source: str) -> dict[str, str]:
    lines = (line.split(None, 1) for line in CHECKSUMS.read_text(encoding="utf-8").splitlines())
    prefix = f"{source}/"
    return {path.removeprefix(prefix): sum_ for sum_, path in lines if path.startswith(prefix)}


def _checksum(path: str, content: bytes) -> str:
    """SHA-256. Of TNE's data it covers what is trained on, as copies differ in other fields."""
    if path.startswith("TNE/data/"):
        try:
            articles = map(_tne_content, gzip.decompress(content).splitlines())
            content = json.dumps(sorted(articles)).encode()
        except (OSError, LookupError, TypeError, ValueError):
            raise ValueError(f"{path} is not in TNE's format") from None
    return hashlib.sha256(content).hexdigest()


def _tne_content(line: bytes) -> tuple[str, list[list[tuple[int, int]]]]:
    """An article's text, then its phrases and its clusters."""
    article = json.loads(line)
    phrases = {each["id"]: (each["first_char"], each["last_char"]) for each in article["nps"]}
    clusters = (sorted(phrases[member] for member in each["members"]) for each in article["coref"])
    return article["text"], [sorted(phrases.values()), *sorted(c for c in clusters if len(c) > 1)]


if __name__ == "__main__":
    run(main, record="")
