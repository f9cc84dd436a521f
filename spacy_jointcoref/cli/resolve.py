"""`jointcoref resolve`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..batch.loading import DEFAULT_PIPELINE, cached_pipeline, make_settings
from ..batch.work import warnings_to
from ..files.documents import read_document
from ..files.encoding import WINDOWS
from ..files.pages import Page
from ..files.source import Source
from ..files.tables import table_format
from . import options as o
from .messages import note, print_result


def resolve(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="A text or a document. By default, standard input."),
    ] = None,
    pipeline: o.Pipeline = DEFAULT_PIPELINE,
    weights: o.Weights = None,
    encoder: o.Encoder = None,
    decoder: o.Decoder = None,
    min_confidence: o.MinConfidence = None,
    descriptions: o.Descriptions = False,
    once: o.Once = False,
    first_and_second_person: o.FirstAndSecondPerson = False,
    known_names: o.KnownNames = None,
    encoding: o.Encoding = None,
) -> None:
    """Print a text with its pronouns replaced."""
    from ..results.resolved import resolve_text
    from ..text.clusters import read_info
    from ..text.long_texts import parse_and_resolve

    config = {"weights": weights, "encoder": encoder, "decoder": decoder}
    settings = make_settings(
        pipeline, note, known_names=known_names, min_confidence=min_confidence, **config
    )
    if file is None or str(file) == "-":
        if sys.stdin.isatty():
            note("reading standard input. End it with Ctrl-D, or on Windows with Ctrl-Z.")
        source = Source(Path("standard input"), note, encoding, sys.stdin.buffer.read())
    else:
        source = Source(file, note, encoding)
    if table_format(source):
        note(f"`resolve` reads {source.label} as one text. For a document a row, use `annotate`.")
    document = read_document(source)
    text = document.text if isinstance(document, Page) else document
    nlp = cached_pipeline(settings)
    with warnings_to(lambda message: note(f"{source.label}: {message}")):
        doc = parse_and_resolve(nlp, text)
    info = read_info(doc)
    if info.get("optimal") is False:
        note(
            f"the clusters are not proved optimal as a whole. Of {info['pieces']} pieces, "
            f"{info['optimal_pieces']} are."
        )
    result = resolve_text(
        doc, descriptions=descriptions, once=once, first_and_second_person=first_and_second_person
    )
    resolved = document.edited(result.edits) if isinstance(document, Page) else result.text
    if isinstance(document, Page) and source.encoding == WINDOWS:
        # The output is UTF-8, and to a browser this mark outranks what the page declares.
        resolved = "\ufeff" + resolved
    if resolved and not resolved.endswith(("\n", "\r")):
        resolved += "\n"
    print_result(resolved)
