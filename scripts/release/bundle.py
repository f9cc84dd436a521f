"""Copies the weights and tables of the trained pipelines into the package."""

from dataclasses import replace
from pathlib import Path

from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.model.bundled import ACCURATE, LIGHT
from spacy_jointcoref.model.storage import SavedModel, read_model
from spacy_jointcoref.pipeline.parts import ENCODER, REGROUPING
from spacy_jointcoref.pipeline.resolver import MODEL_FILE

from ..command import run
from ..data.sample import SAMPLE_SOURCE
from ..data.sources import NONCOMMERCIAL_SOURCE, RESTRICTED_SOURCE
from ..train.evaluate import trained_pipeline
from ..train.mix import ACCURATE_PIPELINE

_REFUSED = {
    SAMPLE_SOURCE: "the sample, and is of no use. Train on the public corpora",
    NONCOMMERCIAL_SOURCE: "non-commercial texts. Train without --vars.noncommercial",
    RESTRICTED_SOURCE: "texts with narrow licences. Train without --vars.noncommercial",
}


def main(target: str) -> None:
    models = {LIGHT: _read(trained_pipeline())}
    if not ACCURATE_PIPELINE.exists():
        print("The accurate model's mix was learned for other light weights, until you run `mix`.")
    else:
        accurate = _read(ACCURATE_PIPELINE)
        # The rest is the light model's, and the pretrained encoder is never bundled.
        parts = (f"weights/{ENCODER}/", f"weights/{REGROUPING}/")
        own = {name: x for name, x in accurate.arrays.items() if name.startswith(parts)}
        models[ACCURATE] = replace(accurate, arrays=own)
    for name, saved in models.items():
        (file := Path(target, f"{name}.bin")).write_bytes(saved.compacted().to_bytes())
        print(f"Wrote {file}")


def _read(pipeline: Path) -> SavedModel:
    file = pipeline / "joint_coref" / MODEL_FILE
    saved = read_model(file.read_bytes(), str(file))
    for source in saved.header["trained_on"]:
        if source in _REFUSED:
            raise CorefError(f"Nothing was copied. This model was trained on {_REFUSED[source]}.")
    return saved


if __name__ == "__main__":
    run(main, target="spacy_jointcoref/data")
