"""The commands' arguments and help."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import typer

from .. import __version__
from ..batch.loading import DEFAULT_PIPELINE, make_settings
from ..batch.work import warnings_to
from ..errors import counted
from .book import book
from .entities import entities
from .messages import note, print_result, progress, say
from .options import (
    CorpusFormat,
    Decoder,
    Descriptions,
    Encoder,
    Encoding,
    FirstAndSecondPerson,
    InputFormat,
    InputPaths,
    KnownNames,
    MinConfidence,
    NProcess,
    Once,
    Pipeline,
    Scheduler,
    SkipBad,
    TextField,
    Weights,
)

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


@app.command()
def resolve(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="Plain text. By default, standard input."),
    ] = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
    weights: Weights = None,
    encoder: Encoder = None,
    decoder: Decoder = None,
    min_confidence: MinConfidence = None,
    descriptions: Descriptions = False,
    once: Once = False,
    first_and_second_person: FirstAndSecondPerson = False,
    known_names: KnownNames = None,
    encoding: Encoding = None,
) -> None:
    """Print a text with its pronouns replaced."""
    from ..batch.request import Rewriting
    from .resolve import resolve

    settings = make_settings(
        pipeline,
        weights=weights,
        encoder=encoder,
        decoder=decoder,
        min_confidence=min_confidence,
        known_names=known_names,
    )
    resolve(file, settings, Rewriting(descriptions, once, first_and_second_person), encoding)


@app.command()
def annotate(
    inputs: InputPaths,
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
    pipeline: Pipeline = DEFAULT_PIPELINE,
    weights: Weights = None,
    encoder: Encoder = None,
    decoder: Decoder = None,
    min_confidence: MinConfidence = None,
    descriptions: Descriptions = False,
    once: Once = False,
    first_and_second_person: FirstAndSecondPerson = False,
    known_names: KnownNames = None,
    chunk_size: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Also write chunks of at most N characters."),
    ] = None,
    singletons: Annotated[
        bool, typer.Option("--singletons", help="Also write named entities mentioned only once.")
    ] = False,
    text_field: TextField = None,
    format: InputFormat = None,
    n_process: NProcess = 1,
    scheduler: Scheduler = None,
    encoding: Encoding = None,
    skip_bad: SkipBad = False,
) -> None:
    """Find the entities of many documents.

    If a run is stopped, the same command goes on from where it was.
    """
    from ..batch.annotating import annotate_files

    with progress() as advance:
        totals = annotate_files(
            inputs,
            output,
            notify=note,
            on_error=lambda error: say(f"{'skipped' if skip_bad else 'error'}: {error}"),
            progress=advance,
            pipeline=pipeline,
            weights=weights,
            encoder=encoder,
            decoder=decoder,
            min_confidence=min_confidence,
            descriptions=descriptions,
            once=once,
            first_and_second_person=first_and_second_person,
            known_names=known_names,
            chunk_size=chunk_size,
            singletons=singletons,
            text_field=text_field,
            format=format,
            n_process=n_process,
            scheduler=scheduler,
            encoding=encoding,
            skip_bad=skip_bad,
        )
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
    pipeline: Pipeline = DEFAULT_PIPELINE,
    weights: Weights = None,
    encoder: Encoder = None,
    format: CorpusFormat = None,
    encoding: Encoding = None,
    skip_bad: SkipBad = False,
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


@app.command()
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
    format: CorpusFormat = None,
    encoding: Encoding = None,
    skip_bad: SkipBad = False,
) -> None:
    """Score a response as the CoNLL reference scorer 8.01 does."""
    from .score import format_json, format_table, score

    scores = score(
        key,
        response,
        drop_singletons=drop_singletons,
        by_head=match == "head",
        pipeline=pipeline,
        format=format,
        encoding=encoding,
        skip_bad=skip_bad,
    )
    print_result((format_json(scores) if as_json else format_table(scores)) + "\n")


@app.command()
def convert(
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="A corpus file or folder.")],
    output: Annotated[
        Path, typer.Argument(metavar="OUTPUT", help="Ends in .conll, .conllu, .jsonl or .spacy.")
    ],
    format: CorpusFormat = None,
    encoding: Encoding = None,
    skip_bad: SkipBad = False,
) -> None:
    """Write a corpus in another format."""
    from .convert import convert

    convert(source, output, encoding, skip_bad, format=format)
