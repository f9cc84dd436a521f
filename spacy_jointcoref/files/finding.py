"""Finds the files under paths, and gives each a name of its own."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from ..errors import FormatError
from .compression import plain_path
from .source import Notify, Source, printable

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
_WHOLE_OR_NONE = re.compile(f"0|-?[1-9][0-9]{{0,8}}|{_NO_VALUE}")
_SUFFIXES = {
    ".conll": "conll",
    ".conllu": "conllu",
    ".jsonl": "jsonl",
    ".jsonlines": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".spacy": "spacy",
}


def suffix_of(path: Path) -> str:
    """In lower case, and before any suffix of compression."""
    return plain_path(path).suffix.lower()


def format_by_suffix(path: Path) -> str | None:
    """One of the formats that are both read and written."""
    suffix = suffix_of(path)
    return "conll" if suffix.endswith("_conll") else _SUFFIXES.get(suffix)


def partitions_of(paths: Iterable[Path]) -> list[dict[str, str | int | None]]:
    """The columns that a partitioned table keeps in the names of its folders, as `year=2024`."""
    found = []
    for path in paths:
        folders = takewhile(lambda name: "=" in name[1:], reversed(path.parent.parts))
        pairs = (printable(name).split("=", 1) for name in reversed([*folders]))
        found.append({unquote(name): unquote(value) for name, value in pairs})
    texts = {n for own in found for n, value in own.items() if not _WHOLE_OR_NONE.fullmatch(value)}
    return [
        {n: None if v == _NO_VALUE else v if n in texts else int(v) for n, v in own.items()}
        for own in found
    ]


def brat_twin(path: Path) -> Path | None:
    """The .ann file beside a .txt file, or the other way round, if it is there."""
    if other := {".txt": ".ann", ".ann": ".txt"}.get(suffix_of(path)):
        stem = _stem(path)
        ends = (other, other.upper(), other + path.suffix)
        return next(filter(Path.is_file, (stem.with_name(stem.name + end) for end in ends)), None)
    return None


def find_sources(
    paths: Iterable[Path],
    notify: Notify,
    *,
    encoding: str | None = None,
    format: str | None = None,
    also: tuple[str, ...] = (),
) -> list[Source]:
    """A source for each file that `find_files` finds, and for standard input in place of `-`."""
    sources = []
    for path in paths:
        if str(path) == "-":
            sources.append(Source(Path("stdin"), notify, encoding, sys.stdin.buffer.read(), format))
            continue
        for file in find_files(path, notify, also):
            content = None if file.is_file() else file.read_bytes()
            sources.append(Source(file, notify, encoding, content, format))
    _name_apart(sources)
    for source in sources:
        source.sentence_ids = sources[0].sentence_ids
    return sources


def find_files(path: Path, notify: Notify, also: tuple[str, ...] = ()) -> list[Path]:
    """The path itself, or the corpus files under it, and those with a suffix in `also`."""
    label = printable(path)
    if not path.exists():
        raise FormatError(f"{label} does not exist. Check the path.")
    if not path.is_dir():
        return [path]
    visible = list(_walk(path, notify, {path.resolve()}))
    known = [file for file in visible if _is_read(file, also)]
    if not known:
        suffixes = ", ".join([*also, *_SUFFIXES, "*_conll", "and .ann with .txt"])
        raise FormatError(f"{label} holds no file to read. The suffixes read are {suffixes}.")
    twins = {brat_twin(file) for file in known if suffix_of(file) == ".ann"}
    if others := sorted(set(visible) - set(known) - twins):
        example = printable(others[0].name)
        notify(f"{label}: passed over files of other kinds ({len(others)}), such as {example}.")
    # OntoNotes has each document twice, with gold and with predicted syntax.
    gold = {_stem(file) for file in known if suffix_of(file).endswith("gold_conll")}
    files = [f for f in known if not (suffix_of(f).endswith("auto_conll") and _stem(f) in gold)]
    if len(files) < len(known):
        notify(f"{label}: passed over each *_auto_conll file that has a *_gold_conll twin.")
    return files


def passed_over(paths: Iterable[Path], read: Iterable[Path]) -> list[str]:
    """A message for each thing in these folders that is not among the files that are read."""
    messages: list[str] = []
    known = {file.resolve() for file in read}
    for folder in filter(Path.is_dir, paths):
        for file in _walk(folder, messages.append, {folder.resolve()}):
            if file.resolve() not in known and not brat_twin(file):
                messages.append(f"{printable(file)}: files of this kind are not read. Convert it.")
    return messages


def _is_read(file: Path, also: tuple[str, ...]) -> bool:
    if suffix_of(file) == ".ann":
        # Where texts are read as prose, brat's would come twice.
        return ".txt" not in also and brat_twin(file) is not None
    return bool(format_by_suffix(file)) or suffix_of(file) in also


def _stem(path: Path) -> Path:
    return plain_path(path).with_suffix("")


def _walk(folder: Path, notify: Notify, seen: set[Path]) -> Iterator[Path]:
    """The visible files in order of name. Links are followed, but no folder is read twice."""
    try:
        # Word hides a file that starts with "~$" beside each one that is open.
        entries = sorted(e for e in folder.iterdir() if not e.name.startswith((".", "~$")))
    except OSError as error:
        raise FormatError(f"{printable(folder)}: {error.strerror}. Check the path.") from None
    for entry in entries:
        if entry.is_file():
            yield entry
        elif not entry.is_dir():
            notify(f"passed over {printable(entry)}, a broken link or a special file.")
        elif (real := entry.resolve()) in seen or real in folder.resolve().parents:
            notify(f"passed over {printable(entry)}, which leads back to a folder that is read.")
        else:
            seen.add(real)
            yield from _walk(entry, notify, seen)


def _name_apart(sources: list[Source]) -> None:
    """Files of one name get the shortest of `_longer_names` that tells them apart."""
    groups: dict[str, list[Source]] = {}
    for source in sources:
        groups.setdefault(source.name, []).append(source)
    for group in groups.values():
        if len(group) > 1:
            choices = zip(*(_longer_names(source.path) for source in group), strict=True)
            for source, name in zip(group, max(choices, key=lambda c: len(set(c))), strict=True):
                source.name = name
    # The same file may have been given twice.
    seen: Counter[str] = Counter()
    for source in sources:
        seen[source.name] += 1
        if seen[source.name] > 1:
            source.name += f"~{seen[source.name]}"


def _longer_names(path: Path, most_folders: int = 20) -> Iterator[str]:
    folders = path.absolute().parent.parts[1:]
    for count in range(most_folders):
        for last in (_stem(path).name, path.name):
            yield printable("/".join([*folders[max(len(folders) - count, 0) :], last]))
