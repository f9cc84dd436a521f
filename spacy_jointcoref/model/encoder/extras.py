"""Imports the libraries that only the accurate model needs, with their telemetry off."""

import os
from importlib import import_module
from typing import Any

from ...errors import ModelError


def library(name: str, extra: str = "accurate") -> Any:
    # Each library reads its variable when it is first imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        return import_module(name)
    except ImportError as error:
        raise ModelError(
            f"The accurate model needs {name}, which does not import ({error}). Install the extra "
            f'`{extra}`, with pip install ".[{extra}]" in a clone or "spacy-jointcoref[{extra}]".'
        ) from None
