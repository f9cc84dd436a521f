"""`jointcoref book`."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer
from tqdm import tqdm

from ..batch.loading import DEFAULT_PIPELINE, cached_pipeline, make_settings
from ..errors import FormatError, counted
from .messages import note, say
from .options import Encoder, Encoding, KnownNames, Pipeline, Weights


def book(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A novel, as plain text.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the four files.")
    ],
    pipeline: Pipeline = DEFAULT_PIPELINE,
    weights: Weights = None,
    encoder: Encoder = None,
    known_names: KnownNames = None,
    encoding: Encoding = None,
) -> None:
    """Find a novel's cast, who says each line, and who speaks to whom.

    Writes cast.csv, quotations.csv, network.graphml and book.html. Correct cast.csv in a
    spreadsheet, and give it to the next run as --known-names.
    """
    from ..batch.known_names import read_name_rows
    from ..books.book import read_book
    from ..books.corrections import news_in, read_corrections
    from ..books.files import FILE_NAMES, book_files
    from ..files.outputs import check_output
    from ..files.source import Source
    from ..text.long_texts import check_length, parse_and_resolve, resolve_parsed

    table = read_corrections(read_name_rows(Source(known_names, note))) if known_names else []
    source = Source(file, note, encoding)
    offset, text = _without_gutenberg(source.text(), source.label)
    check_length(len(text))
    if not text.strip():
        raise source.error(None, "there is no text in this file. Give a novel, as plain text.")
    if output.exists() and not output.is_dir():
        raise FormatError(f"The output {output} is a file. Give the name of a folder.")
    nlp = cached_pipeline(make_settings(pipeline, weights=weights, encoder=encoder))
    # Now, so that a folder that cannot be written does not cost a whole run.
    output.mkdir(parents=True, exist_ok=True)
    for name in FILE_NAMES:
        check_output(output / name, [file])

    with _progress(len(text)) as advance:
        doc = parse_and_resolve(nlp, text, progress=advance)
    if news := table and news_in(table, read_book(doc).cast, text):
        say(f"Reading the book again with {counted(len(news), 'corrected row')}.")
        settings = make_settings(pipeline, weights=weights, encoder=encoder, known_names=news)
        (doc,) = resolve_parsed(cached_pipeline(settings), [doc])
    found = read_book(doc, table)
    _write_all(book_files(found, source.name, offset), output)

    for row in found.left_out:
        if not row.mentions:
            note(f"the row {row.name!r} matches nobody in the book. Check its spelling.")
    if not found.chapters:
        note("found no chapter headings, so the whole text is chapter 1.")
    attributed = sum(line.speaker is not None for line in found.lines)
    say(
        f"Found {counted(len(found.cast), 'character')}, and a speaker for {attributed:,} of "
        f"{counted(len(found.lines), 'quotation')}. Wrote {', '.join(FILE_NAMES)} to {output}."
    )


def _without_gutenberg(text: str, label: str) -> tuple[int, str]:
    from ..books.gutenberg import find_volumes, join_volumes

    volumes = find_volumes(text)
    if left_out := len(text) - sum(end - start for start, end in volumes):
        note(
            f"left out the Project Gutenberg header and licence ({left_out:,} characters). Offsets "
            f"still count from the start of {label}."
        )
    return volumes[0][0] if volumes else 0, join_volumes(text, volumes)


@contextmanager
def _progress(total: int) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal, and in a log a line for each piece of the text."""

    def advance(done: int) -> None:
        bar.update(done - bar.n)
        if done == total:
            bar.close()
            say(f"Parsed {total:,} characters. Finding who is who.")
        elif bar.disable:
            say(f"Parsed {done / total:.0%}.")

    shape = "Parsing {percentage:3.0f}%|{bar}| {remaining} left"
    with tqdm(total=total, bar_format=shape, leave=False, disable=None) as bar:
        yield advance


def _write_all(files: dict[str, bytes], folder: Path) -> None:
    """No file takes its place until all are written, so a full disk leaves the earlier four."""
    from ..books.files import edited_tables
    from ..files.outputs import keep_copy, replacing

    with ExitStack() as stack:
        for name, content in files.items():
            stack.enter_context(replacing(folder / name)).write_bytes(content)
        for path in edited_tables(folder):
            keep_copy(path, note)
