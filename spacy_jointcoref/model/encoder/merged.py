"""The pretrained encoder with the learned changes merged in. It is built once, and then cached."""

import hashlib
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Floats
from ...errors import ModelError
from ...files.archive import pack, unpack
from .extras import library
from .pretrained import check_folder, download, read_pretrained
from .settings import EncoderSettings
from .transformer import quantised

CACHE_VARIABLE = "JOINTCOREF_CACHE"
# Part of a cached file's name. A change in how weights are merged or rounded takes the next.
_VERSION = 1


def merged_encoder(
    settings: EncoderSettings, learned: Mapping[str, Floats], folder: Path | None
) -> dict[str, Any]:
    """The transformer's arrays, and the tokenizer's definition as an array of bytes."""
    if folder is not None:
        check_folder(folder, settings.digest)
    changes = {n: x for n, x in sorted(learned.items()) if n.endswith(("/down", "/up", "/range"))}
    identity = hashlib.sha256(f"{_VERSION} {settings.digest} {settings.layers}".encode())
    for array in changes.values():
        identity.update(np.ascontiguousarray(array).data)
    file = cache_folder() / f"encoder-{identity.hexdigest()[:20]}.bin"
    try:
        if arrays := _cached(file):
            return arrays
        file.parent.mkdir(parents=True, exist_ok=True)
        with library("filelock").FileLock(file.with_suffix(".lock")):
            return _cached(file) or _build(file, settings, changes, folder)
    except OSError as error:
        raise ModelError(
            f"The encoder could not be kept in {file.parent} ({error.strerror or error}). Free "
            f"150 MB there, or name another folder in the environment variable {CACHE_VARIABLE}."
        ) from None


def cache_folder() -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get(CACHE_VARIABLE) or caches / "spacy-jointcoref")


def _cached(file: Path) -> dict[str, Any] | None:
    try:
        return unpack(file.read_bytes(), str(file))[1]
    except (FileNotFoundError, ModelError):  # A damaged file is built again.
        return None


def _build(
    file: Path, settings: EncoderSettings, changes: Mapping[str, Floats], folder: Path | None
) -> dict[str, Any]:
    if folder is None:
        check_folder(folder := download(settings.repository, settings.revision), settings.digest)
    print(f"Preparing the encoder, once, in {file.parent}", file=sys.stderr)
    pretrained = read_pretrained(folder, settings.layers)
    arrays = quantised(pretrained.weights, changes)
    arrays["tokenizer"] = np.frombuffer(pretrained.tokenizer.encode(), np.uint8)
    arrays["heads"] = np.array(pretrained.heads)
    partial = file.with_suffix(".partial")
    try:
        partial.write_bytes(pack({}, arrays))
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
    return arrays
