"""The models that come with the package."""

import threading
from functools import cache
from importlib.resources import files

from ..errors import ModelError
from ..files.archive import damaged
from .features.space import GROUPS
from .model import CorefModel
from .recipe import Recipe
from .storage import SavedModel, load_weights, read_model
from .weight_names import LIGHT

_LOCK = threading.RLock()
_FROM_SCRATCH = (
    "train from scratch with `from_scratch = true` in [initialize.components.joint_coref]"
)


def bundled_model(weights: str = LIGHT) -> SavedModel:
    with _LOCK:
        return _read(weights)


@cache
def _read(weights: str) -> SavedModel:
    source = f"The bundled {weights} model"
    try:
        own = read_model((files("spacy_jointcoref") / f"data/{weights}.bin").read_bytes(), source)
    except OSError as error:
        raise damaged(source, error) from None
    if weights == LIGHT:
        return own
    # Another model's file holds only what it adds to the light one.
    light = _read(LIGHT)
    header = own.header | {"words": light.header["words"]}
    return SavedModel(source, header, light.arrays | own.arrays)


def extend_bundled(saved: SavedModel, light: Recipe, configured: Recipe) -> CorefModel:
    """A bundled model, with the suggesters and scorers that a config adds to the light recipe."""
    _check_fit(saved, light, configured)
    own = Recipe.from_dict(saved.header["recipe"])
    suggesters = [part for part in configured.suggesters if part not in light.suggesters]
    scorers = [part for part in configured.scorers if part not in light.scorers]
    # The last scorer, which regroups, must see all the others' terms.
    scorers = [*own.scorers[:-1], *scorers, own.scorers[-1]]
    model = CorefModel(
        Recipe(own.finder, (*own.suggesters, *suggesters), own.features, tuple(scorers))
    )
    load_weights(model, saved)
    return model


def _check_fit(saved: SavedModel, light: Recipe, configured: Recipe) -> None:
    had, has = (
        {template for group in GROUPS for template in getattr(recipe.features, group)}
        for recipe in (light, configured)
    )
    if had != has:
        faults = {"has no weights for": has - had, "also needs": had - has}
        listed = ", and ".join(
            f"{fault} {_some(names)}" for fault, names in faults.items() if names
        )
        raise ModelError(
            f"The configured features do not match the weights. {saved.source} {listed}. "
            f"Configure the features that it was trained with, or {_FROM_SCRATCH}."
        )
    parts = (configured.finder, *configured.suggesters, *configured.scorers)
    for part in (light.finder, *light.suggesters, *light.scorers):
        if part not in parts:
            raise ModelError(
                f"{saved.source} has another shape than the configured model: it needs the part "
                f"{part.setting}. Configure that part, or {_FROM_SCRATCH}."
            )


def _some(names: set[str]) -> str:
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return ", ".join(map(repr, sorted(names)[:5])) + more
