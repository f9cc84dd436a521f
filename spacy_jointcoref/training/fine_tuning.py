"""Teaches a trained model from a user's few documents, and leaves the rest of it as it was."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.training import Example
from tqdm import tqdm

from ..english.mentions.table import Mentions
from ..model.encoder.extras import library
from ..model.encoder.pretrained import obtain
from ..model.model import CorefModel
from ..model.own_words import note_descriptions
from ..model.recipe import Part
from ..model.storage import load_weights, save_model
from ..text.batches import batches
from ..text.clusters import read_info
from .gold import LINKS, Gold, read_gold
from .lessons import Choices, fit
from .sample import REHEARSED, bundled_sample
from .setup import check_examples, parsed

_ENCODER_EPOCHS = 3
_ENCODER_RATE = 0.3


def fine_tune(
    start: CorefModel, own_words: Part, examples: Sequence[Example], prefix: str, progress: bool
) -> CorefModel:
    """A trained copy of the model, which has the part `own_words`."""
    check_examples(examples)
    model = _with_part(start, own_words)
    tunes_encoder = model.encoder and model.encoder.is_large
    if tunes_encoder:
        library("torch", "train")
    scorer, references = model.scorers[own_words.name], (e.reference for e in examples)
    readings: list[tuple[Mentions, Gold | None]] = []
    for docs in batches(map(parsed, examples)):
        mentions = model.read(docs)
        gold = read_gold(mentions, list(islice(references, len(docs))), prefix)
        note_descriptions(scorer, mentions, gold.labels)
        readings.append((mentions, gold))
    sample = batches(bundled_sample(examples[0].predicted.vocab, REHEARSED))
    readings += [(model.read(docs), None) for docs in sample]
    shown = tqdm(readings, "Reading", leave=False, disable=not progress)
    fit(scorer, [Choices(model.predict(model.graph(mentions)), gold) for mentions, gold in shown])
    # Last, since an encoder that had learned the documents would leave nothing to learn above.
    checked = [e for e in examples if read_info(e.reference).get("scope") != LINKS]
    if tunes_encoder and checked:
        _tune_encoder(model, checked, progress)
    model.trained_on = sorted({*model.trained_on, "user"})
    return model


def _with_part(start: CorefModel, part: Part) -> CorefModel:
    recipe = start.recipe
    if part not in recipe.scorers:
        # Last, so that its term changes no other, and training knows the final scores.
        recipe = replace(
            recipe, suggesters=(*recipe.suggesters, part), scorers=(*recipe.scorers, part)
        )
    model = CorefModel(recipe)
    load_weights(model, save_model(start))
    if model.encoder and start.encoder:
        model.encoder.runtime = start.encoder.runtime
    return model


def _tune_encoder(model: CorefModel, examples: list[Example], progress: bool) -> None:
    from .encoder.trainer import EncoderTrainer

    encoder = model.encoder
    settings = encoder.settings
    with TemporaryDirectory() as scratch:
        pretrained = obtain(settings, encoder.runtime.folder)
        trainer = EncoderTrainer(pretrained, settings, Path(scratch), encoder.learned)
        steps = []
        for example in examples:
            mentions = model.read([parsed(example)])
            if len((candidates := model.suggest(mentions))[0]):
                steps.append(partial(trainer.batch, mentions, candidates, [example.reference]))
        rng = random.Random(0)
        steps = [step for _ in range(_ENCODER_EPOCHS) for step in rng.sample(steps, len(steps))]
        encoder.use(trainer.train(steps, _ENCODER_RATE, progress))
