"""Trains the papers' systems, and writes their tables and a plot in metrics/papers."""

from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...command import METRICS, TRAINING, run
from .corpora import Corpus, read_corpus
from .experiment import Record, Result, Trainer, measure, uses_gold_mentions
from .published import HELD_OUT, SONG_CROSS_VALIDATION
from .significance import bootstrap_interval
from .systems import SONG, TITLES, chosen_systems, system_config
from .tables import comparison_table, score_tables, threshold_table, write_report
from .thresholds import tune_threshold

OUTPUT = METRICS / "papers"
MODELS = TRAINING / "papers"


@dataclass(frozen=True)
class Variant:
    """A change to the configs. Its models and results go in a subfolder."""

    folder: str = ""
    note: str = ""
    overrides: dict[str, Any] = field(default_factory=dict)


def main(data: str, base: str, systems: str, train: str, dev: str, test: str) -> None:
    names = chosen_systems(systems, TITLES)
    corpus = read_corpus(data, base, {"train": train, "dev": dev, "test": test}, ("train", "dev"))
    reproduce(names, corpus, Variant())


def reproduce(names: list[str], corpus: Corpus, variant: Variant) -> None:
    trainer = Trainer(corpus.splits["train"].examples)
    results = {
        name: _results(name, f"[{number}/{len(names)}] {TITLES[name]}", corpus, variant, trainer)
        for number, name in enumerate(names, 1)
    }
    for split in results[names[0]]:
        of_split = {name: results[name][split] for name in names}
        file = OUTPUT / variant.folder / f"{split}.md"
        write_report(_report(corpus, split, of_split, variant.note), file)
        _plot(of_split, f"{corpus.title} {split}", file.with_suffix(".png"))


def _results(
    name: str, title: str, corpus: Corpus, variant: Variant, trainer: Trainer
) -> dict[str, Result]:
    config, model = system_config(name, variant.overrides), MODELS / variant.folder / name
    identities = {split: part.identity for split, part in corpus.splits.items()}
    record = Record(OUTPUT / variant.folder / "systems" / f"{name}.json", [config, identities])
    results, how = record.read(), " (from an earlier run)"
    if not results or not model.exists():
        # An interruption must not leave old results beside a new model.
        record.write({})
        nlp, seconds = trainer.train(config, title)
        examples = {
            s: part.examples(uses_gold_mentions(config)) for s, part in corpus.splits.items()
        }
        train = examples.pop("train")
        results, how = {s: measure(nlp, each, seconds) for s, each in examples.items()}, ""
        if name in SONG:
            threshold = tune_threshold(nlp, train)
            for split, untuned in results.items():
                tuned = measure(nlp, examples[split], seconds)
                results[split] = replace(tuned, threshold=threshold, untuned_conll=untuned.conll)
        model.parent.mkdir(parents=True, exist_ok=True)
        nlp.to_disk(model)
        record.write(results)
    print(f"{title}: CoNLL F1 {results['dev'].conll:.2f} on dev{how}", flush=True)
    return results


def _report(corpus: Corpus, split: str, results: dict[str, Result], note: str) -> list[str]:
    def interval(system: str, baseline: str) -> str:
        return "{:+.1f} to {:+.1f}".format(*bootstrap_interval(results[system], results[baseline]))

    return [
        f"## The papers' systems on {corpus.title}, {split}",
        corpus.note,
        note,
        f"Trained on {corpus.splits['train'].size} documents and scored on "
        f"{corpus.splits[split].size}. The published figures are on OntoNotes.",
        *score_tables(results, HELD_OUT),
        *threshold_table(results),
        *comparison_table(results, (HELD_OUT, SONG_CROSS_VALIDATION), "95% interval", interval),
    ]


def _plot(results: dict[str, Result], title: str, file: Path) -> None:
    if find_spec("matplotlib") is None:
        print("The plot needs matplotlib. Run `pip install matplotlib`, and this command again.")
        return
    from .plot import draw

    draw(results, title, file)


if __name__ == "__main__":
    run(main, data="", base="en_core_web_sm", systems="", train="", dev="", test="")
