"""Parses labelled texts with the base pipeline, and keeps the parses for the next run."""

import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab
from tqdm import tqdm

from spacy_jointcoref.corpus import Document
from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.text.clusters import CANNOT_LINK_PREFIX, SPEAKERS_KEY, write_clusters
from spacy_jointcoref.training.examples import token_clusters, token_range
from spacy_jointcoref.training.gold import COMPLETE, ENTITIES_KEY

Range = tuple[int, int]
_TOKENS_A_BATCH = 4000
_PARALLEL_FROM = 200_000  # characters


@dataclass
class Labelled:
    """A text and its labels, in character offsets."""

    name: str
    source: str
    text: str
    clusters: list[list[Range]]
    turns: list[tuple[int, int, str]] = field(default_factory=list)
    scope: str = COMPLETE
    apart: list[Range] = field(default_factory=list)
    """A pronoun, and the names that it does not refer to."""
    entities: list[tuple[int, int, str]] = field(default_factory=list)
    """Every mention with its entity type, where the corpus has them."""

    @classmethod
    def of(cls, document: Document, source: str, scope: str = COMPLETE) -> "Labelled":
        return cls(
            document.key,
            source,
            document.text,
            document.char_clusters(),
            document.char_turns(),
            scope,
        )

    def edited(self, edit: Callable[[str], str]) -> "Labelled":
        """With another text, and the labels moved. No change may cross the edge of a label."""

        def moved(span: Any) -> Any:
            return (*(len(edit(self.text[:offset])) for offset in span[:2]), *span[2:])

        return replace(
            self,
            text=edit(self.text),
            clusters=[list(map(moved, cluster)) for cluster in self.clusters],
            turns=list(map(moved, self.turns)),
            apart=list(map(moved, self.apart)),
            entities=list(map(moved, self.entities)),
        )


def load_base(name: str) -> Language:
    try:
        return spacy.load(name)
    except OSError:
        raise CorefError(
            f"The base pipeline {name} is not installed. Run `python -m spacy download {name}`."
        ) from None


def parse(items: Sequence[Labelled], base: Language, cache: Path, title: str) -> list[Doc]:
    """Docs with the base's own tokens and parse, since users have no others, and gold spans."""
    texts = [item.text for item in items]
    identity = "\0".join([base.meta["name"], base.meta["version"], *base.pipe_names, *texts])
    file = cache / f"{hashlib.sha256(identity.encode()).hexdigest()[:20]}.spacy"
    if not file.exists():
        size = sum(map(len, texts))
        parsed = base.pipe(
            texts,
            batch_size=max(1, 5 * _TOKENS_A_BATCH * len(texts) // max(size, 1)),
            n_process=min(os.cpu_count() or 1, 4) if size > _PARALLEL_FROM else 1,
        )
        save(tqdm(parsed, f"Parsing {title}", len(texts), unit="doc", mininterval=2), file)
    docs = DocBin().from_disk(file).get_docs(base.vocab)
    return [labelled_doc(doc, item) for doc, item in zip(docs, items, strict=True)]


def save(docs: Iterable[Doc], file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    scratch = file.with_suffix(".partial")
    DocBin(docs=docs).to_disk(scratch)
    scratch.replace(file)


def load(file: Path, vocab: Vocab) -> list[Doc]:
    if not file.exists():
        raise CorefError(
            f"{file} is missing. Run `spacy project assets`, and then the command `corpus`."
        )
    return list(DocBin().from_disk(file).get_docs(vocab))


def labelled_doc(doc: Doc, item: Labelled) -> Doc:
    tokens, clusters = partial(token_range, doc), token_clusters(doc, item.clusters)
    write_clusters(doc, clusters, name=item.name, source=item.source, scope=item.scope)
    if item.apart:
        doc.spans[CANNOT_LINK_PREFIX] = [Span(doc, *tokens(*mention)) for mention in item.apart]
    if item.entities:
        doc.spans[ENTITIES_KEY] = [Span(doc, *tokens(a, b), label) for a, b, label in item.entities]
    turns, free = [], 0
    for start_char, end_char, speaker in item.turns:
        start, end = tokens(start_char, end_char)
        # Two turns can meet inside one token.
        if max(start, free) < end:
            turns.append(Span(doc, max(start, free), end, speaker))
            free = end
    if turns:
        doc.spans[SPEAKERS_KEY] = turns
    return doc
