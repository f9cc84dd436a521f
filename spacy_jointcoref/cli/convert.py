"""`jointcoref convert`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from ..corpus.reading import read_sources
from ..corpus.writing import encode_document, join_docs, report_losses
from ..errors import FormatError, counted
from ..files.compression import compress
from ..files.finding import find_sources
from ..files.outputs import check_output, output_format, replacing
from ..files.source import printable
from . import options as o
from .messages import BadDocuments, note, progress, say


def convert(
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="A corpus file or folder.")],
    output: Annotated[
        Path, typer.Argument(metavar="OUTPUT", help="Ends in .conll, .conllu, .jsonl or .spacy.")
    ],
    format: o.CorpusFormat = None,
    encoding: o.Encoding = None,
    skip_bad: o.SkipBad = False,
) -> None:
    """Write a corpus in another format."""
    target = output_format(output)
    sources = find_sources([source], note, encoding=encoding, format=format)
    check_output(output, [file.path for file in sources])
    bad = BadDocuments(skip_bad)
    losses: Counter[str] = Counter()
    written = 0
    with replacing(output) as scratch:
        with scratch.open("wb") as stream, progress() as advance:
            for written, document in enumerate(read_sources(sources, bad), 1):
                encoded = encode_document(document, target, written, losses)
                # A .spacy file is packed once its Docs are joined.
                stream.write(encoded if target == "spacy" else compress(encoded, output))
                advance(1)
        if not written:
            raise FormatError(f"{printable(source)} holds no document to convert. Check the path.")
        if target == "spacy":
            scratch.write_bytes(compress(join_docs(scratch).to_bytes(), output))
    report_losses(output, losses, note)
    skipped = f", and skipped {bad.count:,}" if bad.count else ""
    say(f"Wrote {counted(written)} to {printable(output)}{skipped}.")
