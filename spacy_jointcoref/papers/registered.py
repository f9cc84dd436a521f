"""The functions that the papers' configs name. spaCy imports this once one is named."""

from typing import Any

from spacy.util import registry

from ..decoders.choice import decoder_from
from ..decoders.edges import EdgeConstrained
from ..decoders.single_link import SingleLink
from ..errors import CorefError
from .anaphoricity import build_classified_scorer, classified_features
from .lassalle import all_but_pronoun_pairs, all_pairs, lassalle_features
from .local_perceptron import LocalPerceptron
from .maxent import MaxEnt
from .mira import Mira
from .song import SentenceWindow, song_features
from .structured_perceptron import StructuredPerceptron


@registry.misc("spacy_jointcoref.SongFeatures.v1")
def make_song_features(window: int = 2) -> Any:
    if window < 0:
        raise CorefError(f"The window is {window}. Give a number of sentences, 0 or more.")
    return song_features(window)


@registry.misc("spacy_jointcoref.LassalleFeatures.v1")
def make_lassalle_features(pronoun_antecedents: bool = False) -> Any:
    return lassalle_features(pronoun_antecedents)


@registry.misc("spacy_jointcoref.SentenceWindow.v1")
def make_sentence_window(sentences: int = 2) -> Any:
    return SentenceWindow(sentences)


@registry.misc("spacy_jointcoref.AllPairs.v1")
def make_all_pairs(pronoun_antecedents: bool = False) -> Any:
    return all_pairs if pronoun_antecedents else all_but_pronoun_pairs


@registry.misc("spacy_jointcoref.Classified.v1")
def make_classified(use: str) -> Any:
    return build_classified_scorer(use)


@registry.architectures("spacy_jointcoref.ClassifiedScorer.v1")
def make_classified_model(features: Any, use: str) -> Any:
    return registry.get("architectures", "spacy_jointcoref.Recipe.v1")(
        finder="spacy_jointcoref.Finder.v1",
        suggesters=features.suggester and [features.suggester],
        features=classified_features(features, use),
        scorers=[{"name": "spacy_jointcoref.Classified.v1", "use": use}],
    )


@registry.misc("spacy_jointcoref.Mira.v1")
def make_mira(decoder: Any = None, every_antecedent: bool = False) -> Any:
    return Mira(None if decoder is None else decoder_from(decoder), every_antecedent)


@registry.misc("spacy_jointcoref.MaxEnt.v1")
def make_maxent(variance: float = 1.0, threshold: float = 0.5) -> Any:
    if variance <= 0 or not 0 < threshold < 1:
        raise CorefError(
            f"MaxEnt has the variance {variance} and the threshold {threshold}. Give a variance "
            "above 0, and a threshold between 0 and 1."
        )
    return MaxEnt(variance, threshold)


@registry.misc("spacy_jointcoref.LocalPerceptron.v1")
def make_local_perceptron() -> Any:
    return LocalPerceptron()


@registry.misc("spacy_jointcoref.StructuredPerceptron.v1")
def make_structured_perceptron(decoder: Any) -> Any:
    return StructuredPerceptron(decoder_from(decoder))


@registry.misc("spacy_jointcoref.SingleLink.v1")
def make_single_link() -> Any:
    return SingleLink()


@registry.misc("spacy_jointcoref.EdgeConstrained.v1")
def make_edge_constrained() -> Any:
    return EdgeConstrained()
