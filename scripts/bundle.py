"""Copies the weights and tables of training/pipeline into the package."""

from pathlib import Path

from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.models.storage import read_model
from spacy_jointcoref.pipeline.resolver import MODEL_FILE

from .command import run
from .evaluate import trained_pipeline
from .sample import SAMPLE_SOURCE
from .sources import NONCOMMERCIAL_SOURCE

_REFUSED = {
    SAMPLE_SOURCE: "the sample, and is of no use. Train on the public corpora",
    NONCOMMERCIAL_SOURCE: "non-commercial texts. Train without --vars.noncommercial",
}


def main(target: str) -> None:
    file = trained_pipeline() / "joint_coref" / MODEL_FILE
    saved = read_model(file.read_bytes(), str(file))
    for source in saved.header["trained_on"]:
        if source in _REFUSED:
            raise CorefError(f"Nothing was copied. This model was trained on {_REFUSED[source]}.")
    Path(target).write_bytes(saved.compacted().to_bytes())
    print(f"Wrote {target}")


if __name__ == "__main__":
    run(main, target="spacy_jointcoref/data/light.bin")
