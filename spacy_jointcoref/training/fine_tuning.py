"""Teaches a trained model from a user's few documents, so that it forgets little."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam, set_dropout_rate
from tqdm import tqdm

from ..model.encoder.extras import library
from ..model.encoder.pretrained import obtain
from ..model.encoder_scorer import Encoder
from ..model.model import CorefModel
from ..model.own_words import note_descriptions
from ..model.recipe import Part
from ..model.storage import load_weights, save_model
from .batch import Batch, Learner
from .gold import read_gold
from .setup import check_examples, parsed

_EPOCHS = 8
# Few documents get more epochs, and a large corpus fewer.
_LEAST_STEPS, _MOST_STEPS, _LEAST_EPOCHS = 80, 4000, 3
_LEARN_RATE = 0.003
_DROPOUT = 0.5
# The old weights count as much as this many documents, and never for more than half.
_DOCUMENTS_OF_TRUST = 20
_ENCODER_EPOCHS = 3
_ENCODER_RATE = 0.3


def fine_tune(
    start: CorefModel,
    own_words: Part,
    examples: Sequence[Example],
    learner: Learner,
    rules: Sequence[str],
    prefix: str,
    progress: bool,
) -> CorefModel:
    """A trained copy of the model, which has the part `own_words`."""
    check_examples(examples)
    model = _with_part(start, own_words)
    tunes_encoder = model.encoder and model.encoder.is_large
    if tunes_encoder:
        library("torch", "train")
    readings = [model.read([parsed(example)]) for example in examples]
    golds = [read_gold(m, [e.reference], prefix) for m, e in zip(readings, examples, strict=True)]
    for mentions, gold in zip(readings, golds, strict=True):
        note_descriptions(model.scorers[own_words.name], mentions, gold.labels)
    shown = tqdm(readings, "Reading", unit=" documents", leave=False, disable=not progress)
    batches = [
        Batch(model.graph(mentions, gold.needed(mentions)), gold, rules)
        for mentions, gold in zip(shown, golds, strict=True)
    ]
    # First, since an encoder that had learned the documents would leave nothing to learn here.
    _tune_scorers(model, [batch for batch in batches if len(batch.graph.i)], learner, progress)
    _pull_back(model, start, own_words, len(examples))
    if tunes_encoder:
        references = [example.reference for example in examples]
        _tune_encoder(model.encoder, batches, references, progress)
    model.trained_on = sorted({*model.trained_on, "user"})
    return model


def _with_part(start: CorefModel, part: Part) -> CorefModel:
    recipe = start.recipe
    if part not in recipe.scorers:
        # First, so that the networks' second pass and the regrouping see its term.
        recipe = replace(
            recipe, suggesters=(*recipe.suggesters, part), scorers=(part, *recipe.scorers)
        )
    model = CorefModel(recipe)
    load_weights(model, save_model(start))
    if model.encoder and start.encoder:
        model.encoder.runtime = start.encoder.runtime
    return model


def _tune_scorers(
    model: CorefModel, batches: list[Batch], learner: Learner, progress: bool
) -> None:
    n = max(len(batches), 1)
    epochs = max(min(_EPOCHS, _MOST_STEPS // n), _LEAST_STEPS // n, _LEAST_EPOCHS)
    optimizer = Adam(_LEARN_RATE, eps=0.01, L2=0.0, grad_clip=0.0, use_averages=False)
    # The networks draw their dropout from this state.
    np.random.seed(0)
    set_dropout_rate(model, _DROPOUT)
    steps = _shuffled(batches, epochs)
    for done, batch in enumerate(tqdm(steps, "Training", leave=False, disable=not progress)):
        optimizer.learn_rate = _LEARN_RATE * min(2 * (1 - done / len(steps)), 1)
        learner.update(model, batch)
        model.finish_update(optimizer)


def _pull_back(model: CorefModel, start: CorefModel, own_words: Part, documents: int) -> None:
    """Weights between the old and the new forget less, and are as good on the user's texts."""
    share = min(_DOCUMENTS_OF_TRUST / (_DOCUMENTS_OF_TRUST + documents), 0.5)
    for name in start.scorers.keys() - {own_words.name}:
        for new, old in zip(model.scorers[name].walk(), start.scorers[name].walk(), strict=True):
            for param in old.param_names:
                weights = new.get_param(param)
                new.set_param(param, weights + share * (old.get_param(param) - weights))


def _tune_encoder(
    encoder: Encoder, batches: list[Batch], references: list[Doc], progress: bool
) -> None:
    from .encoder.trainer import EncoderTrainer

    settings = encoder.settings
    with TemporaryDirectory() as scratch:
        pretrained = obtain(settings, encoder.runtime.folder)
        trainer = EncoderTrainer(pretrained, settings, Path(scratch), encoder.learned)
        steps: list[Callable[[], Any]] = [
            partial(trainer.batch, batch.graph.mentions, (batch.graph.j, batch.graph.i), [doc])
            for batch, doc in zip(batches, references, strict=True)
            if len(batch.graph.i)
        ]
        encoder.use(trainer.train(_shuffled(steps, _ENCODER_EPOCHS), _ENCODER_RATE, progress))


def _shuffled(items: list[Any], epochs: int) -> list[Any]:
    rng = random.Random(0)
    return [item for _ in range(epochs) for item in rng.sample(items, len(items))]
