"""Draws each system's distance from its paper's first system, here and as published."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from .experiment import Result
from .published import HELD_OUT, SONG_CROSS_VALIDATION
from .systems import PAPERS, TITLES

# Song et al. score their local systems only by cross-validation.
_PUBLISHED = HELD_OUT | SONG_CROSS_VALIDATION


def draw(results: Mapping[str, Result], corpus: str, file: Path) -> None:
    papers = {paper: [n for n in names if n in results] for paper, names in PAPERS.items()}
    papers = {paper: names for paper, names in papers.items() if names}
    figure = Figure(figsize=(7.5, 1.2 * len(papers) + 0.3 * len(results)), layout="constrained")
    panels = figure.subplots(
        len(papers), squeeze=False, sharex=True, height_ratios=list(map(len, papers.values()))
    )[:, 0]
    for axes, (paper, names) in zip(panels, papers.items(), strict=True):
        rows = range(len(names))
        here = [results[name].conll - results[names[0]].conll for name in names]
        theirs = [_PUBLISHED[name] - _PUBLISHED[names[0]] for name in names]
        axes.axvline(0, color="0.6", linewidth=0.8)
        axes.hlines(rows, here, theirs, color="0.8")
        axes.plot(theirs, rows, "s", color="#d55e00", mfc="white", ms=8, label="Published")
        axes.plot(here, rows, "o", color="#0072b2", label=f"Here, on {corpus}")
        axes.set_yticks(rows, [TITLES[name] for name in names])
        axes.set_ylim(len(names) - 0.5, -0.5)
        axes.set_title(paper, loc="left", fontsize=11)
        axes.spines[["top", "right"]].set_visible(False)
    panels[-1].set_xlabel("CoNLL F1, less that of the panel's first system")
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=2, frameon=False
    )
    figure.savefig(file, dpi=110)
