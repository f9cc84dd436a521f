"""Times the bundled models beside the base, and plots accuracy against time."""

import os
import time
from collections.abc import Callable
from typing import Any

os.environ["OMP_NUM_THREADS"] = "1"  # numpy reads it when it is imported

import spacy

from spacy_jointcoref.model.weight_names import ACCURATE, WEIGHTS

from ..command import ROOT, markdown_table, run
from ..data import sources
from ..data.downloads import required_data
from .report.bench import conll, key_of, response_of

PLOT = ROOT / "docs/images/models.png"


def main(data: str, encoder: str) -> None:
    items, base = sources.ontogum(required_data(data), "dev"), spacy.load("en_core_web_sm")
    texts, scores = [item.text for item in items], {}
    docs: list[Any] = []
    base(texts[0])
    seconds = {"en_core_web_sm": _timed(lambda: docs.extend(base.pipe(texts)))}
    for weights in WEIGHTS:
        config = {"weights": weights, "encoder": encoder or None if weights == ACCURATE else None}
        resolver = spacy.blank("en", vocab=base.vocab).add_pipe("joint_coref", config=config)
        resolver(docs[0])
        seconds[weights] = _timed(lambda: list(resolver.pipe(docs)))  # type: ignore[attr-defined]  # noqa: B023
        scores[weights] = conll(zip(map(key_of, items), map(response_of, docs), strict=True))
    tokens, unit = sum(map(len, docs)), seconds["en_core_web_sm"]
    rows = [
        (
            name,
            f"{tokens / own:,.0f}",
            f"{own / unit:.2f}",
            f"{scores[name]:.1f}" if name in scores else "",
        )
        for name, own in seconds.items()
    ]
    print(markdown_table(("", "Tokens a second", "Time, over the base's", "CoNLL F1"), rows))
    _plot({name: own / unit for name, own in seconds.items()}, scores)


def _timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _plot(times: dict[str, float], scores: dict[str, float]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.2), layout="constrained")
    axes = figure.subplots()
    for name, score in scores.items():
        axes.plot(times[name], score, "o")
        axes.annotate(name, (times[name], score), (7, -3), textcoords="offset points")
    axes.set(
        xscale="log",
        xlabel="CPU time, over that of en_core_web_sm",
        ylabel="CoNLL F1 on OntoGUM dev",
    )
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(0.15)
    figure.savefig(PLOT, dpi=110)


if __name__ == "__main__":
    run(main, data="", encoder="")
