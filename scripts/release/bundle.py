"""Copies the weights and tables of the trained pipelines into the package."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.model.storage import SCALES, SavedModel, read_model
from spacy_jointcoref.model.weight_names import ACCURATE, LIGHT, STANDARD
from spacy_jointcoref.pipeline.parts import ENCODER, REGROUPING
from spacy_jointcoref.pipeline.resolver import MODEL_FILE

from ..command import PIPELINE, TRAINING, run
from ..data.sample import SAMPLE_SOURCE
from ..data.sources import NONCOMMERCIAL_SOURCE, RESTRICTED_SOURCE

_REFUSED = {
    SAMPLE_SOURCE: "the sample, and is of no use. Train on the public corpora",
    NONCOMMERCIAL_SOURCE: "non-commercial texts. Train without --vars.noncommercial",
    RESTRICTED_SOURCE: "texts with narrow licences. Train without --vars.noncommercial",
}


def main(target: str) -> None:
    folders = {LIGHT: PIPELINE, STANDARD: TRAINING / STANDARD, ACCURATE: TRAINING / ACCURATE}
    trained = {name: _read(folder) for name, folder in folders.items() if folder.exists()}
    if not trained:
        raise CorefError(f"There is no pipeline in {TRAINING}. Run `spacy project run train`.")
    if LIGHT in trained and trained[LIGHT].section(f"weights/{ENCODER}"):
        raise CorefError(f"{PIPELINE} is no light model. Train it with --vars.start scratch.")
    for name, saved in trained.items():
        (file := Path(target, f"{name}.bin")).write_bytes(own_part(saved, name).to_bytes())
        print(f"Wrote {file}")
    if LIGHT in trained and len(trained) < len(folders):
        print("An encoder's mix was learned for other light weights, until you mix it again.")


def own_part(saved: SavedModel, name: str) -> SavedModel:
    """Without what the light model's file holds. The large encoder is never bundled."""
    if name != LIGHT:
        parts = [f"weights/{ENCODER}/", f"weights/{REGROUPING}/"]
        parts += [f"attachments/{ENCODER}/"] * (name == STANDARD)
        own = {key: x for key, x in saved.arrays.items() if key.startswith(tuple(parts))}
        saved = replace(saved, arrays=own)
    return _compacted(saved)


def _compacted(saved: SavedModel) -> SavedModel:
    """In a third of the size. Scores move by about a hundredth."""
    arrays = dict(saved.arrays)
    for name, array in saved.section("weights").items():
        if "/embed_mention/" in name:
            scale = np.maximum(np.abs(array).max(axis=1, keepdims=True), 1e-8) / 63
            arrays[f"{SCALES}{name}"] = scale.astype(np.float32)
            arrays[f"weights/{name}"] = (array / scale).round().astype(np.int8)
        else:
            arrays[f"weights/{name}"] = array.astype(np.float16)
    return replace(saved, arrays=arrays)


def _read(pipeline: Path) -> SavedModel:
    file = pipeline / "joint_coref" / MODEL_FILE
    saved = read_model(file.read_bytes(), str(file))
    for source in saved.header["trained_on"]:
        if source in _REFUSED:
            raise CorefError(f"Nothing was copied. This model was trained on {_REFUSED[source]}.")
    return saved


if __name__ == "__main__":
    run(main, target="spacy_jointcoref/data")
