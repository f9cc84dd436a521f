"""Prints a trained Markov logic model as weighted formulas, ranked by weight."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy

from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.model.model import CorefModel
from spacy_jointcoref.papers.song import EITHER

from ...command import TRAINING, run


class Formula(NamedTuple):
    weight: float
    text: str


def main(model: str, top: str) -> None:
    """Prints the `top` formulas at each end of the ranking, or with 0 all of them."""
    if not top.isdecimal():
        raise CorefError(f"--top is {top!r}. Give a whole number, or 0 for every formula.")
    if not (Path(model) / "config.cfg").is_file():
        raise CorefError(
            f"There is no trained pipeline in {model!r}. Run `spacy project run reproduce`, or "
            "give the model-last folder that `spacy train` wrote."
        )
    nlp = spacy.load(model)
    if "joint_coref" not in nlp.pipe_names:
        raise CorefError(f"{model} has no joint_coref. Train one of the systems song_*.")
    formulas = weighted_formulas(nlp.get_pipe("joint_coref").model)  # type: ignore[attr-defined]
    lines, shown = [f"{weight:+8.3f}  {text}" for weight, text in formulas], int(top)
    if 0 < 2 * shown < len(lines):
        lines[shown:-shown] = [f"{'…':>8}  {len(lines) - 2 * shown:,} more; --top=0 prints all"]
    print("\n".join(lines))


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


if __name__ == "__main__":
    run(main, model=str(TRAINING / "papers" / "song_joint_bf"), top="40")
