"""The structure of raw text: where blocks begin, and what is code or a URL."""

import re
from dataclasses import dataclass, field


@dataclass
class Layout:
    breaks: list[int] = field(default_factory=list)
    """Sorted character offsets at which a new block begins."""
    opaque: list[tuple[int, int]] = field(default_factory=list)
    """Sorted character ranges that hold no mentions and are never edited."""


def read_layout(text: str) -> Layout:
    return Layout([match.end() for match in re.finditer(r"\n[^\S\n]*\n", text)])
