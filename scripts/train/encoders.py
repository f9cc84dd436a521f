"""Where the trained encoders are kept, and how one is joined to the light model."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.files.archive import unpack
from spacy_jointcoref.model.bundled import bundled_model
from spacy_jointcoref.model.encoder.pretrained import download
from spacy_jointcoref.model.encoder.settings import EncoderSettings, Runtime
from spacy_jointcoref.model.encoder_scorer import MIX
from spacy_jointcoref.model.features.of_mentions import FORMS
from spacy_jointcoref.model.model import CorefModel
from spacy_jointcoref.model.recipe import Part
from spacy_jointcoref.model.regrouping import set_eagerness
from spacy_jointcoref.model.storage import SavedModel, load_model, save_model
from spacy_jointcoref.pipeline.parts import ENCODER, EVENT_FINDER, REGROUPING, make_recipe

from ..command import TRAINING

ATTACHED = "attached/"
"""Marks the arrays of a small encoder's own layers in its file."""


def encoder_file(weights: str) -> Path:
    return TRAINING / f"{weights}-encoder" / "weights.bin"


def mention_reader() -> CorefModel:
    """Finds the mentions and nearby pairs that an encoder scores. It has no weights."""
    model = make_recipe(EVENT_FINDER)
    model.lexicon = bundled_model().lexicon
    return model


def encoder_folder(setting: str) -> Path:
    return Path(setting or download(EncoderSettings.repository, EncoderSettings.revision))


def use_folder(model: CorefModel, folder: str) -> None:
    """Where the pretrained encoder is. Without a folder it is downloaded."""
    model.encoder.runtime = Runtime(Path(folder) if folder else None)


def with_encoder(
    light: CorefModel,
    file: Path,
    folder: str,
    weight: float = 0.0,
    scale: Any = 1.0,
    bias: Any = 0.0,
) -> CorefModel:
    """By default the light model's scores do not count."""
    if not file.exists():
        raise CorefError(f"{file} is missing. Run the workflow train-accurate or train-standard.")
    header, learned = unpack(file.read_bytes(), str(file))
    own, (networks, *others) = light.recipe, light.recipe.scorers
    encoder = Part.of({"name": ENCODER, "settings": header["settings"]})
    scorers = (encoder, Part.of(networks.setting | {"weight": weight}), *others)
    suggesters = (*own.suggesters, encoder)
    recipe = replace(own, finder=Part.of(EVENT_FINDER), suggesters=suggesters, scorers=scorers)
    saved = save_model(light)
    for name, value in zip(MIX, (scale, bias), strict=True):
        learned[f"mix/{name}"] = np.broadcast_to(value, len(FORMS))
    arrays = dict(saved.arrays)
    for name, array in learned.items():
        if name.startswith(ATTACHED):
            arrays[f"attachments/{ENCODER}/{name.removeprefix(ATTACHED)}"] = array
        else:
            # In the precision that is bundled, so that every use shares one merged encoder.
            arrays[f"weights/{ENCODER}/{name}"] = array.astype(np.float16)
    sources = sorted({*light.trained_on, *header["trained_on"]})
    changed = {"recipe": recipe.to_dict(), "trained_on": sources}
    model = load_model(SavedModel(str(file), saved.header | changed, arrays))
    use_folder(model, folder)
    set_eagerness(model.scorers[REGROUPING], {})
    return model
