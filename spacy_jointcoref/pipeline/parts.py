"""The finders, suggesters and scorers that a recipe can name, and the architectures that join them.

A name keeps its meaning for good: a change that saved weights would feel takes a new version.
spaCy imports this through an entry point, once a config names one of them.
"""

from functools import partial
from typing import Any

from spacy.util import registry

from ..english.mentions.events import find_phrases_and_events
from ..english.mentions.finder import find_parsed_phrases
from ..english.mentions.refined import find_refined_phrases
from ..errors import CorefError
from ..model.encoder.settings import EncoderSettings
from ..model.encoder_scorer import build_encoder
from ..model.features.candidates import likely_antecedents
from ..model.features.default import DEFAULT_FEATURES, FIRST_FEATURES
from ..model.model import CorefModel
from ..model.networks import build_networks
from ..model.own_words import build_own_words
from ..model.recipe import Recipe
from ..model.regrouping import build_regrouping

FINDER, NEARBY = "spacy_jointcoref.Finder.v2", "spacy_jointcoref.Nearby.v1"
NETWORKS, REGROUPING = "spacy_jointcoref.Networks.v1", "spacy_jointcoref.Regrouping.v1"
EVENT_FINDER = "spacy_jointcoref.Finder.v3"
ENCODER, OWN_WORDS = "spacy_jointcoref.Encoder.v1", "spacy_jointcoref.OwnWords.v1"


@registry.architectures("spacy_jointcoref.Recipe.v1")
def make_recipe(
    finder: Any = FINDER,
    suggesters: list[Any] | None = None,
    features: Any = None,
    scorers: list[Any] | None = None,
) -> Any:
    """What is left out is as in the light model."""
    suggesters = [NEARBY] if suggesters is None else suggesters
    scorers = [NETWORKS, REGROUPING] if scorers is None else scorers
    return CorefModel(Recipe.of(finder, suggesters, features or make_features(), scorers))


@registry.architectures("spacy_jointcoref.Scorer.v2")
def make_model(features: Any = None, width: int = 64, networks: int = 3) -> Any:
    """The light model's recipe, in any size."""
    return _sized(FINDER, features or make_features(), width, networks, word_vectors=True)


@registry.architectures("spacy_jointcoref.Scorer.v1")
def make_first_model(features: Any = None, width: int = 64, networks: int = 3) -> Any:
    features = features or make_first_features()
    return _sized("spacy_jointcoref.Finder.v1", features, width, networks, word_vectors=False)


def _sized(finder: str, features: Any, width: int, networks: int, word_vectors: bool) -> Any:
    size = {"width": width, "networks": networks, "word_vectors": word_vectors}
    scorers = [{"name": NETWORKS, **size}, *([REGROUPING] if features.entity else [])]
    return make_recipe(finder, [features.suggester or NEARBY], features, scorers)


@registry.misc("spacy_jointcoref.Features.v2")
def make_features(
    mention: list[str] | None = None,
    pair: list[str] | None = None,
    without: list[str] | None = None,
) -> Any:
    """The light model's features, with more templates or fewer."""
    return DEFAULT_FEATURES.changed(mention or [], pair or [], without or [])


@registry.misc("spacy_jointcoref.Features.v1")
def make_first_features(
    mention: list[str] | None = None,
    pair: list[str] | None = None,
    without: list[str] | None = None,
) -> Any:
    return FIRST_FEATURES.changed(mention or [], pair or [], without or [])


@registry.misc(EVENT_FINDER)
def make_event_finder() -> Any:
    return find_phrases_and_events


@registry.misc(FINDER)
def make_finder(follows_cast: bool = True) -> Any:
    """The model reads `follows_cast` from the recipe, since it applies after the finder."""
    return find_refined_phrases


@registry.misc("spacy_jointcoref.Finder.v1")
def make_first_finder(follows_cast: bool = False) -> Any:
    return find_parsed_phrases


@registry.misc(NEARBY)
def make_nearby(noun_reach: int = 500, pronoun_reach: int = 800) -> Any:
    return partial(likely_antecedents, noun_reach=noun_reach, pronoun_reach=pronoun_reach)


@registry.misc(NETWORKS)
def make_networks(
    width: int = 64, networks: int = 3, word_vectors: bool = True, weight: float = 1.0
) -> Any:
    if width < 0 or networks < 1:
        raise CorefError(
            f"The model has a width of {width} and {networks} networks. Give at least one network, "
            "and a width of at least 0, which makes the model linear."
        )
    return build_networks(width, networks, word_vectors, weight)


@registry.misc(REGROUPING)
def make_regrouping() -> Any:
    return build_regrouping()


@registry.misc(OWN_WORDS)
def make_own_words() -> Any:
    return build_own_words()


@registry.misc(ENCODER)
def make_encoder(settings: dict[str, Any]) -> Any:
    return build_encoder(EncoderSettings(**settings))
