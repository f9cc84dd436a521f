"""Saves and loads a model: its recipe, its weights, and all that gives those meaning."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..english.mentions.finder import check_filters
from ..english.words.tables import Lexicon
from ..errors import ModelError
from ..files.archive import damaged, pack, unpack
from .features.space import FeatureSpace
from .migration import from_format_1
from .model import CorefModel, Scorer, Thresholds
from .recipe import Recipe

MODEL_FORMAT = 2
SCALES = "scales/"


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

    def weights(self, scorer: str) -> dict[str, Any]:
        """As copies in single precision. A table of integers has a scale for each row."""
        scales = self.section(f"{SCALES}{scorer}")
        return {
            name: array * scales[name] if name in scales else array.astype(np.float32)
            for name, array in self.section(f"weights/{scorer}").items()
        }

    def to_bytes(self) -> bytes:
        return pack(self.header, self.arrays)


def save_model(model: CorefModel, attachments: bool = True) -> SavedModel:
    """`attachments` are what a scorer keeps beside its parameters, such as a merged encoder."""
    header = {
        "format": MODEL_FORMAT,
        "recipe": model.recipe.to_dict(),
        "values": model.space.declared_values(),
        "words": model.space.words[1:],
        "filters": model.filters,
        "thresholds": model.thresholds,
        "language": model.language,
        "trained_on": model.trained_on,
    }
    arrays = {f"lexicon/{name}": column for name, column in model.lexicon.arrays.items()}
    for name, group in model.space.groups.items():
        arrays |= {f"keys/{name}/{number}": keys for number, keys in group.keys.items()}
    for part, scorer in model.scorers.items():
        arrays |= {f"weights/{part}/{n}": np.asarray(x) for n, x in _parameters(scorer).items()}
        if attachments and "attachments" in scorer.attrs:
            own = scorer.attrs["attachments"].save()
            arrays |= {f"attachments/{part}/{name}": array for name, array in own.items()}
    return SavedModel("The model", header, arrays)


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


def load_model(saved: SavedModel, configured: Recipe | None = None) -> CorefModel:
    """Builds what was saved. Format 1 left its suggester to the pipeline's `configured` recipe."""
    try:
        if saved.header["format"] == 1:
            saved = SavedModel(saved.source, *from_format_1(saved.header, saved.arrays, configured))
        model = CorefModel(Recipe.from_dict(saved.header["recipe"]))
        load_weights(model, saved)
    except (KeyError, TypeError, AttributeError, IndexError) as error:
        raise damaged(saved.source, f"{error} is missing or malformed") from None
    return model


def load_weights(model: CorefModel, saved: SavedModel) -> None:
    """A scorer that the file does not have gets its starting weights."""
    header, space = saved.header, model.space
    _check_values(saved, space)
    space.use_words(header["words"])
    for name, group in space.groups.items():
        group.keys = {number: saved.arrays[f"keys/{name}/{number}"] for number in group.keys}
    model.lexicon, model.filters = saved.lexicon, check_filters(header["filters"])
    model.thresholds, model.language = Thresholds(*header["thresholds"]), header["language"]
    model.trained_on = list(header["trained_on"])
    in_file = [part["name"] for part in header["recipe"]["scorers"]]
    for part, scorer in model.scorers.items():
        if part not in in_file:
            scorer.init(scorer, space, None)
            continue
        _set_parameters(scorer, space, saved.weights(part), saved.source)
        if attachments := saved.section(f"attachments/{part}"):
            scorer.attrs["attachments"].load(attachments)


def _parameters(scorer: Scorer) -> dict[str, Any]:
    """A parameter of an inner layer is named by that layer's number too."""
    return {
        f"{number}:{name}" if number else name: layer.get_param(name)
        for number, layer in enumerate(scorer.walk())
        for name in layer.param_names
    }


def _set_parameters(
    scorer: Scorer, space: FeatureSpace, weights: Mapping[str, Any], source: str
) -> None:
    if "shapes" in scorer.attrs:
        shapes = scorer.attrs["shapes"](scorer, space)
    else:
        scorer.init(scorer, space, None)
        shapes = {name: array.shape for name, array in _parameters(scorer).items()}
    if any(name not in weights or weights[name].shape != shape for name, shape in shapes.items()):
        raise damaged(source, f"the weights of its scorer {scorer.name!r} have another shape")
    layers = list(scorer.walk())
    for name, array in weights.items():
        number, _, own = name.rpartition(":")
        layers[int(number or 0)].set_param(own, array)


def _check_values(saved: SavedModel, space: FeatureSpace) -> None:
    trained = saved.header["values"]
    changed = [name for name, values in space.declared_values().items() if trained[name] != values]
    if changed:
        raise ModelError(
            f"{saved.source} was trained with other values of the features {', '.join(changed)}. "
            "Declare them as they were, or train it again."
        )
