"""Copies the weights and tables of training/pipeline into the package."""

from pathlib import Path

import numpy as np

from spacy_jointcoref.archive import pack
from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.models.storage import BUNDLED_FILE, load_into, read_model
from spacy_jointcoref.pipeline.registered import make_model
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
    for source in load_into(make_model(), saved).trained_on:
        if source in _REFUSED:
            raise CorefError(f"Nothing was copied. This model was trained on {_REFUSED[source]}.")
    # Half precision halves the file, and moves a score by about a thousandth.
    halved = {k: v.astype(np.float16) for k, v in saved.arrays.items() if k.startswith("weights/")}
    Path(target).write_bytes(pack(saved.header, saved.arrays | halved))
    print(f"Wrote {target}")


if __name__ == "__main__":
    run(main, target=f"spacy_jointcoref/data/{BUNDLED_FILE}")
