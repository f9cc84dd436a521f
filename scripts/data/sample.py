"""Reads the bracket markup of the sample in `assets/`."""

import re
from collections import defaultdict
from pathlib import Path

from .parsing import Labelled

SAMPLE = Path(__file__).resolve().parents[2] / "assets" / "sample"
SAMPLE_SOURCE = "sample"
_PIECE = re.compile(r"(\[)|\|(\d+)\]|([^\[|]+)")


def read_sample(split: str) -> list[Labelled]:
    texts = (SAMPLE / f"{split}.txt").read_text(encoding="utf-8").strip().split("\n---\n")
    return [unmark(text, f"sample_{split}_{number}") for number, text in enumerate(texts)]


def unmark(marked: str, name: str, source: str = SAMPLE_SOURCE) -> Labelled:
    text, opened, clusters = "", [], defaultdict(list)
    for opening, entity, words in _PIECE.findall(marked):
        if opening:
            opened.append(len(text))
        elif entity:
            clusters[entity].append((opened.pop(), len(text)))
        text += words
    return Labelled(name, source, text, [sorted(cluster) for cluster in clusters.values()])
