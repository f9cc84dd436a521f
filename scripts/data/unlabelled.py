"""Public text with no labels, cut into passages, for a teacher to label."""

import random
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from spacy_jointcoref.training.gold import LINKS

from .parsing import Labelled
from .partial_sources import chat_of, longest_chats, winogrande_sentences
from .sources import required

_FILES = {
    "oanc-books": "OANC/written_2/non-fiction/**/*.txt",
    "oanc-travel": "OANC/written_2/travel_guides/**/*.txt",
    "oanc-media": "OANC/technical/government/Media/*.txt",
    "oanc-reports": "OANC/technical/[9g]*/**/*.txt",
    "oanc-science": "OANC/technical/plos/*.txt",
    "litbank-novels": "litbank/original/*.txt",
    "site-policy": "site-policy/Policies/**/*.md",
}
# In characters. Users try a tool on two sentences, so many passages are short.
_LENGTHS = (150, 250, 250, 400, 800, 1400, 1400, 2800)
_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.?!])\s+(?=[A-Z“\"])|\n\n")
_OPENS_DANGLING = re.compile(
    r"(\w+\W+){0,2}(he|she|they|his|her|their|them|these)\b", re.IGNORECASE
)
_REFERS = re.compile(r"\b(it|its|they|them|their|he|him|his|she|her)\b", re.IGNORECASE)


def unindented(text: str) -> str:
    return re.sub(r"[ \t]*\n[ \t]*", "\n", text)


def passages(data: Path, source: str, avoided: Collection[str]) -> list[Labelled]:
    """In a random order. `avoided` are the files and chats that dev passages come from."""
    rng = random.Random(0)
    if source == "chat":
        texts = [chat_of(chat) for chat in longest_chats(data, avoided)]
    elif source == "winogrande-rest":
        texts = list(winogrande_sentences(data))
    else:
        required(data / _FILES[source].partition("/")[0])
        files = sorted(data.glob(_FILES[source]))
        kept = (file for file in files if file.relative_to(data).as_posix() not in avoided)
        whole = (unindented(file.read_text(encoding="utf-8", errors="replace")) for file in kept)
        texts = [own for text in whole for own in _cut(text, rng)]
    rng.shuffle(texts)
    return [Labelled(source, source, text, [], scope=LINKS) for text in texts]


def _cut(text: str, rng: random.Random) -> Iterator[str]:
    """Stretches of whole sentences that make sense alone and hold a pronoun."""
    start, length = 0, rng.choice(_LENGTHS)
    for gap in _SENTENCE_END.finditer(text):
        if gap.start() - start >= length:
            own = text[start : gap.start()].strip()
            if (
                len(own) < 2 * length + 200
                and _REFERS.search(own)
                and not _OPENS_DANGLING.match(own)
            ):
                yield own
            start, length = gap.end(), rng.choice(_LENGTHS)
