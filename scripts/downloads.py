"""Finds the data folder, and unpacks what `spacy project assets` fetched into it."""

import shutil
import tarfile
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from spacy_jointcoref.errors import CorefError

DOWNLOADS = "downloads"
_BALEEN = "baleen-resources/src/main/resources/uk/gov/dstl/baleen/resources/gender/"
# Each source's folder, the part of its repository that becomes that folder, and the files wanted.
_WANTED = {
    "gum": ("", ("LICENSE.txt", "splits.md", "coref/ontogum/conllu/*")),
    "litbank": ("", ("coref/conll/*",)),
    "gap-coreference": ("", ("LICENSE", "gap-development.tsv", "gap-validation.tsv")),
    "bergsma-lin": (_BALEEN, ("gender.*.gz",)),
    "ssa-baby-names": ("", ("raw-data/yob*.txt",)),
    "gendered_words": ("", ("LICENSE.txt", "gendered_words.json")),
    "corefBias": ("", ("LICENSE", "WinoBias/wino/data/conll_format/dev_*")),
    "english-wordnet": ("", ("LICENSE.md", "src/yaml/*")),
}


def find_data(folder: str) -> Path | None:
    """The folder of corpora; or None where none was named and nothing was fetched."""
    data = Path(folder or DOWNLOADS)
    if folder and not data.is_dir():
        raise CorefError(f"The data folder {folder} does not exist. Correct --vars.data.")
    for name in _WANTED:
        if not (data / name).exists() and (data / f"{name}.tar.gz").exists():
            _unpack(data / f"{name}.tar.gz", data / name)
    return data if folder or any((data / name).exists() for name in _WANTED) else None


def _unpack(archive: Path, target: Path) -> None:
    print(f"Unpacking {archive}")
    base, patterns = _WANTED[target.name]
    partial = target.with_name(f"{target.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    try:
        with tarfile.open(archive, "r|gz") as tar:
            for member in tar:
                path = member.name.partition("/")[2].removeprefix(base)
                is_wanted = member.isfile() and any(fnmatch(path, pattern) for pattern in patterns)
                if is_wanted and ".." not in PurePosixPath(path).parts:
                    (partial / path).parent.mkdir(parents=True, exist_ok=True)
                    (partial / path).write_bytes(tar.extractfile(member).read())  # type: ignore[union-attr]
        partial.replace(target)
    except (tarfile.TarError, EOFError, FileNotFoundError) as error:
        raise CorefError(
            f"{archive} is damaged or lacks the expected files ({error}). "
            "Delete it and run `spacy project assets` again."
        ) from None
