"""Saves and loads a model with all that gives its weights meaning."""

import threading
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from ..archive import damaged, pack, unpack
from ..english.tables import Lexicon
from ..errors import ModelError
from ..features.registry import FEATURES
from ..features.space import FeatureSpace
from .regrouping import EVIDENCE
from .scoring import Scorer, shapes

MODEL_FORMAT = 1
BUNDLED_FILE = "english.bin"
_LOCK = threading.Lock()


@dataclass
class Resources:
    """What a model needs beside its parameters and its feature space."""

    lexicon: Lexicon
    filters: tuple[str, ...]
    language: str
    trained_on: list[str] = field(default_factory=list)
    """The sources that the training documents named."""


@dataclass(frozen=True)
class SavedModel:
    source: str
    header: dict[str, Any]
    arrays: dict[str, Any]

    @property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.section("lexicon"))

    def section(self, name: str) -> dict[str, Any]:
        prefix = f"{name}/"
        return {k.removeprefix(prefix): v for k, v in self.arrays.items() if k.startswith(prefix)}


def write_model(model: Scorer, resources: Resources) -> bytes:
    space: FeatureSpace = model.attrs["space"]
    header = {
        "format": MODEL_FORMAT,
        "features": _declarations(space),
        "words": space.words[1:],
        "filters": resources.filters,
        "language": resources.language,
        "trained_on": resources.trained_on,
    }
    arrays = {f"weights/{name}": np.asarray(model.get_param(name)) for name in model.param_names}
    arrays |= {f"lexicon/{name}": column for name, column in resources.lexicon.arrays.items()}
    for name, group in space.groups.items():
        arrays |= {f"keys/{name}/{number}": keys for number, keys in group.keys.items()}
    return pack(header, arrays)


def read_model(data: bytes, source: str) -> SavedModel:
    header, arrays = unpack(data, source)
    version = header.get("format")
    if not isinstance(version, int) or version < 1:
        raise damaged(source, "it has no format version")
    if version > MODEL_FORMAT:
        raise ModelError(
            f"{source} has model format {version}, and this release reads up to {MODEL_FORMAT}. "
            "Upgrade spacy-jointcoref."
        )
    return SavedModel(source, header, arrays)


def bundled_model() -> SavedModel:
    with _LOCK:
        return _read_bundled()


@cache
def _read_bundled() -> SavedModel:
    source = "The bundled model"
    try:
        return read_model((files("spacy_jointcoref") / "data" / BUNDLED_FILE).read_bytes(), source)
    except OSError as error:
        raise damaged(source, error) from None


def load_into(model: Scorer, saved: SavedModel) -> Resources:
    """Changes the model only if all of the file is sound and fits it."""
    header, space = saved.header, FeatureSpace(model.attrs["space"].features)
    try:
        _check_features(saved, _declarations(space))
        space.use_words(header["words"])
        for name, group in space.groups.items():
            group.keys = {number: saved.arrays[f"keys/{name}/{number}"] for number in group.keys}
        resources = Resources(
            saved.lexicon, tuple(header["filters"]), header["language"], list(header["trained_on"])
        )
    except (KeyError, TypeError, AttributeError) as error:
        raise damaged(saved.source, f"{error} is missing or malformed") from None
    weights = saved.section("weights")
    if {name: array.shape for name, array in weights.items()} != shapes(model, space):
        raise ModelError(
            f"{saved.source} has weights of another shape than the configured model. Use the "
            "architecture and width that it was trained with, or train from scratch with "
            "`from_scratch = true` in [initialize.components.joint_coref]."
        )
    model.attrs["space"] = space
    for name, array in weights.items():
        model.set_param(name, array.astype(np.float32))
    return resources


def _declarations(space: FeatureSpace) -> dict[str, Any]:
    atoms = (atom for group in space.groups.values() for atoms in group.atoms for atom in atoms)
    values = {atom.feature.name: FEATURES[atom.feature.name].values for atom in atoms}
    if space.features.entity:
        values["regrouping"] = EVIDENCE
    return {
        "templates": {name: list(group.names) for name, group in space.groups.items()},
        "values": {name: list(v) if isinstance(v, tuple) else v for name, v in values.items()},
    }


def _check_features(saved: SavedModel, configured: dict[str, Any]) -> None:
    trained = saved.header["features"]
    if trained == configured:
        return
    had, has = (
        {t for ts in side["templates"].values() for t in ts} for side in (trained, configured)
    )
    changed = {
        name
        for name, values in configured["values"].items()
        if trained["values"].get(name, values) != values
    }
    faults = {
        "has no weights for": has - had,
        "also needs": had - has,
        "has other values for": changed,
    }
    listed = [f"{fault} {_some(names)}" for fault, names in faults.items() if names]
    raise ModelError(
        f"The configured features do not match the weights. {saved.source} "
        f"{', and '.join(listed) or 'has them in another order'}. Configure the features that it "
        "was trained with, or train from scratch with `from_scratch = true` in "
        "[initialize.components.joint_coref]."
    )


def _some(names: set[str]) -> str:
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return ", ".join(map(repr, sorted(names)[:5])) + more
