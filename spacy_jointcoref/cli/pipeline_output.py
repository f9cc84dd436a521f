"""Saves a pipeline in a folder, which appears whole or not at all."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from .. import __version__
from ..batch.loading import RESOLVER, names_of
from ..errors import FormatError
from ..files.outputs import beside, replacing

if TYPE_CHECKING:
    from spacy.language import Language

_OWN_FILES = {"config.cfg", "meta.json", "tokenizer", "vocab"}


def check_folder(output: Path) -> None:
    """Only an earlier pipeline is replaced, and only if nothing else is kept in its folder."""
    from spacy.util import load_config

    if output.exists() and not output.is_dir():
        raise FormatError(f"The output {output} is a file. Give the name of a folder.")
    if output.is_dir():
        config = output / "config.cfg"
        own = {*_OWN_FILES, *load_config(config).get("components", ())} if config.exists() else ()
        others = sorted(entry.name for entry in output.iterdir() if entry.name not in own)
        if others := [name for name in others if name != ".DS_Store"]:
            raise FormatError(
                f"The output {output} holds {others[0]}, which is no part of a pipeline and would "
                "be lost. Give a new folder, or move that away."
            )
    # Now, so that a place that cannot be written does not cost a whole run.
    (probe := beside(output, f"{os.getpid()}.tmp")).mkdir(parents=True, exist_ok=True)
    probe.rmdir()


def save_pipeline(nlp: "Language", output: Path) -> None:
    _describe(nlp, output.resolve().name)
    with replacing(output) as folder:
        nlp.to_disk(folder)


def _describe(nlp: "Language", name: str) -> None:
    """Under a name of its own, so that its package does not replace the base."""
    others = [r for r in nlp.meta.get("requirements", ()) if not r.startswith("spacy-jointcoref")]
    resolvers = names_of(nlp, RESOLVER)
    encoders = (nlp.get_pipe(name).loaded_model.encoder for name in resolvers)  # type: ignore[attr-defined]
    extra = "[accurate]" * any(encoder and encoder.is_large for encoder in encoders)
    nlp.meta |= {
        "name": re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_") or "jointcoref",
        "version": "1.0.0",
        "description": "An English pipeline with coreference resolution, trained on own documents",
        "requirements": [*others, f"spacy-jointcoref{extra}>={__version__}"],
    }
    for resolver in resolvers:
        # The pipeline holds the encoder now, and the folder is this machine's.
        nlp.get_pipe_config(resolver)["encoder"] = None
