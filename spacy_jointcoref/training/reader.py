"""A reader and a batcher for `spacy train`, with which the base pipeline need not run again."""

import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from ..errors import FormatError
from ..text.clusters import MENTIONS_KEY, SPEAKERS_KEY, read_clusters, read_info


@dataclass
class ParsedCorpus:
    """Reads `.spacy` files with a parse and gold clusters, and keeps the parse on both sides."""

    path: str | None
    gold_mentions: bool
    speakers: bool

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for file in self._files():
            for reference in DocBin().from_disk(file).get_docs(nlp.vocab):
                if len(reference) > 1 and not reference.has_annotation("DEP"):
                    raise FormatError(
                        f"{file} holds documents with no parse. Make it with "
                        "`spacy project run corpus`, which parses a corpus in any format."
                    )
                yield Example(self._unannotated(reference), reference)

    def _files(self) -> list[Path]:
        if self.path is None:
            raise FormatError("A corpus has no path. Give --paths.train and --paths.dev.")
        path = Path(self.path)
        files = sorted(path.rglob("*.spacy")) if path.is_dir() else [path]
        if not files or not files[0].is_file():
            raise FormatError(f"There is no .spacy file at {path}. Run `spacy project run corpus`.")
        return files

    def _unannotated(self, reference: Doc) -> Doc:
        doc = reference.copy()
        if self.gold_mentions:
            mentions = {(s.start, s.end) for cluster in read_clusters(doc) for s in cluster}  # type: ignore[attr-defined]
            doc.spans[MENTIONS_KEY] = [doc[start:end] for start, end in sorted(mentions)]
        for key in list(doc.spans):
            if key != MENTIONS_KEY and not (key == SPEAKERS_KEY and self.speakers):
                del doc.spans[key]
        return doc


@dataclass
class StableBatches:
    """The same batches of about `size` tokens in every epoch, in a new order.

    The resolver keeps a batch's features, so stable batches are featurized only once.
    """

    size: int
    repeats: Mapping[str, int] = field(default_factory=dict)
    """How often an epoch reads the documents of a `source`, if not once."""

    def __call__(self, examples: Iterable[Example]) -> Iterator[list[Example]]:
        batches: list[list[Example]] = []
        for source, own in groupby(sorted(examples, key=_stable_order), _source):
            batches += self._filled(own) * self.repeats.get(source, 1)
        random.shuffle(batches)
        yield from batches

    def _filled(self, examples: Iterable[Example]) -> list[list[Example]]:
        batches: list[list[Example]] = []
        filled = self.size
        for example in examples:
            if not batches or filled + len(example.reference) > self.size:
                batches.append([])
                filled = 0
            batches[-1].append(example)
            filled += len(example.reference)
        return batches


def _source(example: Example) -> str:
    return read_info(example.reference).get("source", "")


def _stable_order(example: Example) -> tuple[str, bool, int, str]:
    doc = example.reference
    return _source(example), MENTIONS_KEY in example.predicted.spans, len(doc), doc[:40].text
