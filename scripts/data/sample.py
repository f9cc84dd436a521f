"""Reads the bracket markup of the texts in `assets/`."""

import re
from collections import defaultdict
from pathlib import Path

from .parsing import Labelled

SAMPLE = Path(__file__).resolve().parents[2] / "assets" / "sample"
SAMPLE_SOURCE = "sample"
_PIECE = re.compile(r"(\[)|\|(\d+)(?::(\w+))?\]|([^\[|]+)")
_TYPES = {"org": "organization", "thing": "object"}


def read_sample(split: str) -> list[Labelled]:
    texts = (SAMPLE / f"{split}.txt").read_text(encoding="utf-8").strip().split("\n---\n")
    return [unmark(text, f"sample_{split}_{number}") for number, text in enumerate(texts)]


def unmark(marked: str, name: str, source: str = SAMPLE_SOURCE) -> Labelled:
    text, opened, clusters, types = "", [], defaultdict(list), dict[str, str]()
    for opening, entity, kind, words in _PIECE.findall(marked.strip()):
        if opening:
            opened.append(len(text))
        elif entity:
            clusters[entity].append((opened.pop(), len(text)))
            types |= {entity: _TYPES.get(kind, kind)} if kind else {}
        text += words
    typed = [(*mention, kind) for entity, kind in types.items() for mention in clusters[entity]]
    linked = [sorted(cluster) for cluster in clusters.values() if len(cluster) > 1]
    return Labelled(name, source, text, linked, entities=typed)
