"""A model: the parts of a recipe, built, with all that gives their weights meaning."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model, Optimizer

from ..arrays import Bools, Links
from ..english.mentions.filters import DEFAULT_FILTERS
from ..english.mentions.finder import Finder
from ..english.mentions.reading import read_mentions
from ..english.mentions.table import Mentions
from ..english.words.tables import Lexicon
from ..errors import CorefError
from .features.candidates import Suggester, distinct
from .features.space import FeatureSpace, Graph
from .recipe import Recipe
from .scores import Gradient, Scores
from .sparse_updates import update_rows

Scorer = Model[Scores, Scores]
"""Adds its terms to the scores. Its parameters are saved, and its `init` takes the FeatureSpace."""


class Thresholds(NamedTuple):
    """The least confidence at which the resolved text replaces a mention."""

    pronouns: float = 0.5
    descriptions: float = 0.5


class CorefModel(Model[Graph, Scores]):
    """Its layers are the scorers."""

    lexicon: Lexicon

    def __init__(self, recipe: Recipe) -> None:
        scorers = {part.name: part.build() for part in recipe.scorers}
        super().__init__("joint_coref_model", _forward, init=_init, layers=list(scorers.values()))
        self.recipe = recipe
        self.scorers: dict[str, Scorer] = scorers
        # A scorer that is also listed as a suggester proposes pairs from the same weights.
        self._suggesters: list[Suggester] = [
            scorers[part.name].attrs["suggester"] if part.name in scorers else part.build()
            for part in recipe.suggesters
        ]
        self._find = recipe.finder.build()
        self.space = FeatureSpace(recipe.features)
        self.filters: tuple[str, ...] = DEFAULT_FILTERS
        self.thresholds = Thresholds()
        self.language = "en"
        self.trained_on: list[str] = []
        """The sources that the training documents named."""

    @property
    def finder(self) -> Finder:
        follows_cast = self.recipe.finder.options.get("follows_cast", True)
        return Finder(self._find, self.filters, self.lexicon, follows_cast)

    @property
    def encoder(self) -> Any:
        """The accurate model's `Encoder`, or None."""
        return next((own.attrs["encoder"] for own in self.layers if "encoder" in own.attrs), None)

    def read(self, docs: Sequence[Doc]) -> Mentions:
        return read_mentions(docs, self.finder)

    def suggest(self, mentions: Mentions) -> Links:
        """The union of the suggesters' pairs, sorted by anaphor and then antecedent."""
        links = [_checked(suggest(mentions), mentions) for suggest in self._suggesters]
        return distinct(mentions, links)

    def graph(self, mentions: Mentions, anaphors: Bools | None = None) -> Graph:
        """With `anaphors`, only the pairs of those mentions."""
        j, i = self.suggest(mentions)
        if anaphors is not None:
            j, i = j[anaphors[i]], i[anaphors[i]]
        return self.space.graph(mentions, j, i)

    def start(self, batches: Iterable[Mentions]) -> None:
        """Chooses the words that get weights, and gives the weights their starting values."""
        self.space = FeatureSpace(self.recipe.features)
        self.space.fit(batches, self.suggest)
        self.initialize()

    def finish_update(self, optimizer: Optimizer) -> None:
        for scorer in self.layers:
            update_rows(scorer, optimizer)
        super().finish_update(optimizer)


def _init(model: CorefModel, X: Any = None, Y: Any = None) -> None:
    for scorer in model.layers:
        scorer.init(scorer, model.space, None)


def _forward(
    model: CorefModel, graph: Graph, is_train: bool
) -> tuple[Scores, Callable[[Gradient], None]]:
    scores, callbacks = Scores.zeros(graph), []
    for scorer in model.layers:
        scores, callback = scorer(scores, is_train)
        callbacks.append(callback)

    def backprop(gradient: Gradient) -> None:
        # The terms add up, so every scorer has the same gradient.
        for callback in callbacks:
            callback(gradient)

    return scores, backprop


def _checked(links: Links, mentions: Mentions) -> Links:
    j, i = (np.asarray(side, dtype=np.int64) for side in links)
    if j.shape != i.shape or j.ndim != 1 or not ((j >= 0) & (j < i) & (i < len(mentions))).all():
        raise CorefError(
            "A suggester must return two arrays of mention numbers, antecedents and anaphors, with "
            "each antecedent before its anaphor. Correct the suggester."
        )
    in_one_doc = mentions.doc[j] == mentions.doc[i]
    return j[in_one_doc], i[in_one_doc]
