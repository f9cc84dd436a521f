"""The options that several commands share. `loading.make_settings` takes their values."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

DEFAULT_PIPELINE = "en_core_web_sm"


class WeightsName(str, Enum):
    light = "light"
    accurate = "accurate"


class DecoderName(str, Enum):
    best_first = "best_first"
    constrained = "constrained"
    ilp = "ilp"


Pipeline = Annotated[
    str, typer.Option(metavar="NAME", help="An installed spaCy pipeline, or the folder of one.")
]
Weights = Annotated[
    WeightsName | None,
    typer.Option(help="The model: light (the default), or accurate, which runs an encoder."),
]
Encoder = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A folder with the encoder's files, to save the download."),
]
Decoder = Annotated[
    DecoderName | None,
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
