"""Reads a Markov logic model's weights as formulas."""

from typing import NamedTuple

import numpy as np

from ..errors import CorefError
from ..model.model import CorefModel
from .song import EITHER


class Formula(NamedTuple):
    weight: float
    text: str


def weighted_formulas(model: CorefModel) -> list[Formula]:
    """Every local formula with a weight, from the highest weight to the lowest."""
    space, scorer = model.space, model.layers[0]
    if scorer.attrs.get("width") != 0 or space.features.mention or space.features.conjunction:
        raise CorefError(
            "This model is not a set of weighted formulas over pairs. Give one that was trained "
            "as one of the systems song_*."
        )
    weights = np.asarray(scorer.get_param("linear_pair"))
    return [
        Formula(float(weights[row]), _text(space.values("pair", row)))
        for row in np.argsort(-weights, kind="stable").tolist()
        if weights[row]
    ]


def _text(atoms: list[tuple[str, str, str | None]]) -> str:
    return " ∧ ".join(_predicate(*atom) for atom in atoms) + " ⇒ coref(j, i)"


def _predicate(side: str, name: str, value: str | None) -> str:
    if name.startswith(EITHER):
        name = name.removeprefix(EITHER)
        return f"({name}(j) ∨ {name}(i))"
    if name == "hasHead":
        value = f'"{value}"'
    return f"{name}({side or 'j, i'}{'' if value is None else f', {value}'})"
