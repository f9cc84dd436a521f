"""Real text for the benchmarks, from the training corpora."""

import re
from pathlib import Path

from ...data import sources


def articles(data: Path) -> list[str]:
    return [item.text for item in sources.ontogum(data, "train")]


def sentences(data: Path) -> list[str]:
    return [s for text in articles(data) for s in re.findall(r"[A-Z][^.!?\n]{20,200}[.!?]", text)]


def chapters(data: Path) -> list[str]:
    return [item.text + "\n\n" for item in sources.litbank(data, "train")]


def fiction(data: Path, characters: int) -> str:
    """LitBank's excerpts in a row, from the first again if they run out."""
    whole = "".join(chapters(data))
    return (whole * (characters // len(whole) + 1))[:characters]
