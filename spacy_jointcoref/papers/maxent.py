"""Logistic regression on pairs (Song et al., section 2.2)."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ..arrays import Floats
from ..errors import CorefError
from ..learners.lesson import Lesson
from ..model import Scorer
from .instances import PAIR_PARAMS, pair_instances
from .linear import read_weights, write_weights


@dataclass(frozen=True)
class MaxEnt:
    """Fits all of the corpus, as one batch, with L-BFGS."""

    variance: float
    """Of the Gaussian prior on each weight."""
    iterations: int

    def update(self, model: Scorer, lesson: Lesson) -> float:
        space = model.attrs["space"]
        if model.attrs.get("fitted") is space and "fitted" not in lesson.notes:
            raise CorefError(
                "MaxEnt was given a second batch, which would undo the first. Set the size in "
                "[training.batcher] above the number of tokens in the corpus."
            )
        model.attrs["fitted"] = lesson.notes["fitted"] = space
        start = read_weights(model, PAIR_PARAMS).astype(np.float64)
        instances = pair_instances(lesson)
        inputs, positive = instances.inputs.astype(np.float64), instances.positive
        # Common and rare formulas differ a million-fold in curvature, which would stall L-BFGS.
        scale = (1 / self.variance + inputs.T @ np.full(len(positive), 0.01)) ** -0.5

        def loss_and_gradient(scaled: Floats) -> tuple[float, Floats]:
            weights = scaled * scale
            scores = inputs @ weights
            loss = np.logaddexp(0, scores).sum() - scores[positive].sum()
            gradient = inputs.T @ (expit(scores) - positive) + weights / self.variance
            return loss + weights @ weights / (2 * self.variance), gradient * scale

        options = {"maxiter": self.iterations, "ftol": 1e-6}
        fit = minimize(
            loss_and_gradient, start / scale, jac=True, method="L-BFGS-B", options=options
        )
        write_weights(model, PAIR_PARAMS, fit.x * scale)
        return float(fit.fun)
