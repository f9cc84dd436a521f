"""Finds the files under a path, tells their formats apart, and reads their documents."""

import re
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from ..errors import FormatError
from .conll import BEGIN, read_conll
from .conllu import NEW_DOCUMENT, read_conllu
from .document import Document
from .jsonl import read_jsonl
from .source import Notify, Source

_SUFFIXES = {
    ".conll": "conll",
    ".conllu": "conllu",
    ".jsonl": "jsonl",
    ".jsonlines": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".spacy": "spacy",
}
_CONLLU_ROW = re.compile(r"1(-[0-9]+)?([ \t]+[^ \t]+){5}[ \t]+([0-9]+|_)([ \t]+[^ \t]+){3}")
_LINES_TO_SNIFF = 200


def read_documents(
    path: str | Path,
    *,
    encoding: str | None = None,
    notify: Notify = warnings.warn,
    on_error: Callable[[FormatError], None] | None = None,
) -> Iterator[Document]:
    """The documents of a corpus file, or of every corpus file under a folder in order of name.

    `notify` hears of whatever is guessed or left out. A bad document raises `FormatError`, unless
    `on_error` is given: then it gets the error, and reading goes on.
    """
    for file in find_files(Path(path), notify):
        for item in read_source(Source(file, notify, encoding)):
            if isinstance(item, Document):
                yield item
            elif on_error:
                on_error(item)
            else:
                raise item


def read_source(source: Source) -> Iterator[Document | FormatError]:
    """One file's documents, with an error in the place of each bad one."""
    try:
        for item in _reader(source)(source):
            if isinstance(item, Document) and _is_blanked(item):
                source.notify(f"{source.path}: skipped {item.key}, whose words are blanked out.")
            else:
                yield item
    except FormatError as error:
        yield error


def find_files(path: Path, notify: Notify, also: tuple[str, ...] = ()) -> list[Path]:
    """The path itself, or the corpus files under it, and those with a suffix in `also`."""
    if not path.exists():
        raise FormatError(f"{path} does not exist. Check the path.")
    if not path.is_dir():
        return [path]
    visible = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    ]
    known = [file for file in visible if format_by_suffix(file) or file.suffix.lower() in also]
    if not known:
        suffixes = ", ".join([*also, *_SUFFIXES, "*_conll"])
        raise FormatError(f"{path} holds no file to read. The suffixes read are {suffixes}.")
    if others := sorted(set(visible) - set(known)):
        notify(
            f"{path}: passed over files of other kinds ({len(others)}), such as {others[0].name}."
        )
    # OntoNotes has each document twice, with gold and with predicted syntax.
    gold = {file.with_suffix("") for file in known if file.name.endswith("gold_conll")}
    files = [f for f in known if not (f.name.endswith("auto_conll") and f.with_suffix("") in gold)]
    if len(files) < len(known):
        notify(f"{path}: passed over each *_auto_conll file that has a *_gold_conll twin.")
    return files


def format_by_suffix(path: Path) -> str | None:
    suffix = path.suffix.lower()
    return "conll" if suffix.endswith("_conll") else _SUFFIXES.get(suffix)


def detect_format(source: Source) -> str | None:
    """Trusts the content over the suffix, since `.conll` and `.txt` are used for everything."""
    by_suffix = format_by_suffix(source.path)
    if by_suffix in ("spacy", "jsonl"):
        return by_suffix
    for line in islice((line for _, line in source.lines() if line), _LINES_TO_SNIFF):
        if BEGIN.match(line):
            return "conll"
        if NEW_DOCUMENT.match(line) or (_CONLLU_ROW.match(line) and (by_suffix or "\t" in line)):
            return "conllu"
        if re.match(r'\{\s*"', line):
            return "jsonl"
        if not line.startswith("#"):
            break
    return by_suffix


def _reader(source: Source) -> Callable[[Source], Iterator[Document | FormatError]]:
    name = detect_format(source)
    if name == "spacy":
        from .spacy_docs import read_spacy

        return read_spacy
    if name is None:
        raise source.error(
            None,
            "this is not a corpus format that can be read. Give CoNLL-2012, CoNLL-U, JSON Lines "
            "with 'sentences', or a .spacy file.",
        )
    return {"conll": read_conll, "conllu": read_conllu, "jsonl": read_jsonl}[name]


def _is_blanked(document: Document) -> bool:
    """GUM may not pass on Reddit's words, and has underscores in their place."""
    return len(document.words) > 1 and not any(word.strip("_") for word in document.words)
