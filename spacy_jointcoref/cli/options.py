"""The options that several commands share. `make_settings` takes their values."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ..model.weight_names import DEFAULT_WEIGHTS, WEIGHTS

Pipeline = Annotated[
    str, typer.Option(metavar="NAME", help="An installed spaCy pipeline, or the folder of one.")
]
Weights = Annotated[
    Literal[WEIGHTS] | None,  # type: ignore[valid-type]
    typer.Option(help=f"The model. By default, {DEFAULT_WEIGHTS}."),
]
Encoder = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A folder with the encoder's files, to save the download."),
]
Decoder = Annotated[
    Literal["best_first", "constrained", "ilp"] | None,
    typer.Option(help="How links become clusters. By default, the pipeline's own."),
]
MinConfidence = Annotated[
    float | None,
    typer.Option(min=0, max=1, metavar="P", help="Replace no mention less sure than this."),
]
KnownNames = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Names with their aliases and gender: CSV, TSV or JSON."),
]
Descriptions = Annotated[
    bool, typer.Option("--descriptions", help="Also replace descriptions such as 'the company'.")
]
Once = Annotated[
    bool, typer.Option("--once", help="Replace a mention only if its entity is not yet named.")
]
FirstAndSecondPerson = Annotated[
    bool, typer.Option("--first-and-second-person", help="Also replace 'I', 'you' and 'we'.")
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The input's encoding. By default, detected.")
]
SkipBad = Annotated[
    bool, typer.Option("--skip-bad", help="List bad documents, leave them out, and still succeed.")
]

_FORMAT_HELP = "The input's format. By default, told from its suffix and its content."
InputFormat = Annotated[
    Literal["text", "jsonl", "csv", "tsv", "parquet", "conll", "conllu", "spacy", "brat"] | None,
    typer.Option(help=_FORMAT_HELP),
]
CorpusFormat = Annotated[
    Literal["jsonl", "conll", "conllu", "spacy", "brat"] | None, typer.Option(help=_FORMAT_HELP)
]
InputPaths = Annotated[
    list[Path],
    typer.Argument(metavar="INPUT", help="Texts, tables, JSON Lines, corpora or folders."),
]
TextField = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The column or field with the text. By default, 'text'."),
]
NProcess = Annotated[int, typer.Option(min=1, metavar="N", help="Processes to use.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
