"""Trains the papers' systems, and writes their tables and a plot in metrics/papers."""

from importlib.util import find_spec

from ..command import METRICS, TRAINING, run
from .corpora import Corpus, read_corpus
from .experiment import Record, Result, Trainer, measure, system_config, uses_gold_mentions
from .published import HELD_OUT, SONG_CROSS_VALIDATION
from .significance import bootstrap_interval
from .systems import TITLES, chosen_systems
from .tables import comparison_table, score_tables, write_report

OUTPUT = METRICS / "papers"
MODELS = TRAINING / "papers"


def main(data: str, base: str, systems: str, train: str, dev: str, test: str) -> None:
    names = chosen_systems(systems, TITLES)
    corpus = read_corpus(data, base, {"train": train, "dev": dev, "test": test}, ("train", "dev"))
    trainer = Trainer(corpus.splits["train"].examples)
    results = {
        name: _results(name, f"[{number}/{len(names)}] {TITLES[name]}", corpus, trainer)
        for number, name in enumerate(names, 1)
    }
    for split in results[names[0]]:
        _report(corpus, split, {name: results[name][split] for name in names})


def _results(name: str, title: str, corpus: Corpus, trainer: Trainer) -> dict[str, Result]:
    config = system_config(name)
    identities = {split: part.identity for split, part in corpus.splits.items()}
    record = Record(OUTPUT / "systems" / f"{name}.json", [config, identities])
    results, how = record.read(), " (from an earlier run)"
    if not results or not (MODELS / name).exists():
        # Whatever the record held no longer describes the model on disk.
        record.write({})
        nlp, seconds = trainer.train(config, title)
        MODELS.mkdir(parents=True, exist_ok=True)
        nlp.to_disk(MODELS / name)
        results, how = {}, ""
        for split, part in corpus.splits.items():
            if split != "train":
                results[split] = measure(nlp, part.examples(uses_gold_mentions(config)), seconds)
        record.write(results)
    print(f"{title}: CoNLL F1 {results['dev'].conll:.2f} on dev{how}", flush=True)
    return results


def _report(corpus: Corpus, split: str, results: dict[str, Result]) -> None:
    def interval(system: str, baseline: str) -> str:
        return "{:+.1f} to {:+.1f}".format(*bootstrap_interval(results[system], results[baseline]))

    parts = [
        f"## The papers' systems on {corpus.title}, {split}",
        corpus.note,
        f"Trained on {corpus.splits['train'].size} documents and scored on "
        f"{corpus.splits[split].size}. The published figures are on OntoNotes.",
        *score_tables(results, HELD_OUT),
        *comparison_table(results, (HELD_OUT, SONG_CROSS_VALIDATION), "95% interval", interval),
    ]
    write_report(parts, OUTPUT / f"{split}.md")
    if find_spec("matplotlib") is None:
        print("The plot needs matplotlib. Run `pip install matplotlib`, and this command again.")
        return
    from .plot import draw

    draw(results, f"{corpus.title} {split}", OUTPUT / f"{split}.png")


if __name__ == "__main__":
    run(main, data="", base="en_core_web_sm", systems="", train="", dev="", test="")
