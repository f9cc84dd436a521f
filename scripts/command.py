"""What the project's commands share: their folders, their options and how they fail."""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from spacy_jointcoref.errors import CorefError

CORPUS = Path("corpus")
PARSES = CORPUS / "parses"
LEXICON = CORPUS / "lexicon.bin"
ABOUT = CORPUS / "about.json"
TRAINING = Path("training")
METRICS = Path("metrics")
PIPELINE = TRAINING / "pipeline"
ROOT = Path(__file__).resolve().parent.parent
CONFIGS = ROOT / "configs"


def run(main: Callable[..., None], **options: str) -> None:
    """Calls `main` with the command line's `--name=value` options, over these defaults."""
    parser = argparse.ArgumentParser(description=sys.modules[main.__module__].__doc__)
    for name, default in options.items():
        parser.add_argument(f"--{name.replace('_', '-')}", default=default)
    # Windows would write a redirected table in a code page that lacks its symbols.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        main(**vars(parser.parse_args([_unquoted(argument) for argument in sys.argv[1:]])))
    except CorefError as error:
        sys.exit(f"Error: {error}")


def _unquoted(argument: str) -> str:
    """On Windows, Weasel passes on the quotes that `project.yml` puts round each option."""
    return argument[1:-1] if argument.startswith('"--') and argument.endswith('"') else argument


def is_on(value: str, name: str) -> bool:
    if value.lower() not in ("true", "false"):
        raise CorefError(f"--vars.{name} is {value!r}. Give true or false.")
    return value.lower() == "true"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)
