"""The time and memory of the base pipeline, of each decoder, and of any installed peer."""

import json
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc, DocBin

from spacy_jointcoref.text.clusters import read_info

from ...command import METRICS, markdown_table
from ...data.parsing import load_base
from .measuring import BASE, WARM_UP, in_new_process, peak_mebibytes, timed
from .texts import articles, chapters, sentences

DECODERS = ("best_first", "constrained", "ilp")
# Each peer's factory, and the package that holds its English model.
PEERS = {"coreferee": "coreferee_model_en"}
_SHORT_TEXTS, _CHAPTERS = 1000, 50


class Measurement(NamedTuple):
    tokens: int
    seconds: float
    mebibytes: float
    """How far the process's peak memory rose."""
    note: str = ""


def report(folder: Path) -> None:
    peers = [peer for peer, model in PEERS.items() if find_spec(peer) and find_spec(model)]
    parsed, results = METRICS / "benchmark.spacy", {}
    for workload, texts in _workloads(folder).items():
        print(f"Measuring {workload}", flush=True)
        results[workload] = {BASE: in_new_process(_parse, texts, workload == "book", parsed)}
        for system in (*DECODERS, *peers):
            results[workload][system] = in_new_process(_resolve, system, parsed)
    parsed.unlink()
    (METRICS / "benchmark.json").write_text(json.dumps(results, indent=2))
    print(_table(results))
    print(f"\nFirst use: {in_new_process(_first_use)}")
    print(f"Peers not installed: {', '.join(sorted(set(PEERS) - set(peers))) or 'none'}")
    _plot(results, METRICS / "benchmark.png")


def _workloads(data: Path) -> dict[str, list[str]]:
    short, starts = sentences(data), range(0, 3 * _SHORT_TEXTS, 3)
    return {
        "short texts": [" ".join(short[start : start + 1 + start % 2]) for start in starts],
        "articles": articles(data)[::4],
        "book": chapters(data)[:_CHAPTERS],
    }


def _measured(work: Callable[[], list[Doc]]) -> tuple[list[Doc], Measurement]:
    before = peak_mebibytes()
    docs, seconds = timed(work)
    return docs, Measurement(sum(map(len, docs)), seconds, peak_mebibytes() - before)


def _parse(texts: list[str], is_one_text: bool, target: Path) -> Measurement:
    nlp = load_base(BASE)
    nlp(WARM_UP)
    batch_size = max(1, 20_000 * len(texts) // sum(map(len, texts)))
    docs, measurement = _measured(lambda: list(nlp.pipe(texts, batch_size=batch_size)))
    DocBin(docs=[Doc.from_docs(docs)] if is_one_text else docs).to_disk(target)
    return measurement


def _resolve(system: str, parsed: Path) -> Measurement:
    nlp = load_base(BASE)
    is_ours = system in DECODERS
    name = "joint_coref" if is_ours else system
    nlp.add_pipe(name, config={"decoder": system} if is_ours else {})
    nlp(WARM_UP)
    nlp.select_pipes(enable=name)
    inputs = list(DocBin().from_disk(parsed).get_docs(nlp.vocab))
    docs, measurement = _measured(lambda: list(nlp.pipe(inputs)))
    if system != "ilp":
        return measurement
    proved, pieces = (sum(read_info(d)[key] for d in docs) for key in ("optimal_pieces", "pieces"))
    return measurement._replace(note=f"{proved:,} of {pieces:,}")


def _first_use() -> str:
    nlp = load_base(BASE)
    doc = nlp(WARM_UP)
    cost = _measured(lambda: [nlp.add_pipe("joint_coref")(doc)])[1]
    return f"{cost.seconds:.2f} s and {cost.mebibytes:.0f} MiB"


def _table(results: dict[str, dict[str, Measurement]]) -> str:
    rows = [
        (
            f"{workload}, {m.tokens:,} tokens",
            f"`{system}`",
            f"{m.tokens / m.seconds:,.0f}",
            f"{m.seconds / systems[BASE].seconds:.2f}",
            f"{m.mebibytes:.0f}",
            m.note,
        )
        for workload, systems in results.items()
        for system, m in systems.items()
    ]
    header = (
        "Texts",
        "System",
        "Tokens/s",
        "Time over the base's",
        "Peak rise, MiB",
        "Pieces proved",
    )
    return markdown_table(header, rows)


def _plot(results: dict[str, dict[str, Measurement]], target: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 2.4), layout="constrained")
    panels = figure.subplots(1, len(results), sharex=True, sharey=True)
    for panel, (workload, systems) in zip(panels, results.items(), strict=True):
        costs = [1e6 * m.seconds / m.tokens for m in systems.values()]
        colours = ["#2a6fb0" if system in DECODERS else "#999999" for system in systems]
        panel.bar_label(panel.barh(list(systems), costs, color=colours), fmt="%.0f", padding=3)
        panel.set(title=workload.capitalize(), xlabel="CPU microseconds a token")
        panel.margins(x=0.15)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].invert_yaxis()
    figure.savefig(target, dpi=110)
