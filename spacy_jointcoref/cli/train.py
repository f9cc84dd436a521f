"""`jointcoref train`."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ..batch.inputs import RawText
from ..batch.loading import RESOLVER, Settings, load_pipeline, names_of
from ..batch.results import parse_contents
from ..corpus import Document
from ..corpus.reading import read_sources
from ..errors import FormatError, counted
from ..files.finding import find_sources
from ..model.encoder.extras import library
from ..training.evaluation import score_coref, score_judged_links
from ..training.examples import make_example
from .messages import BadDocuments, note, print_result, progress, say, warn
from .pipeline_output import check_folder, save_pipeline

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.25, 100
_PARSED_AT_ONCE = 8


def read_corpus(
    paths: list[Path], encoding: str | None, format: str | None, skip_bad: bool
) -> list[Document]:
    """The documents that teach something."""
    sources = find_sources(paths, note, encoding=encoding, format=format)
    documents = list(read_sources(sources, BadDocuments(skip_bad)))
    used = [document for document in documents if document.checked or document.links]
    names = ", ".join(map(str, paths))
    if documents and not used:
        raise FormatError(
            f"{names} holds no clusters to learn from, as no document is checked or corrected. "
            "Correct some links in the page that `annotate` writes, or mark documents as checked."
        )
    if not any(map(_has_links, used)):
        raise FormatError(
            f"{names} holds no clusters with two mentions, so there is nothing to learn. Give "
            "documents with `entities` or `clusters`, such as those that `annotate` writes."
        )
    if len(used) < len(documents):
        note(f"left out {counted(len(documents) - len(used))}, neither checked nor corrected.")
    return used


def train(
    corpus: list[Document], dev: list[Document] | None, output: Path, settings: Settings
) -> None:
    check_folder(output)
    if settings.asks_for_encoder:
        library("torch", "train")
    nlp = load_pipeline(settings)
    resolver: Any = nlp.get_pipe(names_of(nlp, RESOLVER)[0])
    start = resolver.loaded_model
    if start.encoder and start.encoder.is_large:
        library("torch", "train")
    examples = _examples(nlp, corpus)
    if dev:
        learned, tested, title = examples, _examples(nlp, dev), "of --dev"
    else:
        held = _held_out(corpus)
        learned = [example for n, example in enumerate(examples) if n not in held]
        tested = [examples[n] for n in held] or examples
        title = "held out from training" if held else "that it trained on, which flatters it"

    before = _scores(resolver, tested)
    say(f"Training on {counted(len(learned))}.")
    resolver.fine_tune(learned, progress=True)
    after = _scores(resolver, tested)
    if len(learned) < len(examples):
        say(f"Training again on all {counted(len(examples))}, so that no correction is lost.")
        resolver.model = start
        resolver.fine_tune(examples, progress=True)
    save_pipeline(nlp, output)
    _report(before, after, f"Scores on {counted(len(tested))} {title}:")
    say(f"Wrote the pipeline to {output}. Use it with --pipeline, or with spacy.load.")


def _has_links(document: Document) -> bool:
    if document.checked:
        return any(len(cluster) > 1 for cluster in document.clusters)
    return bool(document.links)


def _held_out(corpus: Sequence[Document]) -> list[int]:
    """The places of some documents with links, so that as many or more are left to train on."""
    linked = [n for n, document in enumerate(corpus) if _has_links(document)]
    count = min(max(round(_HELD_OUT_SHARE * len(linked)), 1), _MOST_HELD_OUT, len(linked) - 1)
    return random.Random(0).sample(linked, count)


def _examples(nlp: Language, documents: list[Document]) -> list[Example]:
    """From the text alone, because the model must learn from the parses that it will meet."""
    say(f"Parsing {counted(len(documents))}.")
    examples: list[Example] = []
    with progress() as advance:
        for first in range(0, len(documents), _PARSED_AT_ONCE):
            batch = documents[first : first + _PARSED_AT_ONCE]
            docs = parse_contents(nlp, [RawText(d.key, d.text, d.char_turns()) for d in batch])
            examples += map(make_example, docs, batch)
            advance(len(batch))
    return examples


def _scores(resolver: Any, examples: list[Example]) -> dict[str, float]:
    docs = resolver.pipe(example.predicted.copy() for example in examples)
    resolved = [Example(doc, e.reference) for doc, e in zip(docs, examples, strict=True)]
    scores = {
        "CoNLL F1": score_coref(resolved, prefix=resolver.prefix)["coref_f"],
        "Judged links right": score_judged_links(resolved),
    }
    return {name: round(100 * score, 1) for name, score in scores.items() if score is not None}


def _report(before: dict[str, float], after: dict[str, float], title: str) -> None:
    rows = [f"{name:20}{before[name]:8.1f}{after[name]:8.1f}" for name in before]
    print_result("\n".join([title, f"{'':20}{'Before':>8}{'After':>8}", *rows, ""]))
    if sum(after.values()) <= sum(before.values()):
        warn(
            "training did not help on those documents. Correct more documents, or keep the "
            "pipeline that you started from."
        )
