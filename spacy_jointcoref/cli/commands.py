"""The commands' arguments and help."""

from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from .. import __version__
from ..batch.loading import DEFAULT_PIPELINE, make_settings
from ..batch.work import warnings_to
from ..errors import counted
from . import options as o
from .book import book
from .convert import convert
from .entities import entities
from .messages import bad_document_reporter, note, print_result, progress, say
from .resolve import resolve
from .score import score

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        print_result(f"jointcoref {__version__}\n")
        raise typer.Exit


@app.callback()
def _jointcoref(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """English coreference resolution with spaCy."""
    context.with_resource(warnings_to(cache(note)))


app.command()(resolve)


@app.command()
def annotate(
    context: typer.Context,
    inputs: o.InputPaths,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Ends in .jsonl, .csv, .tsv, .parquet, .conll, .conllu, .spacy or .html. "
            "Add .gz, .bz2 or .xz to compress it.",
        ),
    ],
    pipeline: o.Pipeline = DEFAULT_PIPELINE,
    weights: o.Weights = None,
    encoder: o.Encoder = None,
    decoder: o.Decoder = None,
    min_confidence: o.MinConfidence = None,
    descriptions: o.Descriptions = False,
    once: o.Once = False,
    first_and_second_person: o.FirstAndSecondPerson = False,
    known_names: o.KnownNames = None,
    chunk_size: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Also write chunks of at most N characters."),
    ] = None,
    singletons: Annotated[
        bool, typer.Option("--singletons", help="Also write named entities mentioned only once.")
    ] = False,
    text_field: o.TextField = None,
    format: o.InputFormat = None,
    n_process: o.NProcess = 1,
    scheduler: o.Scheduler = None,
    encoding: o.Encoding = None,
    skip_bad: o.SkipBad = False,
) -> None:
    """Find the entities of many documents.

    If a run is stopped, the same command goes on from where it was.
    """
    from ..batch.annotating import annotate_files

    report = bad_document_reporter(skip_bad)
    options = {name: value for name, value in context.params.items() if name != "inputs"}
    with progress() as advance:
        totals = annotate_files(inputs, **options, notify=note, on_error=report, progress=advance)
    skipped = f", and skipped {totals.bad:,}" if totals.bad else ""
    say(f"Wrote {counted(totals.written)} to {output}{skipped}.")


app.command()(book)
app.command()(entities)


@app.command()
def train(
    corpora: Annotated[
        list[Path],
        typer.Argument(metavar="CORPUS", help="Corrected records or corpora: files or folders."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the pipeline.")
    ],
    dev: Annotated[
        Path | None,
        typer.Option(metavar="CORPUS", help="Documents to score on. By default, some held out."),
    ] = None,
    pipeline: o.Pipeline = DEFAULT_PIPELINE,
    weights: o.Weights = None,
    encoder: o.Encoder = None,
    format: o.CorpusFormat = None,
    encoding: o.Encoding = None,
    skip_bad: o.SkipBad = False,
) -> None:
    """Teach the model from your documents, and save a complete pipeline.

    A few corrected documents are enough to teach the words of your field.
    """
    from .train import read_corpus, train

    reading = (encoding, format, skip_bad)
    train(
        read_corpus(corpora, *reading),
        read_corpus([dev], *reading) if dev else None,
        output,
        make_settings(pipeline, weights=weights, encoder=encoder),
    )


app.command()(score)
app.command()(convert)
