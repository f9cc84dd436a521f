"""What a teacher's encoder made of some Docs, kept in a file for a student to learn from."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_jointcoref.arrays import Floats, Ints
from spacy_jointcoref.model.model import CorefModel


class Lesson(NamedTuple):
    words: Floats
    """One row a token."""
    attention: Floats
    types: Floats
    start: Ints
    end: Ints
    """These four have one row a mention."""
    j: Ints
    i: Ints
    found: Floats
    given: Floats
    """These four have one value a pair."""


def lesson_of(teacher: CorefModel, docs: Sequence[Doc]) -> Lesson:
    mentions, encoder = teacher.read(docs), teacher.encoder
    words = np.zeros((len(mentions.tokens), len(encoder.learned["from_head"])), np.float16)
    reading, graph = encoder.read(mentions, words), teacher.graph(mentions)
    of_mentions = reading.attention, encoder.types(mentions), reading.start, reading.end
    return Lesson(words, *of_mentions, graph.j, graph.i, *encoder.pair_scores(graph))


def save_lesson(file: Path, lesson: Lesson, docs: Sequence[Doc]) -> None:
    packed = np.frombuffer(DocBin(docs=docs).to_bytes(), np.uint8)
    with (partial := file.with_suffix(".partial")).open("wb") as stream:
        np.savez(stream, docs=packed, **lesson._asdict())
    partial.replace(file)


def load_lesson(file: Path, vocab: Vocab) -> tuple[Lesson, list[Doc]]:
    with np.load(file) as saved:
        docs = DocBin().from_bytes(saved["docs"].tobytes()).get_docs(vocab)
        return Lesson(*(saved[name] for name in Lesson._fields)), list(docs)
