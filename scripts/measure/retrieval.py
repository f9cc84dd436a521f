"""Measures whether resolved chunks help BM25 to find a passage, on queries made from gold links."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_matrix
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.tokens import Doc
from tqdm import tqdm

from spacy_jointcoref import Chunk, CorefError, resolve_chunks
from spacy_jointcoref.arrays import Floats
from spacy_jointcoref.training.examples import span_at

from ..command import METRICS, markdown_table, run
from ..data import sources
from ..data.downloads import find_data
from ..data.parsing import Labelled, Range, load_base

PRONOUN, DESCRIPTION, NAME, NO_ENTITY = KINDS = ("Pronoun", "Description", "Name", "No entity")
_WORDS_A_QUERY = 2
# A rarer word finds its chunk alone, whatever the name.
_LEAST_USES = 10
_K1, _B = 1.2, 0.75
_RESAMPLES = 1000


class NamedEntity(NamedTuple):
    name: list[str]
    """The terms of its most used name."""
    mentions: list[Range]


class Query(NamedTuple):
    kind: str
    """How the sentence refers to the query's entity."""
    terms: tuple[str, ...]
    document: int
    offset: int
    """Of the query's first word in the sentence. The chunk that holds it is the answer."""


def main(data: str, weights: str, size: str, base: str) -> None:
    folder = find_data(data)
    if folder is None:
        raise CorefError("The benchmark needs the corpora. Run `spacy project assets` first.")
    if not size.isdigit():
        raise CorefError(f"--size is {size!r}. Give a number of characters.")
    nlp = load_base(base)
    nlp.add_pipe("joint_coref_prepare", first=True)
    nlp.add_pipe("joint_coref", config={"weights": weights})
    items = _held_out(folder)
    parsed = nlp.pipe((item.text for item in items), batch_size=8)
    docs = list(tqdm(parsed, "Resolving", len(items), unit="doc", mininterval=2))
    rows = list(compare(items, docs, int(size)))
    header = ["Query", "Queries", "Plain", "Resolved", "Gain", "95% interval"]
    header += ["All options", "Gold links"]
    print(f"Percent of queries whose answer comes first ({weights}, chunks of {size}):\n")
    print(markdown_table(header, rows))
    METRICS.mkdir(exist_ok=True)
    records = [dict(zip(header, row, strict=True)) for row in rows]
    (METRICS / f"retrieval-{weights}.json").write_text(json.dumps(records), encoding="utf-8")


def _held_out(data: Path) -> list[Labelled]:
    corpora = (sources.ontogum, sources.litbank, sources.tne)
    return [item for read in corpora for item in read(data, "dev")]


def compare(items: Sequence[Labelled], docs: Sequence[Doc], size: int) -> Iterator[tuple[str, ...]]:
    """A row for each kind of query. All the documents' chunks are in one index."""
    uses = Counter(term for item in items for term in terms_of(item.text))
    common = {term for term, count in uses.items() if count >= _LEAST_USES}
    entities = [named_entities(item, doc) for item, doc in zip(items, docs, strict=True)]
    queries = [q for n, doc in enumerate(docs) for q in make_queries(doc, n, entities[n], common)]
    chunks = [resolve_chunks(doc, size) for doc in docs]
    firsts = np.cumsum([0, *map(len, chunks)])
    answers = [
        firsts[q.document] + sum(chunk.end <= q.offset for chunk in chunks[q.document])
        for q in queries
    ]
    placed = [(n, chunk) for n, own in enumerate(chunks) for chunk in own]
    thorough = partial(resolve_chunks, descriptions=True, first_and_second_person=True)
    versions = (
        [items[n].text[chunk.start : chunk.end] for n, chunk in placed],
        [chunk.resolved for _, chunk in placed],
        [chunk.resolved for doc in docs for chunk in thorough(doc, size)],
        [_with_gold_names(items[n].text, chunk, entities[n]) for n, chunk in placed],
    )
    plain, resolved, *others = (
        np.array([index.finds(q.terms, a) for q, a in zip(queries, answers, strict=True)]) * 100
        for index in map(Bm25, versions)
    )
    kinds, owners = np.array([q.kind for q in queries]), np.array([q.document for q in queries])
    for kind in KINDS:
        if (own := kinds == kind).any():
            gains = (resolved - plain)[own]
            yield (
                *(kind, f"{own.sum():,}", f"{plain[own].mean():.1f}"),
                *(f"{resolved[own].mean():.1f}", f"{gains.mean():+.1f}"),
                "{:+.1f} to {:+.1f}".format(*_interval(gains, owners[own])),
                *(f"{other[own].mean():.1f}" for other in others),
            )


def _with_gold_names(text: str, chunk: Chunk, entities: Sequence[NamedEntity]) -> str:
    """The plain chunk, and the name of each entity that it mentions without naming."""
    plain = text[chunk.start : chunk.end]
    terms = set(terms_of(plain))
    names = (
        " ".join(name)
        for name, mentions in entities
        if terms.isdisjoint(name) and any(chunk.start <= at < chunk.end for at, _ in mentions)
    )
    return " ".join([plain, *names])


def _interval(gains: Floats, documents: Floats) -> Floats:
    """Of the mean gain, by a bootstrap over documents."""
    numbers = np.unique(documents, return_inverse=True)[1]
    totals, counts = np.bincount(numbers, gains), np.bincount(numbers)
    draws = np.random.default_rng(0).integers(len(totals), size=(_RESAMPLES, len(totals)))
    return np.percentile(totals[draws].sum(axis=1) / counts[draws].sum(axis=1), (2.5, 97.5))


def named_entities(item: Labelled, doc: Doc) -> list[NamedEntity]:
    """The gold entities that have a name. The resolver's clusters are never read."""
    entities = []
    for cluster in item.clusters:
        if names := [name for mention in cluster if (name := _name_of(doc, mention))]:
            entities.append(NamedEntity(max(names, key=names.count), cluster))
    return entities


def make_queries(
    doc: Doc, number: int, entities: Sequence[NamedEntity], common: Container[str]
) -> Iterator[Query]:
    """For each sentence, one query for each named entity in it, and one with no name."""
    references: dict[int, list[tuple[str, list[str], list[Range]]]] = defaultdict(list)
    for name, cluster in entities:
        by_sentence = defaultdict(list)
        for mention in cluster:
            by_sentence[span_at(doc, *mention)[0].sent.start].append(mention)
        for start, mentions in by_sentence.items():
            if set(name) & set(terms_of(doc[start].sent.text)):
                references[start].append((NAME, name, mentions))
            elif not any(_name_of(doc, mention) for mention in mentions):
                is_pronoun = all(span_at(doc, *each).root.pos_ == "PRON" for each in mentions)
                references[start].append((PRONOUN if is_pronoun else DESCRIPTION, name, mentions))
    for sentence in doc.sents:
        rng = np.random.default_rng([number, sentence.start_char])
        content = [t for t in sentence if t.pos_ in ("NOUN", "VERB", "ADJ") and t.lower_ in common]
        for kind, name, mentions in [*references[sentence.start], (NO_ENTITY, [], [])]:
            free = [t for t in content if not any(start <= t.idx < end for start, end in mentions)]
            if len(free) >= _WORDS_A_QUERY:
                words = [free[i] for i in rng.choice(len(free), _WORDS_A_QUERY, replace=False)]
                terms = (*name, *(word.lower_ for word in words))
                yield Query(kind, terms, number, words[0].idx)


def _name_of(doc: Doc, mention: Range) -> list[str]:
    """The terms of the proper nouns that head a mention, if any do."""
    span = span_at(doc, *mention)
    if span.root.pos_ != "PROPN":
        return []
    words = [t for t in span if t == span.root or (t.head == span.root and t.dep_ == "compound")]
    return terms_of(" ".join(word.text for word in words))


def terms_of(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]{2,}", text.lower()) if word not in STOP_WORDS]


class Bm25:
    """Okapi BM25, with an inverse document frequency that is never negative."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._columns: dict[str, int] = {}
        occurrences = [
            (row, self._columns.setdefault(term, len(self._columns)))
            for row, text in enumerate(texts)
            for term in terms_of(text)
        ]
        rows, columns = np.array(occurrences).T
        shape = (len(texts), len(self._columns))
        self._weights = counts = csc_matrix((np.ones(len(rows)), (rows, columns)), shape)
        lengths, holders = np.bincount(rows, minlength=len(texts)), np.diff(counts.indptr)
        rarity = np.repeat(np.log1p((len(texts) - holders + 0.5) / (holders + 0.5)), holders)
        damping = _K1 * (1 - _B + _B * lengths[counts.indices] / lengths.mean())
        counts.data = rarity * counts.data * (_K1 + 1) / (counts.data + damping)

    def scores(self, terms: Sequence[str]) -> Floats:
        columns = sorted({self._columns[term] for term in terms if term in self._columns})
        return np.asarray(self._weights[:, columns].sum(axis=1)).ravel()

    def finds(self, terms: Sequence[str], answer: int) -> float:
        """The chance that the answer comes first, if ties fall at random."""
        scores = self.scores(terms)
        best = scores == scores.max()
        return float(best[answer] / best.sum())


if __name__ == "__main__":
    run(main, data="", weights="standard", size="500", base="en_core_web_sm")
