"""`jointcoref train`."""

import json
import math
import random
import re
from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch

from ..batch.inputs import RawText
from ..batch.loading import RESOLVER, Settings, load_pipeline, names_of
from ..batch.results import parse_contents
from ..corpus import Document
from ..corpus.reading import read_sources
from ..errors import CorefError, FormatError, counted
from ..files.finding import find_sources
from ..files.source import Source
from ..model.encoder.extras import library
from ..training.evaluation import changed_links, judged_links, score_coref
from ..training.examples import make_example
from ..training.sample import HELD_OUT, bundled_sample
from .messages import BadDocuments, note, print_result, progress, say, warn
from .pipeline_output import check_folder, save_pipeline

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.25, 100
_PARSED_AT_ONCE = 8
_MOST_WORDS_REHEARSED = 30_000
_FEW_JUDGEMENTS, _CHANGES_SHOWN = 50, 5
_NOISE_OF_SAMPLE = 0.5
"""In CoNLL F1: about five links."""
_SAVE = re.compile(r"(corrected-\w{4}-)\d{8}-\d{6}\.jsonl")
"""As the page names its files: by the page, and then by the time."""


def read_corpus(
    paths: list[Path], encoding: str | None, format: str | None, skip_bad: bool
) -> list[Document]:
    sources = _latest_saves(find_sources(paths, note, encoding=encoding, format=format))
    documents = list(read_sources(sources, BadDocuments(skip_bad)))
    names = ", ".join(map(str, paths))
    if documents and not any(map(_teaches, documents)):
        raise FormatError(
            f"{names} holds no clusters to learn from, as no document is checked or corrected. "
            "Correct some links in the page that `annotate` writes, or mark documents as checked."
        )
    if not any(map(_has_links, documents)):
        raise FormatError(
            f"{names} holds no clusters with two mentions, so there is nothing to learn. Give "
            "documents with `entities` or `clusters`, such as those that `annotate` writes."
        )
    return documents


def train(
    corpus: list[Document], dev: list[Document] | None, output: Path, settings: Settings
) -> None:
    replaces = check_folder(output)
    nlp = load_pipeline(settings)
    resolver: Any = nlp.get_pipe(names_of(nlp, RESOLVER)[0])
    start = resolver.loaded_model
    if start.encoder and start.encoder.is_large:
        library("torch", "train")
    taught = list(filter(_teaches, corpus))
    examples, untouched = _examples(nlp, taught), _examples(nlp, _rehearsed(corpus))
    if dev:
        judged = list(filter(_teaches, dev))
        learned, tested, title = examples, _examples(nlp, judged), "of --dev"
    else:
        held = _held_out(taught)
        judged = [taught[n] for n in held] or taught
        learned = [example for n, example in enumerate(examples) if n not in held]
        tested = [examples[n] for n in held] or examples
        title = "held out from training" if held else "that it trained on, which flatters it"
    sample = [Example(doc, doc) for doc in bundled_sample(nlp.vocab, HELD_OUT)]
    # The earlier pipeline may have learned the held-out documents, so the new one must have too.
    known = tested if dev else examples
    if replaces:
        resolver.from_disk(output / resolver.name)
        earlier, sample_earlier = _scores(resolver, known), _scores(resolver, sample)
        resolver.model = start

    before, sample_before = _scores(resolver, tested), _scores(resolver, sample)
    untouched_before = _resolved(resolver, untouched)
    say(f"Training on {counted(len(learned))}.")
    resolver.fine_tune(learned + untouched, progress=True)
    after = _scores(resolver, tested)
    if len(learned) < len(examples):
        say(f"Training again on all {counted(len(examples))}, so that no correction is lost.")
        resolver.model = start
        resolver.fine_tune(examples + untouched, progress=True)
    sample_after = _scores(resolver, sample)
    _report(f"Scores on {counted(len(judged))} {title}, {_support(judged)}:", before, after)
    _report("Scores on the bundled sample of other kinds of text:", sample_before, sample_after)
    if untouched:
        _report_changes(untouched_before, _resolved(resolver, untouched))

    gain = _gain(before, after)
    if gain <= 0:
        effect = "made the model worse" if gain else "did not help"
        warn(f"training {effect} on the {counted(len(judged))} scored. Correct some more.")
    if _gain(sample_before, sample_after) < -_NOISE_OF_SAMPLE:
        warn("the model has got worse on other kinds of text. Use it only on texts like yours.")
    if replaces and (
        gain < 0
        or _gain(sample_earlier, sample_after) < -_NOISE_OF_SAMPLE
        or _gain(earlier, _scores(resolver, known)) < 0
    ):
        raise CorefError(
            "The new pipeline scores worse than the one that it started from or would replace, so "
            f"{output} is left as it was. To keep both, give another --output."
        )
    save_pipeline(nlp, output)
    say(f"Wrote the pipeline to {output}. Use it with --pipeline, or with spacy.load.")


def _latest_saves(sources: list[Source]) -> list[Source]:
    """Of the files that one page saved into a folder, only the last is up to date."""
    kept, given = [], {source.path.resolve() for source in sources}
    for source in sources:
        save = _SAVE.fullmatch(source.path.name)
        others = source.path.parent.glob(f"{save[1]}*") if save else ()
        latest = max((path for path in others if _SAVE.fullmatch(path.name)), default=source.path)
        if latest == source.path:
            kept.append(source)
        elif latest.resolve() in given:
            note(f"left out {source.label}, as its page saved {latest.name} later.")
        else:
            cure = "Train on that one, or rename this one if you mean to use it."
            raise source.error(None, f"its page saved {latest} later. {cure}")
    return kept


def _teaches(document: Document) -> bool:
    return document.checked or bool(document.links)


def _rehearsed(corpus: list[Document]) -> list[Document]:
    """Some of the untouched documents."""
    untouched = [document for document in corpus if not _teaches(document)]
    words = max(sum(len(document.words) for document in untouched), _MOST_WORDS_REHEARSED)
    count = math.ceil(len(untouched) * _MOST_WORDS_REHEARSED / words)
    return random.Random(0).sample(untouched, count)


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
    examples: list[Example] = []
    with progress() as advance:
        for batch in minibatch(documents, _PARSED_AT_ONCE):
            docs = parse_contents(nlp, [RawText(d.key, d.text, d.char_turns()) for d in batch])
            examples += map(make_example, docs, batch)
            advance(len(batch))
    return examples


def _resolved(resolver: Any, examples: list[Example]) -> list[Doc]:
    return list(resolver.pipe(example.predicted.copy() for example in examples))


def _scores(resolver: Any, examples: list[Example]) -> dict[str, float]:
    docs = _resolved(resolver, examples)
    resolved = [Example(doc, e.reference) for doc, e in zip(docs, examples, strict=True)]
    agreed = list(judged_links(resolved))
    scores = {
        "CoNLL F1": score_coref(resolved, prefix=resolver.prefix)["coref_f"],
        "Judged links right": sum(agreed) / len(agreed) if agreed else None,
    }
    return {name: round(100 * score, 1) for name, score in scores.items() if score is not None}


def _gain(before: dict[str, float], after: dict[str, float]) -> float:
    return sum(after.values()) - sum(before.values())


def _support(judged: list[Document]) -> str:
    count = sum(sum(len(c) - 1 for c in d.clusters) if d.checked else len(d.links) for d in judged)
    caution = " (too few to tell much)" * (count < _FEW_JUDGEMENTS)
    return f"from {counted(count, 'judgement')}{caution}"


def _report(title: str, before: dict[str, float], after: dict[str, float]) -> None:
    rows = [f"{name:20}{before[name]:8.1f}{after[name]:8.1f}" for name in before]
    print_result("\n".join([title, f"{'':20}{'Before':>8}{'After':>8}", *rows, "", ""]))


def _report_changes(before: list[Doc], after: list[Doc]) -> None:
    changes = [
        change for docs in zip(before, after, strict=True) for change in changed_links(*docs)
    ]
    documents = counted(len(before), "untouched document")
    print_result(f"{counted(len(changes), 'link')} changed in {documents}.\n")
    quoted = [tuple(map(_quoted, (*change, change[0].sent))) for change in changes]
    # One for each of several words shows more than several for one word.
    by_words = {change[0].lower(): change for change in quoted}
    shown = list(dict.fromkeys([*by_words.values(), *quoted]))[:_CHANGES_SHOWN]
    for mention, was, now, sentence in shown:
        print_result(f"  {sentence}\n    {mention} was {was}, and is now {now}.\n")


def _quoted(span: Span | None) -> str:
    return "unlinked" if span is None else json.dumps(shorten(span.text, 90), ensure_ascii=False)
