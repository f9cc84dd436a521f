"""The linear scorer with an anaphoricity classifier upstream (Lassalle and Denis).

The mention weights are the classifier: a score above 0 says discourse-new.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from thinc.api import Model

from ..arrays import Bools
from ..errors import CorefError
from ..features.space import FeatureSet, Graph
from ..models.scoring import Scorer, Scores, build_scorer
from .lassalle import TYPES

FEATURE, PIPELINE = USES = ("feature", "pipeline")


def build_classified_scorer(features: FeatureSet, use: str) -> Scorer:
    if use not in USES:
        raise CorefError(
            f'The classifier\'s use is {use!r}. Choose "feature", to show its verdict to the pair '
            'model, or "pipeline", to let it decide which mentions are linked.'
        )
    # Here the conjunctions are with the verdict: they count where the anaphor is called anaphoric.
    with_verdict = ("i.grammatical_type", TYPES) if use == FEATURE else ()
    pair = features.pair + features.conjunction
    linear = build_scorer(replace(features, pair=pair, conjunction=with_verdict), width=0)
    return Model(
        "joint_coref_classified_scorer",
        _forward,
        init=linear.init,
        params=dict.fromkeys(linear.param_names),
        attrs={**linear.attrs, "classifier": use},
    )


def classifier_use(model: Scorer) -> str | None:
    """One of USES, or None for a joint model, whose mention weights score the root."""
    return model.attrs.get("classifier")


def called_anaphoric(model: Scorer, graph: Graph) -> Bools:
    return graph.inputs["mention"] @ model.get_param("linear_mention") <= 0


def _forward(
    model: Scorer, graph: Graph, is_train: bool
) -> tuple[Scores, Callable[[Scores], None]]:
    if is_train:
        raise CorefError(
            "A classifier's verdict has no gradient. Train this model with the learner "
            '"spacy_jointcoref.LocalPerceptron.v1" or "spacy_jointcoref.StructuredPerceptron.v1".'
        )
    anaphoric = called_anaphoric(model, graph)
    plain, with_verdict = (
        graph.inputs[group] @ model.get_param(f"linear_{group}")
        for group in ("pair", "conjunction")
    )
    scores = plain + with_verdict * anaphoric[graph.i]
    roots = np.zeros(len(anaphoric), dtype=np.float32)
    if classifier_use(model) == PIPELINE:
        roots[:] = np.where(anaphoric, -np.inf, np.inf)
    return Scores(pairs=scores, roots=roots, first_pass=scores), lambda d_scores: None
