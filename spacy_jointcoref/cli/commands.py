"""The commands' arguments and help."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from .. import __version__
from .options import (
    DEFAULT_PIPELINE,
    Decoder,
    Encoder,
    Encoding,
    KnownNames,
    MinConfidence,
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


class Match(str, Enum):
    exact = "exact"
    head = "head"


def _print_version(asked: bool) -> None:
    if asked:
        from .messages import print_result

        print_result(f"jointcoref {__version__}\n")
        raise typer.Exit


@app.callback()
def _jointcoref(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """English coreference resolution with spaCy."""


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
    known_names: KnownNames = None,
    encoding: Encoding = None,
) -> None:
    """Print a text with its pronouns replaced."""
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
    resolve(file, settings, encoding)


@app.command()
def annotate(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="INPUT", help="Texts, JSON Lines, corpus files or folders."),
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Ends in .jsonl, .conll, .conllu, .spacy or .html.",
        ),
    ],
    pipeline: Pipeline = DEFAULT_PIPELINE,
    weights: Weights = None,
    encoder: Encoder = None,
    decoder: Decoder = None,
    min_confidence: MinConfidence = None,
    known_names: KnownNames = None,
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
    from .annotate import annotate
    from .loading import make_settings

    if scheduler and n_process > 1:
        raise typer.BadParameter("give --scheduler or --n-process, and not both.")
    settings = make_settings(
        pipeline,
        weights=weights,
        encoder=encoder,
        decoder=decoder,
        min_confidence=min_confidence,
        known_names=known_names,
    )
    annotate(
        inputs,
        output,
        settings,
        protected=[known_names] if known_names else [],
        n_process=n_process,
        scheduler=scheduler,
        encoding=encoding,
        skip_bad=skip_bad,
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
    encoding: Encoding = None,
    skip_bad: SkipBad = False,
) -> None:
    """Score a response as the CoNLL reference scorer 8.01 does."""
    from .messages import print_result
    from .score import format_json, format_table, score

    scores = score(
        key,
        response,
        drop_singletons=drop_singletons,
        by_head=match is Match.head,
        pipeline=pipeline,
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
    encoding: Encoding = None,
    skip_bad: SkipBad = False,
) -> None:
    """Write a corpus in another format."""
    from .convert import convert

    convert(source, output, encoding, skip_bad)
