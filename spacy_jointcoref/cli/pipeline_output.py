"""Saves a pipeline in a folder, which appears whole or not at all."""

import json
import os
import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from spacy.language import Language

from .. import __version__
from ..batch.loading import RESOLVER, names_of
from ..errors import FormatError
from ..files.outputs import beside, replacing

_WRITTEN = "written-by-train.json"
"""The checksum of each file that was saved."""


def check_folder(output: Path) -> bool:
    """Whether it holds an earlier pipeline. It may hold nothing that this command did not write."""
    if output.exists() and not output.is_dir():
        raise FormatError(f"The output {output} is a file. Give the name of a folder.")
    try:
        written = dict(json.loads((output / _WRITTEN).read_bytes()))
    except (OSError, ValueError, TypeError):
        written = {}
    for name, file in _files(output):
        is_own = name in written and written[name] == _checksum(file)
        if not is_own and file.name != ".DS_Store" and not (written and name == _WRITTEN):
            raise FormatError(
                f"The output {output} holds {name}, which this command did not write and which "
                "would be lost. Give a new folder, or move that away."
            )
    # Now, so that a place that cannot be written does not cost a whole run.
    (probe := beside(output, f"{os.getpid()}.tmp")).mkdir(parents=True, exist_ok=True)
    probe.rmdir()
    return bool(written)


def save_pipeline(nlp: Language, output: Path) -> None:
    _describe(nlp, output.resolve().name)
    with replacing(output) as folder:
        nlp.to_disk(folder)
        written = {name: _checksum(file) for name, file in _files(folder)}
        (folder / _WRITTEN).write_text(json.dumps(written, indent=1), encoding="utf-8")
        # Again, as training may have taken a while.
        check_folder(output)


def _files(folder: Path) -> Iterator[tuple[str, Path]]:
    files = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return ((file.relative_to(folder).as_posix(), file) for file in files)


def _checksum(file: Path) -> str:
    return sha256(file.read_bytes()).hexdigest()


def _describe(nlp: Language, name: str) -> None:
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
