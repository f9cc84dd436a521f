"""An encoder with its head, as a suggester and a scorer."""

import threading
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from thinc.api import Model

from ..arrays import Floats, Links, select
from ..english.mentions.table import Mentions
from ..errors import ModelError
from .encoder.head import ATTENTION_REACH, Head, PairScores
from .encoder.inputs import SIMILARITY_REACH, best_columns, may_suggest, pronoun_genders
from .encoder.merged import merged_encoder
from .encoder.pieces import Speller, speller_of
from .encoder.reading import Reading, read
from .encoder.settings import EncoderSettings, Runtime
from .encoder.small import SmallTransformer
from .encoder.transformer import Transformer
from .features.candidates import within_chapter
from .features.of_mentions import FORMS, form
from .features.space import Graph
from .features.templates import Templates
from .model import Scorer
from .scores import Gradient, Scores

MIX = ("scale", "bias")
"""The parameters that fit the encoder's score to the other scorers', one value for each form."""
_ANAPHORS_AT_ONCE = 256
_PREPARING = threading.Lock()


def build_encoder(settings: EncoderSettings) -> Scorer:
    model: Scorer = Model("encoder", _forward, init=_init)
    encoder = Encoder(model, settings)
    model.attrs.update(
        encoder=encoder, suggester=encoder.suggest, attachments=encoder, shapes=_mix_shapes
    )
    return model


class Encoder:
    def __init__(self, model: Scorer, settings: EncoderSettings) -> None:
        self._model, self.settings, self.runtime = model, settings, Runtime()
        self._merged: Mapping[str, Any] | None = None
        self._running: tuple[Transformer | SmallTransformer, Speller] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_running": None}

    @property
    def is_large(self) -> bool:
        """Whether it needs the extra `accurate` to run, and torch to train."""
        return not self.settings.is_small

    @property
    def learned(self) -> dict[str, Floats]:
        return {name: np.asarray(self._model.get_param(name)) for name in self._model.param_names}

    def use(self, learned: Mapping[str, Floats]) -> None:
        """Takes newly trained weights."""
        for name, array in learned.items():
            self._model.set_param(name, array.astype(np.float32))  # type: ignore[arg-type]
        self._merged = self._running = None

    def save(self) -> Mapping[str, Any]:
        """The merged encoder, with which a saved pipeline needs no network and no cache."""
        with _PREPARING:
            if self._merged is None:
                self._merged = merged_encoder(self.settings, self.learned, self.runtime.folder)
            return self._merged

    def load(self, merged: Mapping[str, Any]) -> None:
        self._merged, self._running = merged, None

    def suggest(self, m: Mentions) -> Links:
        """Each mention's best few antecedents by the cheap score."""
        reading, head, links = self.read(m), Head(self.learned), [np.zeros((2, 0), np.int64)]
        for doc_start, first, last in _blocks(m):
            nearby = np.arange(max(first - SIMILARITY_REACH, doc_start), last)
            anaphors = np.arange(first, last)
            distances = anaphors[:, None] - nearby
            scores = head.similarity(reading.vectors_of(nearby), anaphors - nearby[0], distances)
            allowed = may_suggest(m, anaphors, nearby)
            rows, columns = best_columns(scores, allowed, self.settings.suggestions)
            links.append(np.stack((nearby[columns], anaphors[rows])))
        j, i = np.concatenate(links, axis=1)
        near = within_chapter(m, j, i)
        return j[near], i[near]

    def read(self, m: Mentions, all_words: Floats | None = None) -> Reading:
        if "encoder" not in m.notes:
            self._running = self._running or self._start()
            head = Head(self.learned)
            m.notes["encoder"] = read(m, *self._running, head, self.settings, all_words)
        return m.notes["encoder"]

    def _start(self) -> tuple[Transformer | SmallTransformer, Speller]:
        merged, runtime = self.save(), self.runtime
        speller = speller_of(merged["tokenizer"].tobytes().decode())
        layers = self.settings.layers, self.settings.trained_layers
        if self.settings.is_small:
            return SmallTransformer(merged, *layers), speller
        heads = int(merged["heads"])
        return Transformer(merged, heads, *layers, runtime.threads, runtime.providers), speller

    def types(self, m: Mentions) -> Floats:
        """For each mention, the logit of each of `ENTITY_TYPES`."""
        # A matrix product would first copy a whole book's vectors in single precision.
        return np.einsum("mv,vt->mt", self.read(m).vectors.mention, self.learned["to_type"])

    def gains(self, graph: Graph) -> Floats:
        """How far each pair outscores a new entity, before the mix."""
        found, given = self.pair_scores(graph)
        return select([graph.mentions.chosen[graph.i]], [given], found)

    def pair_scores(self, graph: Graph) -> PairScores:
        m, reading, head = graph.mentions, self.read(graph.mentions), Head(self.learned)
        features = Templates(self.settings.pair_features, "pair").encoder(graph.pair_columns)
        gains, genders = np.zeros((2, len(graph.i)), np.float32), pronoun_genders(m)
        for _, first, last in _blocks(m):
            pairs = slice(*np.searchsorted(graph.i, (first, last)))
            j, i = graph.j[pairs], graph.i[pairs]
            seen, anaphors = np.union1d(j, np.arange(first, last)), np.arange(first, last)
            vectors, at_j, at_i = reading.vectors_of(seen), *np.searchsorted(seen, (j, i))
            cheap = head.similarity(
                vectors, np.searchsorted(seen, anaphors), anaphors[:, None] - seen
            )
            attention = reading.attention[i, np.minimum(i - j, ATTENTION_REACH) - 1]
            attention = (attention * (i - j <= ATTENTION_REACH)[:, None]).astype(np.float32)
            embedded = features(pairs) @ head.w["embed_pair"]
            added = head.pairs(vectors, at_j, at_i, embedded, attention, genders[seen])
            gains[:, pairs] = cheap[i - first, at_j] + added
        return PairScores(*gains)


def _blocks(m: Mentions) -> Iterator[tuple[int, int, int]]:
    """The first mention of a Doc, and a run of its mentions. No other Doc can change a product."""
    for start, end in pairwise(m.doc_starts.tolist()):
        for first in range(start, end, _ANAPHORS_AT_ONCE):
            yield start, first, min(first + _ANAPHORS_AT_ONCE, end)


def _mix_shapes(model: Scorer, space: Any) -> dict[str, tuple[int, ...]]:
    return {f"mix/{name}": (len(FORMS),) for name in MIX}


def _init(model: Scorer, X: Any = None, Y: Any = None) -> None:
    raise ModelError(
        "The encoder cannot start from nothing here. Leave out `from_scratch`, or rebuild it "
        "with the workflow train-standard or train-accurate of `spacy project run`."
    )


def _forward(
    model: Scorer, scores: Scores, is_train: bool
) -> tuple[Scores, Callable[[Gradient], None]]:
    graph, encoder = scores.graph, model.attrs["encoder"]
    groups, reading = form(graph.mentions), encoder.read(graph.mentions)
    scale, bias = (np.asarray(model.get_param(f"mix/{name}"))[groups] for name in MIX)
    scores.add("encoder", pairs=scale[graph.i] * encoder.gains(graph))
    scores.add("encoder_prior", roots=-bias)
    scores.boundaries = reading.start, reading.end
    # Torch trains the encoder, in `training.encoder`. To spaCy's optimizer it is frozen.
    return scores, lambda gradient: None
