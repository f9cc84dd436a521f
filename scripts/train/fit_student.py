"""Trains the standard model's encoder on the lessons. The same command goes on after a kill."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import spacy

from spacy_jointcoref.arrays import Floats
from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.files.archive import pack
from spacy_jointcoref.model.bundled import bundled_model
from spacy_jointcoref.model.encoder.extras import library
from spacy_jointcoref.model.encoder.pretrained import MAPS, Pretrained, obtain
from spacy_jointcoref.model.encoder.settings import EncoderSettings
from spacy_jointcoref.model.encoder.transformer import rounded
from spacy_jointcoref.model.weight_names import ACCURATE, STANDARD
from spacy_jointcoref.pipeline.parts import ENCODER

from ..command import run
from .encoders import ATTACHED, encoder_file, mention_reader
from .label import LABELLED, LESSONS, UNLABELLED
from .schedules import repeated, spread
from .student.lessons import load_lesson

if TYPE_CHECKING:
    from .student.trainer import StudentTrainer

# The first six layers of e5-small-v2 start nearer to the teacher than either MiniLM-L6 does.
SETTINGS = EncoderSettings(
    repository="intfloat/e5-small-v2",
    revision="ffb93f3bd4047442299a41ebb6fa998a38507c52",
    digest="5dfb0363cd0243be d241a60d5e8f04cc 45bfa60070649aae",
    is_small=True,
    layers=6,
    trained_layers=5,
    window=300,
)
INNER_WIDTH = 1024
LESSONS_TO_START = 24
# In the last round, the links matter more than the teacher's vectors.
_LAST_VECTOR_SHARE = 0.35
# How often each round reads each corpus. The learning rates fall only in the last round.
ROUNDS = (
    dict.fromkeys((*LABELLED, *UNLABELLED), 1.0) | {"corrected": 2, "ontogum": 2},
    dict.fromkeys((*LABELLED, *UNLABELLED), 0.2) | {
        "written": 1, "corrected": 2, "ontogum": 3, "gap": 1.5, "tne": 0.7, "winogrande": 1,
        "canard": 1,
    },
)  # fmt: skip


def main(student: str) -> None:
    library("torch", "train")
    from .student.trainer import StudentTrainer

    pretrained, file = obtain(SETTINGS, Path(student) if student else None), encoder_file(STANDARD)
    teacher, weights = bundled_model(ACCURATE), dict[str, Floats]()
    for number, passes in enumerate(ROUNDS, 1):
        print(f"Round {number} of {len(ROUNDS)}")
        trainer = StudentTrainer(pretrained, SETTINGS, file.parent / f"round-{number}", weights)
        steps = steps_of(trainer, lesson_files(passes))
        if not weights:
            first = [step() for step in steps[:LESSONS_TO_START]]
            trainer.start_from(teacher.weights(ENCODER), first, INNER_WIDTH)
        if is_last := number == len(ROUNDS):
            trainer.vector_share = _LAST_VECTOR_SHARE
        weights = trainer.train(steps, decays=is_last)
    header = {"settings": asdict(SETTINGS), "trained_on": teacher.header["trained_on"]}
    file.write_bytes(pack(header, exported(weights, pretrained, SETTINGS)))


def lesson_files(passes: Mapping[str, float]) -> list[Path]:
    rng, files = random.Random(0), {name: sorted((LESSONS / name).glob("*.npz")) for name in passes}
    if not all(files.values()):
        raise CorefError(f"{LESSONS} lacks some lessons. Run `spacy project run label`.")
    return spread([repeated(files[name], passes[name], rng) for name in passes], rng)


def steps_of(trainer: "StudentTrainer", files: Sequence[Path]) -> list[Callable[[], Any]]:
    reader, vocab = mention_reader(), spacy.blank("en").vocab

    def batch(file: Path) -> Any:
        lesson, docs = load_lesson(file, vocab)
        return trainer.taught_batch(reader.read(docs), docs, lesson)

    return [partial(batch, file) for file in files]


def exported(
    weights: Mapping[str, Floats], pretrained: Pretrained, settings: EncoderSettings
) -> dict[str, Any]:
    """The head's weights, and as attachments all that the layers need to run."""
    layers = {n: x for n, x in weights.items() if n in (*pretrained.weights, "shapes")}
    head = {n: x for n, x in weights.items() if n not in layers and not n.startswith("teacher/")}
    layers["positions"] = layers["positions"][: settings.window + 2]
    attached = stored(layers | {"words": pretrained.weights["words"]}) | pretrained.description()
    return head | {ATTACHED + name: np.asarray(array) for name, array in attached.items()}


def stored(weights: Mapping[str, Floats]) -> dict[str, Any]:
    arrays = dict(weights)
    for name, weight in weights.items():
        stem, _, part = name.rpartition("/")
        if part == "weight" and stem.endswith(MAPS):
            arrays[name], arrays[f"{stem}/scale"] = rounded(weight, 0, 127)
    arrays["words"], arrays["words/scale"] = rounded(weights["words"], 1, 127)
    return arrays


if __name__ == "__main__":
    run(main, student="")
