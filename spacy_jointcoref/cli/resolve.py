"""`jointcoref resolve`."""

import sys
from pathlib import Path

from ..clusters import read_info
from ..corpus.source import Source
from .loading import Settings
from .messages import note
from .parsing import parse, resolve_parsed, text_pieces
from .work import cached_pipeline


def resolve(file: Path | None, settings: Settings, encoding: str | None) -> None:
    if file is None or str(file) == "-":
        if sys.stdin.isatty():
            note("reading standard input. End it with Ctrl-D, or on Windows with Ctrl-Z.")
        source = Source(Path("standard input"), note, encoding, sys.stdin.buffer.read())
    else:
        source = Source(file, note, encoding)
    text = source.text()
    nlp = cached_pipeline(settings)
    (doc,) = resolve_parsed(nlp, parse(nlp, [text_pieces(nlp, text)], raw=True))
    info = read_info(doc)
    if info.get("optimal") is False:
        note(
            f"the clusters are not proved optimal as a whole. Of {info['pieces']} pieces, "
            f"{info['optimal_pieces']} are."
        )
    resolved = doc._.coref_resolved
    if resolved and not resolved.endswith(("\n", "\r")):
        resolved += "\n"
    # Bytes, so that neither the locale nor Windows changes the text.
    sys.stdout.buffer.write(resolved.encode())
    sys.stdout.buffer.flush()
