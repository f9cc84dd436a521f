"""The pretrained encoder with the learned changes merged in. It is built once, and then cached."""

import hashlib
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from ...arrays import Floats
from ...errors import ModelError
from ...files.archive import pack, unpack
from ...files.locks import try_to_lock
from ...files.outputs import replacing
from .pretrained import check_folder, obtain
from .settings import EncoderSettings
from .transformer import quantised

CACHE_VARIABLE = "JOINTCOREF_CACHE"
# Part of a cached file's name. A change in how weights are merged or rounded takes the next.
_VERSION = 2
# Two, so that two releases on one machine do not keep building each other's again.
_MOST_KEPT = 2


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
    lock = FileLock(file.with_name("encoders.lock"))
    try:
        if arrays := _cached(file):
            return arrays
        file.parent.mkdir(parents=True, exist_ok=True)
        # Without locks, processes only repeat the work, since the file appears whole.
        try_to_lock(lock, waits=True)
        return _cached(file) or _build(file, settings, changes, folder)
    except OSError as error:
        raise ModelError(
            f"The encoder could not be kept in {file.parent} ({error.strerror or error}). Free "
            f"150 MB there, or name another folder in the environment variable {CACHE_VARIABLE}."
        ) from None
    finally:
        lock.release()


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
    pretrained = obtain(settings, folder)
    print(f"Preparing the encoder, once, in {file.parent}", file=sys.stderr)
    arrays = quantised(pretrained.weights, changes) | pretrained.description()
    earlier = sorted(file.parent.glob("encoder-*.bin"), key=os.path.getmtime, reverse=True)
    for old in earlier[_MOST_KEPT - 1 :]:
        old.unlink(missing_ok=True)
    with replacing(file) as new:
        new.write_bytes(pack({}, arrays))
    return arrays
