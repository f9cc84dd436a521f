"""Chooses and parses the documents: the user's corpus, OntoGUM, or else the sample."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import spacy
from spacy.training import Example

from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.training.reader import ParsedCorpus

from ...command import CORPUS, PARSES
from ...data import sources
from ...data.downloads import find_data
from ...data.parsing import Labelled, load_base, parse, save
from ...data.sample import read_sample

SAMPLE_NOTE = (
    "No corpora were found, so this uses the small model-labelled sample in assets/. It shows that "
    "the systems run; the scores are of no use. For real ones, run `spacy project assets` first, "
    "or give --vars.data or --vars.train."
)


@dataclass
class Split:
    """A parsed part of a corpus, in a file that `spacy train` can read too."""

    file: Path
    size: int
    identity: str
    """Changes with the texts, their labels and the base pipeline."""
    _examples: dict[bool, list[Example]] = field(default_factory=dict)

    def examples(self, gold_mentions: bool) -> list[Example]:
        if gold_mentions not in self._examples:
            corpus = ParsedCorpus(str(self.file), gold_mentions, speakers=True)
            self._examples[gold_mentions] = list(corpus(spacy.blank("en")))
        return self._examples[gold_mentions]


@dataclass
class Corpus:
    title: str
    splits: dict[str, Split]
    note: str = ""


def read_corpus(data: str, base: str, own: dict[str, str], public: Sequence[str]) -> Corpus:
    """`own` has the user's path for each split, or "". Without those, the `public` splits."""
    own = {name: path for name, path in own.items() if path}
    if own and not set(public) <= set(own):
        needed = " and ".join(f"--vars.{name}" for name in public)
        raise CorefError(f"Your own corpus needs {needed}. Give a file or a folder for each.")
    note = ""
    if own:
        title, items = "your corpus", {name: sources.user_corpus(own[name]) for name in own}
    elif folder := find_data(data):
        title, items = "OntoGUM", {name: sources.ontogum(folder, name) for name in public}
    else:
        print(note := SAMPLE_NOTE)
        title, items = "the sample", {name: read_sample(name) for name in public}
    nlp = load_base(base)

    def parsed(name: str, labelled: list[Labelled]) -> Split:
        file = CORPUS / "papers" / f"{name}.spacy"
        save(parse(labelled, nlp, PARSES, name), file)
        identity = repr((base, nlp.meta["version"], labelled)).encode()
        return Split(file, len(labelled), hashlib.sha256(identity).hexdigest())

    return Corpus(title, {name: parsed(name, items[name]) for name in items}, note)
