"""The commands' arguments and help."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from .. import __version__

DEFAULT_PIPELINE = "en_core_web_sm"

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)


class Decoder(str, Enum):
    best_first = "best_first"
    constrained = "constrained"
    ilp = "ilp"


class Match(str, Enum):
    exact = "exact"
    head = "head"


Pipeline = Annotated[
    str, typer.Option(metavar="NAME", help="An installed spaCy pipeline, or the folder of one.")
]
DecoderOption = Annotated[
    Decoder | None, typer.Option(help="How links become clusters. By default, the pipeline's own.")
]
MinConfidence = Annotated[
    float | None,
    typer.Option(min=0, max=1, metavar="P", help="Replace no pronoun less sure than this."),
]
KnownNames = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Names with aliases, gender and number: JSON, CSV or TSV."),
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The input's encoding. By default, detected.")
]
SkipBad = Annotated[
    bool, typer.Option("--skip-bad", help="List bad documents, leave them out, and still succeed.")
]


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"jointcoref {__version__}")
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
    decoder: DecoderOption = None,
    min_confidence: MinConfidence = None,
    known_names: KnownNames = None,
    encoding: Encoding = None,
) -> None:
    """Print a text with its pronouns replaced."""
    from .loading import make_settings
    from .resolve import resolve

    name = decoder.value if decoder else None
    resolve(file, make_settings(pipeline, name, min_confidence, known_names), encoding)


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
    decoder: DecoderOption = None,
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
    name = decoder.value if decoder else None
    annotate(
        inputs,
        output,
        make_settings(pipeline, name, min_confidence, known_names),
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
    typer.echo(format_json(scores) if as_json else format_table(scores))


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
