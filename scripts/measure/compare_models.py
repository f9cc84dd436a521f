"""Times both models beside the base and a plain transformer, and plots accuracy against time."""

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

os.environ["OMP_NUM_THREADS"] = "1"  # numpy and torch read it when they are imported

import spacy

from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.model.bundled import WEIGHTS
from spacy_jointcoref.model.encoder.extras import library
from spacy_jointcoref.model.encoder.pieces import WordPieces
from spacy_jointcoref.model.encoder.pretrained import read_pretrained

from ..command import ROOT, markdown_table, run
from ..data import sources
from ..data.downloads import find_data
from ..train.fit_encoder import encoder_folder
from .report.bench import conll, key_of, response_of

PLOT = ROOT / "docs/images/models.png"
_PEER = "RoBERTa's forward pass in torch"
_PEER_LAYERS, _PEER_WINDOW = 12, 510


def main(data: str, encoder: str) -> None:
    if (folder := find_data(data)) is None:
        raise CorefError("The comparison needs the corpora. Run `spacy project assets` first.")
    items, base = sources.ontogum(folder, "dev"), spacy.load("en_core_web_sm")
    texts, scores = [item.text for item in items], {}
    docs: list[Any] = []
    base(texts[0])
    seconds = {"en_core_web_sm": _timed(lambda: docs.extend(base.pipe(texts)))}
    for weights in WEIGHTS:
        config = {
            "weights": weights,
            "encoder": encoder if encoder and weights != "light" else None,
        }
        resolver = spacy.blank("en", vocab=base.vocab).add_pipe("joint_coref", config=config)
        resolver(docs[0])
        seconds[weights] = _timed(lambda: list(resolver.pipe(docs)))  # type: ignore[attr-defined]  # noqa: B023
        scores[weights] = conll(zip(map(key_of, items), map(response_of, docs), strict=True))
    seconds[_PEER] = _peer_seconds(encoder_folder(encoder), texts)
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


def _peer_seconds(folder: Path, texts: Sequence[str]) -> float:
    """The least that a transformer of that size costs: its layers in torch, and nothing after."""
    torch, pretrained = library("torch", "train"), read_pretrained(folder, _PEER_LAYERS)
    weights = {name: torch.tensor(array) for name, array in pretrained.weights.items()}
    wide, size = weights["0/shrink/weight"].shape
    layers = torch.nn.Sequential()
    for n in range(_PEER_LAYERS):
        layer = torch.nn.TransformerEncoderLayer(
            size, pretrained.heads, wide, 0, "gelu", batch_first=True
        )
        names = {
            "self_attn.in_proj_": "attention", "self_attn.out_proj.": "mix", "linear1.": "expand",
            "linear2.": "shrink", "norm1.": "mix_norm", "norm2.": "shrink_norm",
        }  # fmt: skip
        layer.load_state_dict(
            {
                f"{theirs}{part}": weights[f"{n}/{ours}/{part}"].t()
                for theirs, ours in names.items()
                for part in ("weight", "bias")
            }
        )
        layers.append(layer.eval())
    pieces = [torch.tensor(WordPieces(pretrained.tokenizer).of_text(text)) for text in texts]
    windows = [window for own in pieces for window in own.split(_PEER_WINDOW)]
    with torch.inference_mode():
        inputs = [weights["words"][w] + weights["positions"][: len(w)] for w in windows]
        return _timed(lambda: [layers(x[None]) for x in inputs])


def _plot(times: dict[str, float], scores: dict[str, float]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.2), layout="constrained")
    axes = figure.subplots()
    for name, score in scores.items():
        axes.plot(times[name], score, "o")
        axes.annotate(name, (times[name], score), (7, -3), textcoords="offset points")
    axes.axvline(times[_PEER], color="grey", linestyle="--", label=_PEER)
    axes.set(
        xscale="log",
        xlabel="CPU time, over that of en_core_web_sm",
        ylabel="CoNLL F1 on OntoGUM dev",
    )
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(0.15)
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(PLOT, dpi=110)


if __name__ == "__main__":
    run(main, data="", encoder="")
