"""Prints a trained Markov logic model as weighted formulas, ranked by weight."""

from pathlib import Path

import spacy

from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.papers.formulas import weighted_formulas

from ...command import TRAINING, run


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


if __name__ == "__main__":
    run(main, model=str(TRAINING / "papers" / "song_joint_bf"), top="40")
