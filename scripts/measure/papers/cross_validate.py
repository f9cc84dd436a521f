"""Song et al.'s 10-fold cross-validation on the training documents, with its paired t-test."""

import numpy as np
from spacy.training import Example

from spacy_jointcoref.errors import CorefError

from ...command import run
from .corpora import Split, read_corpus
from .experiment import Record, Result, Trainer, measure, uses_gold_mentions
from .published import SONG_CROSS_VALIDATION
from .reproduce import OUTPUT
from .significance import paired_p_value
from .systems import SONG, TITLES, chosen_systems, system_config
from .tables import comparison_table, score_tables, write_report
from .variants import ROUNDED_LP, SLOW_SYSTEM

FOLDS = 10


def main(data: str, base: str, systems: str, train: str, dev: str, test: str) -> None:
    """Dev and test are never read."""
    names = chosen_systems(systems, SONG)
    corpus = read_corpus(data, base, {"train": train}, ("train",))
    split = corpus.splits["train"]
    folds = cross_validate(names, split)
    pooled = {name: Result.pooled(folds[name]) for name in names}

    def p_value(system: str, baseline: str) -> str:
        p = paired_p_value(folds[system], folds[baseline])
        return "< 0.001" if p < 0.001 else f"{p:.3f}"

    parts = [
        f"## {FOLDS}-fold cross-validation on {corpus.title}, train",
        corpus.note,
        f"Scores are over all {split.size} documents, and times are for one fold. The published "
        "figures are on OntoNotes.",
        *score_tables(pooled, SONG_CROSS_VALIDATION),
        ROUNDED_LP.note if SLOW_SYSTEM in names else "",
        *comparison_table(pooled, (SONG_CROSS_VALIDATION,), "p, paired t-test", p_value),
    ]
    write_report(parts, OUTPUT / "cross-validation.md")


def cross_validate(names: list[str], split: Split) -> dict[str, list[Result]]:
    if split.size < FOLDS:
        raise CorefError(
            f"The training corpus has {split.size} documents, too few for {FOLDS} folds. "
            f"Give at least {FOLDS}."
        )
    overrides = {SLOW_SYSTEM: ROUNDED_LP.overrides}
    configs = {name: system_config(name, overrides.get(name)) for name in names}
    records = {
        name: Record(OUTPUT / "folds" / f"{name}.json", [configs[name], split.identity, FOLDS])
        for name in names
    }
    results = {name: record.read() for name, record in records.items()}
    for fold in range(FOLDS):
        trainer = Trainer(lambda gold, fold=fold: fold_examples(split, gold, fold)[0])  # type: ignore[misc]
        for name, config in configs.items():
            title, how = f"[fold {fold + 1}/{FOLDS}] {TITLES[name]}", " (from an earlier run)"
            if str(fold) not in results[name]:
                nlp, seconds = trainer.train(config, title)
                held_out = fold_examples(split, uses_gold_mentions(config), fold)[1]
                results[name][str(fold)], how = measure(nlp, held_out, seconds), ""
                records[name].write(results[name])
            print(f"{title}: CoNLL F1 {results[name][str(fold)].conll:.2f}{how}", flush=True)
    return {name: [results[name][str(fold)] for fold in range(FOLDS)] for name in names}


def fold_examples(split: Split, gold_mentions: bool, fold: int) -> tuple[list[Example], ...]:
    """Those to train on, and those held out. Dealing them in turn spreads each genre evenly."""
    examples = split.examples(gold_mentions)
    held_out = np.arange(len(examples)) % FOLDS == fold
    return tuple([examples[n] for n in np.flatnonzero(part)] for part in (~held_out, held_out))


if __name__ == "__main__":
    run(main, data="", base="en_core_web_sm", systems="", train="", dev="", test="")
