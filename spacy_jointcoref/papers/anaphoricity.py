"""The linear scorer with an anaphoricity classifier upstream (Lassalle and Denis).

The mention weights are the classifier: a score above 0 says discourse-new.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from thinc.api import Model

from ..arrays import Bools
from ..errors import CorefError
from ..model.contributions import FeatureTerms
from ..model.features.space import FeatureSet, Graph
from ..model.model import Scorer
from ..model.networks import build_networks
from ..model.scores import Gradient, Scores
from .lassalle import TYPES

FEATURE, PIPELINE = USES = ("feature", "pipeline")


def build_classified_scorer(use: str) -> Scorer:
    if use not in USES:
        raise CorefError(
            f'The classifier\'s use is {use!r}. Choose "feature", to show its verdict to the pair '
            'model, or "pipeline", to let it decide which mentions are linked.'
        )
    linear = build_networks(width=0, networks=1, word_vectors=False, weight=1.0)
    return Model("classified", _forward, init=linear.init, attrs=linear.attrs | {"classifier": use})


def classified_features(features: FeatureSet, use: str) -> FeatureSet:
    """Here the conjunctions count only where the classifier calls the anaphor anaphoric."""
    with_verdict = ("i.grammatical_type", TYPES) if use == FEATURE else ()
    return replace(features, pair=features.pair + features.conjunction, conjunction=with_verdict)


def classifier_use(model: Scorer) -> str | None:
    """One of USES, or None for a joint model, whose mention weights score the root."""
    return model.attrs.get("classifier")


def called_anaphoric(model: Scorer, graph: Graph) -> Bools:
    return graph.inputs["mention"] @ model.get_param("linear_mention") <= 0


def _forward(
    model: Scorer, scores: Scores, is_train: bool
) -> tuple[Scores, Callable[[Gradient], None]]:
    if is_train:
        raise CorefError(
            "A classifier's verdict has no gradient. Train this model with the learner "
            '"spacy_jointcoref.LocalPerceptron.v1" or "spacy_jointcoref.StructuredPerceptron.v1".'
        )
    graph = scores.graph
    anaphoric = called_anaphoric(model, graph)
    plain, with_verdict = (
        graph.inputs[group] @ model.get_param(f"linear_{group}")
        for group in ("pair", "conjunction")
    )
    scores.pairs += plain + with_verdict * anaphoric[graph.i]
    if classifier_use(model) == PIPELINE:
        scores.roots += np.where(anaphoric, -np.inf, np.inf)
    scores.terms.append(FeatureTerms(model, graph, graph.i[:0]))
    return scores, lambda gradient: None
