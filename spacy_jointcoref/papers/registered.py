"""The functions that the papers' configs name. Each imports what it needs only when called."""

from typing import Any

from spacy.util import registry

from ..errors import CorefError


@registry.misc("spacy_jointcoref.SongFeatures.v1")
def make_song_features(window: int = 2) -> Any:
    from .features import song_features

    if window < 0:
        raise CorefError(f"The window is {window}. Give a number of sentences, 0 or more.")
    return song_features(window)


@registry.misc("spacy_jointcoref.LassalleFeatures.v1")
def make_lassalle_features(pronoun_antecedents: bool = False) -> Any:
    from .features import lassalle_features

    return lassalle_features(pronoun_antecedents)


@registry.misc("spacy_jointcoref.SentenceWindow.v1")
def make_sentence_window(sentences: int = 2) -> Any:
    from .song import SentenceWindow

    return SentenceWindow(sentences)


@registry.misc("spacy_jointcoref.AllPairs.v1")
def make_all_pairs(pronoun_antecedents: bool = False) -> Any:
    from .lassalle import all_but_pronoun_pairs, all_pairs

    return all_pairs if pronoun_antecedents else all_but_pronoun_pairs


@registry.misc("spacy_jointcoref.Classified.v1")
def make_classified(use: str) -> Any:
    from .anaphoricity import build_classified_scorer

    return build_classified_scorer(use)


@registry.architectures("spacy_jointcoref.ClassifiedScorer.v1")
def make_classified_model(features: Any, use: str) -> Any:
    from .anaphoricity import classified_features

    return registry.get("architectures", "spacy_jointcoref.Recipe.v1")(
        finder="spacy_jointcoref.Finder.v1",
        suggesters=features.suggester and [features.suggester],
        features=classified_features(features, use),
        scorers=[{"name": "spacy_jointcoref.Classified.v1", "use": use}],
    )


@registry.misc("spacy_jointcoref.Mira.v1")
def make_mira(decoder: Any = None, every_antecedent: bool = False) -> Any:
    from .mira import Mira

    return Mira(None if decoder is None else _decoder(decoder), every_antecedent)


@registry.misc("spacy_jointcoref.MaxEnt.v1")
def make_maxent(variance: float = 1.0, threshold: float = 0.5) -> Any:
    from .maxent import MaxEnt

    if variance <= 0 or not 0 < threshold < 1:
        raise CorefError(
            f"MaxEnt has the variance {variance} and the threshold {threshold}. Give a variance "
            "above 0, and a threshold between 0 and 1."
        )
    return MaxEnt(variance, threshold)


@registry.misc("spacy_jointcoref.LocalPerceptron.v1")
def make_local_perceptron() -> Any:
    from .local_perceptron import LocalPerceptron

    return LocalPerceptron()


@registry.misc("spacy_jointcoref.StructuredPerceptron.v1")
def make_structured_perceptron(decoder: Any) -> Any:
    from .structured_perceptron import StructuredPerceptron

    return StructuredPerceptron(_decoder(decoder))


@registry.misc("spacy_jointcoref.SingleLink.v1")
def make_single_link() -> Any:
    from ..decoders.single_link import SingleLink

    return SingleLink()


@registry.misc("spacy_jointcoref.EdgeConstrained.v1")
def make_edge_constrained() -> Any:
    from .decoding import RuledEdges

    return RuledEdges()


def _decoder(setting: Any) -> Any:
    from ..decoders.choice import decoder_from

    return decoder_from(setting)
