"""`jointcoref convert`."""

from collections import Counter
from pathlib import Path

from ..corpus import read_documents
from ..corpus.reading import find_files
from ..corpus.writing import encode_document, join_docs
from ..errors import FormatError
from .messages import BadDocuments, counted, note, progress, report_losses, say
from .outputs import check_output, output_format, replacing


def convert(source: Path, output: Path, encoding: str | None, skip_bad: bool) -> None:
    target = output_format(output)
    files = find_files(source, note)
    check_output(output, files)
    bad = BadDocuments(skip_bad)
    losses: Counter[str] = Counter()
    written = 0
    with replacing(output) as scratch:
        with scratch.open("wb") as stream, progress() as advance:
            for file in files:
                for document in read_documents(file, encoding=encoding, notify=note, on_error=bad):
                    written += 1
                    stream.write(encode_document(document, target, written, losses))
                    advance(1)
        if not written:
            raise FormatError(f"{source} holds no document to convert. Check the path.")
        if target == "spacy":
            scratch.write_bytes(join_docs(scratch).to_bytes())
    report_losses(output, losses)
    skipped = f", and skipped {bad.count:,}" if bad.count else ""
    say(f"Wrote {counted(written)} to {output}{skipped}.")
