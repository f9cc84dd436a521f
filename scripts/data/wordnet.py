"""Reads Open English WordNet's YAML sources into lexicon entries."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from spacy_jointcoref.english.words.tables import (
    N_CLASSES,
    N_SENSES,
    NOUN_SUPERSENSES,
    VERB_SUPERSENSES,
    key_of,
)

Entries = dict[str, dict[str, int]]

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CLASS_SIZE = 280  # synsets in the smallest branch that is a class of its own


def read_wordnet(folder: Path) -> Entries:
    nouns = _Hierarchy(folder)
    verb_supersenses = {
        synset: VERB_SUPERSENSES.index(path.suffixes[0][1:])
        for path in sorted(folder.glob("verb.*.yaml"))
        for synset in _load(path)
    }
    senses: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
    for path in sorted(folder.glob("entries-*.yaml")):
        # A common word's senses come before those of a name that is spelled like it.
        for lemma, parts in sorted(_load(path).items(), key=lambda item: not item[0].islower()):
            if " " not in lemma or not lemma.islower():
                for part, entry in parts.items():
                    senses[lemma.lower(), part[0]] += entry["sense"]
    entries: Entries = defaultdict(dict)
    for (word, part), found in senses.items():
        if part == "n":
            entries[word] |= nouns.describe(found[:N_SENSES]) | _source_verb(found)
        elif part == "v":
            entries[word]["verb_supersense"] = verb_supersenses[found[0]["synset"]]
            entries[word] |= _frames(frame for s in found[:2] for frame in s.get("subcat", ()))
    return entries


class _Hierarchy:
    """The nouns as a tree, each synset under its first hypernym."""

    def __init__(self, folder: Path) -> None:
        self.supersense: dict[str, int] = {}
        self.children: dict[str | None, list[str]] = defaultdict(list)
        for path in sorted(folder.glob("noun.*.yaml")):
            for synset, entry in _load(path).items():
                self.supersense[synset] = NOUN_SUPERSENSES.index(path.suffixes[0][1:])
                parents = entry.get("hypernym") or entry.get("instance_hypernym") or [None]
                self.children[parents[0]].append(synset)
                if entry["members"][0] in ("person", "animal") and "Tops" in path.name:
                    self.supersense[synset] = NOUN_SUPERSENSES.index(entry["members"][0])
        self.number: dict[str, int] = {}
        self.size: dict[str, int] = {}
        self.noun_class: dict[str, int] = {}
        self.n_classes = 0
        for root in self.children[None]:
            self._visit(root)

    def _visit(self, synset: str) -> list[str]:
        """Numbers a branch, and returns its synsets that have no class yet."""
        self.number[synset] = len(self.number) + 1
        unclassed = [synset]
        for child in self.children[synset]:
            unclassed += self._visit(child)
        self.size[synset] = len(self.number) + 1 - self.number[synset]
        if len(unclassed) < _CLASS_SIZE or self.n_classes == N_CLASSES - 1:
            return unclassed
        self.n_classes += 1
        self.noun_class |= dict.fromkeys(unclassed, self.n_classes)
        return []

    def describe(self, senses: list[dict[str, Any]]) -> dict[str, int]:
        synsets = [sense["synset"] for sense in senses]
        person = NOUN_SUPERSENSES.index("person")
        entry = {
            "supersense": self.supersense[synsets[0]],
            "noun_class": self.noun_class.get(synsets[0], 0),
            "can_be_person": any(self.supersense[synset] == person for synset in synsets),
        }
        for rank, synset in enumerate(synsets):
            entry[f"sense_{rank}"] = self.number.get(synset, 0)
            entry[f"sense_size_{rank}"] = self.size.get(synset, 0)
        return entry


def _source_verb(senses: list[dict[str, Any]]) -> dict[str, int]:
    for sense in senses[:N_SENSES]:
        for derived in sense.get("derivation", ()):
            lemma, _, position = derived.partition("%")
            if position.startswith("2"):
                return {"source_verb": key_of(lemma.lower())}
    return {}


def _frames(frames: Iterable[str]) -> dict[str, int]:
    """The frame "vtai" is a transitive verb with an animate subject and an inanimate object."""
    subject = direct_object = 0
    bits = {"a": 1, "i": 2}
    for frame in frames:
        if frame.startswith(("vi", "vt")):
            subject |= bits.get(frame[2:3], 0)
        if frame.startswith("vt"):
            direct_object |= bits.get(frame[3:4], 0)
    return {"subject_frame": subject, "object_frame": direct_object}


def _load(path: Path) -> dict[str, Any]:
    with path.open(encoding="utf-8") as file:
        return yaml.load(file, _LOADER)  # a base loader builds only strings, lists and dicts
