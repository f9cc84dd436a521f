"""Trains the resolver with `spacy train`, and saves it with its base in training/pipeline."""

import shutil
from typing import Any

import spacy
from spacy.cli.train import train

from spacy_jointcoref import __version__
from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.model.model import Thresholds
from spacy_jointcoref.model.regrouping import set_eagerness
from spacy_jointcoref.pipeline.parts import REGROUPING

from ..command import CONFIGS, CORPUS, LEXICON, PIPELINE, TRAINING, run
from ..data.make_corpus import read_about
from ..data.parsing import load_base
from . import evaluate

STARTS = {"scratch": "default.cfg", "bundled": "finetune.cfg"}
_TOKENS_A_STEP = 1300
_LEAST_STEPS_FROM_SCRATCH = 200
_EVALUATIONS = 6
# Both were chosen on the dev sets: for F0.5 of the resolved text, and for CoNLL F1.
_THRESHOLDS = Thresholds(0.6, 0.3)
_EAGERNESS = {
    "he/she": 1.5, "they": 1.0, "it": 0.5, "the": 0.2, "a": -0.5, "bare": -0.5, "possessed": -0.5,
}  # fmt: skip


def main(start: str) -> None:
    if start not in STARTS:
        raise CorefError(f"--vars.start is {start!r}. Give scratch or bundled.")
    about, config = read_about(), CONFIGS / STARTS[start]
    steps_an_epoch = max(1, about["tokens"] // _TOKENS_A_STEP)
    epochs = spacy.util.load_config(config)["training"]["max_epochs"]
    overrides: dict[str, Any] = {
        "paths.train": str(CORPUS / "train"),
        "paths.dev": str(CORPUS / "dev.spacy"),
    }
    if start == "scratch":
        epochs = max(epochs, _LEAST_STEPS_FROM_SCRATCH // steps_an_epoch)
        overrides["paths.lexicon"] = str(LEXICON) if LEXICON.exists() else None
    overrides["training.max_epochs"] = epochs
    overrides["training.eval_frequency"] = max(1, epochs * steps_an_epoch // _EVALUATIONS)
    train(config, TRAINING / "resolver", overrides=overrides)

    # The last model, so that dev chooses nothing. Loading the base keeps its lookup tables.
    nlp = load_base(about["base"])
    trained = spacy.load(TRAINING / "resolver" / "model-last")
    resolver: Any = nlp.add_pipe("joint_coref", source=trained)
    if about["kind"] == "public":
        resolver.model.thresholds = _THRESHOLDS
        set_eagerness(resolver.model.scorers[REGROUPING], _EAGERNESS)
    nlp.config["initialize"]["components"].pop("joint_coref", None)
    nlp.meta |= {
        "description": f"{nlp.meta['lang']}_{nlp.meta['name']} with coreference resolution",
        "name": "jointcoref_sm",
        "version": __version__,
        "requirements": [*nlp.meta.get("requirements", ()), f"spacy-jointcoref>={__version__}"],
    }
    shutil.rmtree(PIPELINE, ignore_errors=True)
    nlp.to_disk(PIPELINE)
    print(f"Saved the complete pipeline in {PIPELINE}")
    evaluate.main()


if __name__ == "__main__":
    run(main, start="scratch")
