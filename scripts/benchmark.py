"""Measures the time and memory of the base pipeline, of each decoder, and of any installed peer."""

import json
import os
import platform
import re
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.tokens import Doc, DocBin

from spacy_jointcoref.clusters import read_info
from spacy_jointcoref.errors import CorefError

from . import sources
from .command import METRICS, markdown_table, run
from .downloads import find_data
from .parsing import load_base

BASE = "en_core_web_sm"
DECODERS = ("best_first", "constrained", "ilp")
# Each peer's factory, and the package that holds its English model.
PEERS = {"coreferee": "coreferee_model_en"}
_WARM_UP = "Anna met Tom. She thanked him."
_SHORT_TEXTS, _CHAPTERS = 1000, 50


class Measurement(NamedTuple):
    tokens: int
    seconds: float
    mebibytes: float
    """How far the process's peak memory rose."""
    note: str = ""


def main(data: str) -> None:
    folder = find_data(data)
    if folder is None:
        raise CorefError("The benchmark needs the corpora. Run `spacy project assets` first.")
    # Each measuring process inherits these before it loads numpy.
    os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    peers = [peer for peer, model in PEERS.items() if find_spec(peer) and find_spec(model)]
    METRICS.mkdir(exist_ok=True)
    parsed, results = METRICS / "benchmark.spacy", {}
    for workload, texts in _workloads(folder).items():
        print(f"Measuring {workload}", flush=True)
        results[workload] = {BASE: _in_new_process(_parse, texts, workload == "book", parsed)}
        for system in (*DECODERS, *peers):
            results[workload][system] = _in_new_process(_resolve, system, parsed)
    parsed.unlink()
    (METRICS / "benchmark.json").write_text(json.dumps(results, indent=2))
    print(_table(results))
    print(f"\nFirst use: {_in_new_process(_first_use)}")
    print(f"Peers not installed: {', '.join(sorted(set(PEERS) - set(peers))) or 'none'}")
    print(f"Python {platform.python_version()}, spaCy {spacy.about.__version__}")
    _plot(results, METRICS / "benchmark.png")


def _workloads(data: Path) -> dict[str, list[str]]:
    articles = [item.text for item in sources.ontogum(data, "train")]
    sentences = [s for text in articles for s in re.findall(r"[A-Z][^.!?\n]{20,200}[.!?]", text)]
    starts = range(0, 3 * _SHORT_TEXTS, 3)
    return {
        "short texts": [" ".join(sentences[start : start + 1 + start % 2]) for start in starts],
        "articles": articles[::4],
        "book": [item.text + "\n\n" for item in sources.litbank(data, "train")[:_CHAPTERS]],
    }


def _in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _peak() -> float:
    # On Linux, ru_maxrss would start from the parent's peak.
    status = Path("/proc/self/status")
    if status.exists():
        return int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 1024
    )


def _measured(work: Callable[[], list[Doc]]) -> tuple[list[Doc], Measurement]:
    before, start = _peak(), time.process_time()
    docs = work()
    return docs, Measurement(sum(map(len, docs)), time.process_time() - start, _peak() - before)


def _parse(texts: list[str], is_one_text: bool, target: Path) -> Measurement:
    nlp = load_base(BASE)
    nlp(_WARM_UP)
    batch_size = max(1, 20_000 * len(texts) // sum(map(len, texts)))
    docs, measurement = _measured(lambda: list(nlp.pipe(texts, batch_size=batch_size)))
    DocBin(docs=[Doc.from_docs(docs)] if is_one_text else docs).to_disk(target)
    return measurement


def _resolve(system: str, parsed: Path) -> Measurement:
    nlp = load_base(BASE)
    is_ours = system in DECODERS
    name = "joint_coref" if is_ours else system
    nlp.add_pipe(name, config={"decoder": system} if is_ours else {})
    nlp(_WARM_UP)
    nlp.select_pipes(enable=name)
    inputs = list(DocBin().from_disk(parsed).get_docs(nlp.vocab))
    docs, measurement = _measured(lambda: list(nlp.pipe(inputs)))
    if system != "ilp":
        return measurement
    proved, pieces = (sum(read_info(d)[key] for d in docs) for key in ("optimal_pieces", "pieces"))
    return measurement._replace(note=f"{proved:,} of {pieces:,}")


def _first_use() -> str:
    nlp = load_base(BASE)
    doc = nlp(_WARM_UP)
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


if __name__ == "__main__":
    run(main, data="")
