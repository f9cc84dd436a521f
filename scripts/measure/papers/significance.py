"""Whether a difference in CoNLL F1 between two systems is more than chance."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import ttest_rel

from spacy_jointcoref.metrics import conll_f1

from .experiment import Result, scores_of

_RESAMPLES = 1000


def bootstrap_interval(system: Result, baseline: Result) -> tuple[float, float]:
    """The 95% interval of the difference, when both are scored on the same redrawn documents."""
    n = len(system.counts)
    draws = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), _RESAMPLES)
    ones, others = (
        np.array([conll_f1(scores_of([total])) for total in np.tensordot(draws, r.counts, 1)])
        for r in (system, baseline)
    )
    low, high = np.percentile(100 * (ones - others), (2.5, 97.5))
    return float(low), float(high)


def paired_p_value(system: Sequence[Result], baseline: Sequence[Result]) -> float:
    """Song et al.'s two-tailed paired t-test, over the folds."""
    ones, others = ([fold.conll for fold in folds] for folds in (system, baseline))
    return 1.0 if np.allclose(ones, others) else float(ttest_rel(ones, others).pvalue)
