"""The component factories. spaCy imports this in every process, so imports here are lazy."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..model.weight_names import DEFAULT_WEIGHTS
from . import extensions  # noqa: F401 (importing registers them)

_DETAILS = ("muc", "bcub", "ceafe", "mention")


@Language.factory(
    "joint_coref",
    requires=["token.tag", "token.dep"],
    assigns=["doc.spans"],
    default_config={
        "weights": DEFAULT_WEIGHTS,
        "encoder": None,
        "threads": 1,
        "providers": None,
        "model": {"@architectures": "spacy_jointcoref.Scorer.v2"},
        "learner": {"@misc": "spacy_jointcoref.LatentTree.v1"},
        "decoder": "constrained",
        "rules": None,
        "filters": None,
        "known_names": [],
        "prefix": "coref_clusters",
        "min_confidence": None,
        "scorer": {"@scorers": "spacy_jointcoref.Scorer.v1"},
    },
    default_score_weights={
        "coref_f": 1.0,
        **{f"coref_{name}_f": 0.0 for name in _DETAILS},
        **{f"coref_{name}_{side}": None for name in _DETAILS for side in "pr"},
        "coref_anaphoricity_accuracy": None,
    },
)
def make_resolver(
    nlp: Language,
    name: str,
    weights: str,
    encoder: str | None,
    threads: int,
    providers: list[str] | None,
    model: Any,
    learner: Any,
    decoder: Any,
    rules: list[str] | None,
    filters: list[str] | None,
    known_names: list[Any],
    prefix: str,
    min_confidence: float | None,
    scorer: Callable[..., Any] | None,
) -> Callable[[Doc], Doc]:
    from .resolver import Resolver

    return Resolver(
        nlp.vocab,
        model,
        name,
        weights=weights,
        encoder=encoder,
        threads=threads,
        providers=providers,
        learner=learner,
        decoder=decoder,
        rules=rules,
        filters=filters,
        known_names=known_names,
        prefix=prefix,
        min_confidence=min_confidence,
        scorer=scorer,
    )


@Language.factory(
    "joint_coref_mentions",
    requires=["token.tag", "token.dep"],
    assigns=["doc.spans"],
    default_config={"filters": None},
)
def make_finder(nlp: Language, name: str, filters: list[str] | None) -> Callable[[Doc], Doc]:
    from .finder import MentionFinder

    return MentionFinder(name, filters)


@Language.factory(
    "joint_coref_features", requires=["token.tag", "token.dep"], assigns=["doc.spans"]
)
def make_featurizer(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    from .featurizer import Featurizer

    return Featurizer(name)


@Language.factory("joint_coref_prepare", assigns=["token.is_sent_start"], retokenizes=True)
def make_preparer(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    from ..text.prepare import prepare

    return prepare
