"""The commands' arguments and help."""

from enum import Enum
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from .. import __version__
from .book import book
from .messages import note, print_result, warnings_to
from .options import (
    DEFAULT_PIPELINE,
    Decoder,
    Descriptions,
    Encoder,
    Encoding,
    FirstAndSecondPerson,
    KnownNames,
    MinConfidence,
    Once,
    Pipeline,
    SkipBad,
    Weights,
)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)


_FORMAT_HELP = "The input's format. By default, told from its suffix and its content."


class InputFormat(str, Enum):
    text = "text"
    jsonl = "jsonl"
    csv = "csv"
    tsv = "tsv"
    parquet = "parquet"
    conll = "conll"
    conllu = "conllu"
    spacy = "spacy"
    brat = "brat"


class CorpusFormat(str, Enum):
    jsonl = "jsonl"
    conll = "conll"
    conllu = "conllu"
    spacy = "spacy"
    brat = "brat"


class Match(str, Enum):
    exact = "exact"
    head = "head"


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
    from .loading import make_settings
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
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="INPUT", help="Texts, tables, JSON Lines, corpora or folders."),
    ],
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
    text_field: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The column or field with the text. By default, 'text'."),
    ] = None,
    format: Annotated[InputFormat | None, typer.Option(help=_FORMAT_HELP)] = None,
    n_process: Annotated[int, typer.Option(min=1, metavar="N", help="Processes to use.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    encoding: Encoding = None,
    skip_bad: SkipBad = False,
) -> None:
    """Find the entities of many documents.

    If a run is stopped, the same command goes on from where it was.
    """
    from ..batch.inputs import Inputs
    from ..batch.request import Request, Rewriting
    from ..files.outputs import output_format
    from ..files.tables import TABLE_SUFFIXES
    from .annotate import annotate
    from .loading import make_settings

    if scheduler and n_process > 1:
        raise typer.BadParameter("give --scheduler or --n-process, and not both.")
    target = output_format(output, TABLE_SUFFIXES | {".html": "html", ".htm": "html"})
    rewriting = Rewriting(descriptions, once, first_and_second_person)
    request = Request(target, output.name, rewriting, chunk_size)
    if (chunk_size or rewriting != Rewriting()) and not request.holds_resolved_text:
        raise typer.BadParameter(
            f"{output.name} cannot hold resolved text or chunks, so their options would do "
            "nothing. Write .jsonl, .csv, .tsv or .parquet."
        )
    settings = make_settings(
        pipeline,
        weights=weights,
        encoder=encoder,
        decoder=decoder,
        min_confidence=min_confidence,
        known_names=known_names,
    )
    annotate(
        Inputs(inputs, format.value if format else None, encoding, text_field),
        output,
        settings,
        request,
        protected=[known_names] if known_names else [],
        n_process=n_process,
        scheduler=scheduler,
        skip_bad=skip_bad,
    )


app.command()(book)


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
    format: Annotated[CorpusFormat | None, typer.Option(help=_FORMAT_HELP)] = None,
    encoding: Encoding = None,
    skip_bad: SkipBad = False,
) -> None:
    """Teach the model from your documents, and save a complete pipeline.

    A few corrected documents are enough to teach the words of your field.
    """
    from .loading import make_settings
    from .train import read_corpus, train

    reading = (encoding, format.value if format else None, skip_bad)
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
    match: Annotated[Match, typer.Option(help="When two mentions are the same.")] = Match.exact,
    pipeline: Annotated[
        str, typer.Option(metavar="NAME", help="Finds the heads, if neither file has trees.")
    ] = DEFAULT_PIPELINE,
    format: Annotated[CorpusFormat | None, typer.Option(help=_FORMAT_HELP)] = None,
    encoding: Encoding = None,
    skip_bad: SkipBad = False,
) -> None:
    """Score a response as the CoNLL reference scorer 8.01 does."""
    from .score import format_json, format_table, score

    scores = score(
        key,
        response,
        drop_singletons=drop_singletons,
        by_head=match is Match.head,
        pipeline=pipeline,
        format=format.value if format else None,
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
    format: Annotated[CorpusFormat | None, typer.Option(help=_FORMAT_HELP)] = None,
    encoding: Encoding = None,
    skip_bad: SkipBad = False,
) -> None:
    """Write a corpus in another format."""
    from .convert import convert

    convert(source, output, encoding, skip_bad, format=format.value if format else None)
