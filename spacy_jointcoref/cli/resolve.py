"""`jointcoref resolve`."""

import sys
from dataclasses import asdict
from pathlib import Path

from ..batch.loading import Settings, cached_pipeline
from ..batch.request import Rewriting
from ..files.documents import read_document
from ..files.encoding import WINDOWS
from ..files.pages import Page
from ..files.source import Source
from ..files.tables import table_format
from ..results.resolved import resolve_text
from ..text.clusters import read_info
from ..text.long_texts import parse_and_resolve
from .messages import note, print_result


def resolve(
    file: Path | None, settings: Settings, rewriting: Rewriting, encoding: str | None
) -> None:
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
    doc = parse_and_resolve(cached_pipeline(settings), text)
    info = read_info(doc)
    if info.get("optimal") is False:
        note(
            f"the clusters are not proved optimal as a whole. Of {info['pieces']} pieces, "
            f"{info['optimal_pieces']} are."
        )
    result = resolve_text(doc, **asdict(rewriting))
    resolved = document.edited(result.edits) if isinstance(document, Page) else result.text
    if isinstance(document, Page) and source.encoding == WINDOWS:
        # The output is UTF-8, and to a browser this mark outranks what the page declares.
        resolved = "\ufeff" + resolved
    if resolved and not resolved.endswith(("\n", "\r")):
        resolved += "\n"
    print_result(resolved)
