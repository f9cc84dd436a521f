"""`jointcoref convert`."""

from collections import Counter
from pathlib import Path

from ..corpus.reading import read_sources
from ..corpus.writing import encode_document, join_docs
from ..errors import FormatError, counted
from ..files.compression import compress, compressing
from ..files.finding import find_sources
from ..files.outputs import check_output, output_format, replacing
from ..files.source import printable
from .messages import BadDocuments, note, progress, report_losses, say


def convert(
    source: Path, output: Path, encoding: str | None, skip_bad: bool, format: str | None = None
) -> None:
    target = output_format(output)
    sources = find_sources([source], note, encoding=encoding, format=format)
    check_output(output, [file.path for file in sources])
    bad = BadDocuments(skip_bad)
    losses: Counter[str] = Counter()
    written = 0
    with replacing(output) as scratch:
        # A .spacy file is packed once its Docs are joined.
        packed_as = scratch if target == "spacy" else output
        with (
            scratch.open("wb") as raw,
            compressing(raw, packed_as) as stream,
            progress() as advance,
        ):
            for document in read_sources(sources, bad):
                written += 1
                stream.write(encode_document(document, target, written, losses))
                advance(1)
        if not written:
            raise FormatError(f"{printable(source)} holds no document to convert. Check the path.")
        if target == "spacy":
            scratch.write_bytes(compress(join_docs(scratch).to_bytes(), output))
    report_losses(output, losses)
    skipped = f", and skipped {bad.count:,}" if bad.count else ""
    say(f"Wrote {counted(written)} to {printable(output)}{skipped}.")
