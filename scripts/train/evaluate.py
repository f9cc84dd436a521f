"""Prints the scores of training/pipeline on dev, and on the user's test set if there is one."""

import json
from pathlib import Path

import spacy
from wasabi import table

from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.training.reader import ParsedCorpus

from ..command import CORPUS, METRICS, PIPELINE, run
from ..data.make_corpus import SAMPLE_WARNING, read_about

_METRICS = {"MUC": "muc", "B3": "bcub", "CEAF-e": "ceafe", "Mentions": "mention"}


def main() -> None:
    about, nlp = read_about(), spacy.load(trained_pipeline())
    # The corpus holds the base's own parses, so only the resolver has to run.
    nlp.select_pipes(enable="joint_coref")
    METRICS.mkdir(exist_ok=True)
    for split in ("dev", "test"):
        if (file := CORPUS / f"{split}.spacy").exists():
            corpus = ParsedCorpus(str(file), gold_mentions=False, speakers=about["kind"] == "user")
            scores = nlp.evaluate(list(corpus(nlp)))
            del scores["speed"]
            (METRICS / f"{split}.json").write_text(json.dumps(scores, indent=2))
            rows = [
                (title, *(f"{100 * scores[f'coref_{name}_{side}']:.1f}" for side in "rpf"))
                for title, name in _METRICS.items()
            ]
            print(table(rows, header=(split, "Recall", "Precision", "F1"), divider=True))
            print(f"CoNLL F1 on {split}: {100 * scores['coref_f']:.2f}")
    if about["kind"] == "sample":
        print(SAMPLE_WARNING)


def trained_pipeline() -> Path:
    if not (PIPELINE / "config.cfg").exists():
        raise CorefError(f"There is no pipeline in {PIPELINE}. Run `spacy project run train`.")
    return PIPELINE


if __name__ == "__main__":
    run(main)
