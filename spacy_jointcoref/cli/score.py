"""`jointcoref score`."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal
from unicodedata import normalize

import typer

from ..batch.loading import DEFAULT_PIPELINE, load_base
from ..corpus import Document
from ..corpus.jsonl import read_predictions
from ..corpus.matching import match_heads, needs_tree
from ..corpus.offsets import share_words
from ..corpus.reading import is_blanked, read_sources
from ..corpus.spacing import unescape
from ..errors import FormatError, counted
from ..files.finding import find_sources
from ..metrics import Score, conll_f1, evaluate
from . import options as o
from .messages import BadDocuments, note, print_result, say, warn

_TITLES = {
    "mentions": "Mentions",
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
}

_Pair = tuple[Document, Document]


def score(
    key: Annotated[Path, typer.Argument(metavar="KEY", help="The right answers: file or folder.")],
    response: Annotated[Path, typer.Argument(metavar="RESPONSE", help="A system's answers.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print fractions as JSON.")] = False,
    drop_singletons: Annotated[
        bool, typer.Option("--drop-singletons", help="Ignore entities that have one mention.")
    ] = False,
    match: Annotated[
        Literal["exact", "head"], typer.Option(help="When two mentions are the same.")
    ] = "exact",
    pipeline: Annotated[
        str, typer.Option(metavar="NAME", help="Finds the heads, if neither file has trees.")
    ] = DEFAULT_PIPELINE,
    format: o.CorpusFormat = None,
    encoding: o.Encoding = None,
    skip_bad: o.SkipBad = False,
) -> None:
    """Score a response as the CoNLL reference scorer 8.01 does."""
    bad = BadDocuments(skip_bad)
    keys, responses = (list(_read(path, encoding, format, bad)) for path in (key, response))
    responses = [_with_predictions(document, response) for document in responses]
    if key.is_file() and response.is_file():
        _name_by_position(keys, responses)
    pairs = _pair_up(keys, responses, forgiving=bad.count > 0)
    if unchecked := sum(not ours.checked for ours, _ in pairs):
        note(f"left out {counted(unchecked)} that the key does not mark as checked.")
    pairs = [_in_the_same_words(ours, theirs) for ours, theirs in pairs if ours.checked]
    if not pairs:
        raise FormatError(f"{key} and {response} have no document to score. Check the paths.")
    if not any(ours.clusters for ours, _ in pairs):
        raise FormatError(f"{key} has no mention to score against. Check its format.")
    _compare_words(pairs)
    if drop_singletons:
        for document in chain.from_iterable(pairs):
            document.clusters = [cluster for cluster in document.clusters if len(cluster) > 1]
    _warn_of_shared_spans(pairs)
    if match == "head":
        for ours, theirs in pairs:
            ours.heads = ours.heads or theirs.heads
        _parse_heads([pair[0] for pair in pairs if needs_tree(*pair)], pipeline)
    say(f"Scored {counted(len(pairs))}.")
    scores = evaluate(
        match_heads(ours, theirs) if match == "head" else (ours.clusters, theirs.clusters)
        for ours, theirs in pairs
    )
    print_result((_as_json(scores) if as_json else _as_table(scores)) + "\n")


def _as_json(scores: dict[str, Score]) -> str:
    metrics = {name: value._asdict() for name, value in scores.items()}
    return json.dumps({**metrics, "conll": {"f1": conll_f1(scores)}})


def _as_table(scores: dict[str, Score]) -> str:
    lines = [f"{'':10}{'Recall':>10}{'Precision':>10}{'F1':>10}"]
    for name, title in _TITLES.items():
        lines.append(f"{title:10}" + "".join(f"{100 * value:10.2f}" for value in scores[name]))
    return "\n".join([*lines, f"{'CoNLL':30}{100 * conll_f1(scores):10.2f}"])


def _read(
    path: Path, encoding: str | None, format: str | None, bad: BadDocuments
) -> Iterator[Document]:
    sources = find_sources([path], note, encoding=encoding, format=format)
    for document in read_sources(sources, bad, blanked=True):
        # Both corpora are held at once, and the lines as read are most of their size.
        document.original, document.columns = {}, {}
        yield document


def _with_predictions(document: Document, path: Path) -> Document:
    try:
        return read_predictions(document) if "predicted_clusters" in document.fields else document
    except FormatError as error:
        raise FormatError(f"{path}, predicted_clusters of {document.key}: {error}") from None


def _in_the_same_words(key: Document, response: Document) -> _Pair:
    """Where a file has only a text, mentions match by their characters."""
    if key.is_tokenized and response.is_tokenized:
        return key, response
    try:
        return share_words(key, response)
    except FormatError as error:
        raise FormatError(
            f"In {key.key} of the key and of the response, {error} Score answers to one text."
        ) from None


def _name_by_position(keys: list[Document], responses: list[Document]) -> None:
    unnamed = any(not any(document.has_name for document in side) for side in (keys, responses))
    if unnamed and len(keys) == len(responses):
        for ours, theirs in zip(keys, responses, strict=True):
            theirs.name, theirs.part = ours.name, ours.part


def _pair_up(keys: list[Document], responses: list[Document], forgiving: bool) -> list[_Pair]:
    """Pairs documents by name. A skipped document's partner is left out with it."""
    ours, theirs = _by_name(keys), _by_name(responses)
    for side, other, title in ((ours, theirs, "response"), (theirs, ours, "key")):
        lacking = [document for name, document in side.items() if name not in other]
        if blanked := sum(map(is_blanked, lacking)):
            note(f"left out {counted(blanked)} with blanked words, which the {title} lacks.")
        missing = [document.key for document in lacking if not is_blanked(document)]
        listed = ", ".join(missing[:5]) + (", …" if len(missing) > 5 else "")
        message = f"The {title} lacks {counted(len(missing))} of the other file: {listed}."
        if missing and not forgiving:
            raise FormatError(f"{message} Score files that hold the same documents.")
        if missing:
            warn(f"{message} The scores leave them out.")
    return [(document, theirs[name]) for name, document in ours.items() if name in theirs]


def _by_name(documents: list[Document]) -> dict[tuple[str, int], Document]:
    seen: Counter[str] = Counter()
    named = {}
    for document in documents:
        # Formats differ in whether they spell out part 0, and in whether a name may hold spaces.
        name = "_".join(document.key.split())
        while name.endswith("_0"):
            name = name.removesuffix("_0")
        seen[name] += 1
        named[name, seen[name]] = document
    return named


def _compare_words(pairs: list[_Pair]) -> None:
    differences = []
    for ours, theirs in pairs:
        if len(ours.words) != len(theirs.words):
            raise FormatError(
                f"{ours.key} has {counted(len(ours.words), 'token')} in the key and "
                f"{len(theirs.words):,} in the response. Make the response from the key's own "
                "tokens, as `jointcoref annotate KEY` does."
            )
        differences += [
            f"token {position} of {ours.key} is {a!r} in the key and {b!r} in the response"
            for position, (a, b) in enumerate(zip(ours.words, theirs.words, strict=True), 1)
            if a != b and _spelling(a) != _spelling(b)
        ]
    if differences:
        warn(f"The words differ in {counted(len(differences), 'place')}: {differences[0]}.")


def _spelling(word: str) -> list[str]:
    return normalize("NFC", unescape(word)).split()


def _warn_of_shared_spans(pairs: list[_Pair]) -> None:
    for side, title in enumerate(("key", "response")):
        clusters = [pair[side].clusters for pair in pairs]
        if shared := sum(sum(map(len, each)) - len(set().union(*each)) for each in clusters):
            warn(
                f"The {title} repeats {counted(shared, 'span')} in a second cluster. They count as "
                "in the reference scorer, where even a perfect response then scores under 100."
            )


def _parse_heads(documents: list[Document], pipeline: str) -> None:
    if not documents:
        return
    from ..text.long_texts import parse, token_pieces

    nlp = load_base(pipeline)
    note(f"{counted(len(documents))} had no trees, so the heads are those of {pipeline}.")
    for document in documents:
        pieces = token_pieces(document.to_doc(nlp.vocab, syntax=False), nlp.vocab)
        document.heads = Document.from_doc(parse(nlp, [pieces], raw=False)[0]).heads
        if len(document.heads) != len(document.words):
            raise FormatError(
                f"{pipeline} did not give each token of {document.key} a head. Use a key in "
                "CoNLL-U, or a --pipeline that has a parser."
            )
