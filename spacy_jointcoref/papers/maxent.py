"""Logistic regression on pairs (Song et al., section 2.2)."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from ..arrays import Floats
from ..errors import CorefError
from ..model.features.templates import Templates
from ..model.model import CorefModel
from ..training.batch import Batch
from .instances import PAIR_PARAMS, pair_instances
from .linear import linear_scorer, read_weights, write_weights


@dataclass(frozen=True)
class MaxEnt:
    """Fits all of the corpus, as one batch, with L-BFGS."""

    variance: float
    """Of the Gaussian prior on each weight."""
    threshold: float
    """The probability above which a pair is linked."""

    def update(self, model: CorefModel, batch: Batch) -> float:
        scorer = linear_scorer(model)
        space = model.space
        if scorer.attrs.get("fitted") is space and "fitted" not in batch.notes:
            raise CorefError(
                "MaxEnt was given a second batch, which would undo the first. Set the size in "
                "[training.batcher] above the number of tokens in the corpus."
            )
        scorer.attrs["fitted"] = batch.notes["fitted"] = space
        start = read_weights(scorer, PAIR_PARAMS).astype(np.float64)
        instances = pair_instances(batch)
        inputs, positive = instances.inputs.astype(np.float64), instances.positive
        # Common and rare formulas differ a million-fold in curvature, which would stall L-BFGS.
        scale = (1 / self.variance + inputs.T @ np.full(len(positive), 0.01)) ** -0.5

        def loss_and_gradient(scaled: Floats) -> tuple[float, Floats]:
            weights = scaled * scale
            scores = inputs @ weights
            loss = np.logaddexp(0, scores).sum() - scores[positive].sum()
            gradient = inputs.T @ (expit(scores) - positive) + weights / self.variance
            return loss + weights @ weights / (2 * self.variance), gradient * scale

        options = {"maxiter": 500, "ftol": 1e-6}
        fit = minimize(
            loss_and_gradient, start / scale, jac=True, method="L-BFGS-B", options=options
        )
        write_weights(scorer, PAIR_PARAMS, fit.x * scale)
        shift_pair_scores(model, -logit(self.threshold))
        return float(fit.fun)


def shift_pair_scores(model: CorefModel, amount: float) -> None:
    """Decoders link above 0, so another threshold must become part of the weights."""
    scorer = linear_scorer(model)
    weights = read_weights(scorer, PAIR_PARAMS)
    weights[_bias_rows(model.space.groups["pair"])] += amount
    write_weights(scorer, PAIR_PARAMS, weights)


def _bias_rows(templates: Templates) -> slice:
    """The weights of a template of which every pair has exactly one value."""
    for number, atoms in reversed(list(enumerate(templates.atoms))):
        if not any(atom.is_optional for atom in atoms):
            return slice(*templates.offsets[number : number + 2])
    raise CorefError(
        "MaxEnt needs a bias, and none of these pair templates holds for every pair. Add one "
        'that does, such as "j.mentionType & i.mentionType".'
    )
