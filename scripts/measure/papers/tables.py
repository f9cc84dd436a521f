"""Results as Markdown tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from .experiment import Result
from .published import published_difference
from .systems import COMPARISONS, PAPERS, TITLES

_METRICS = {"muc": "MUC", "bcub": "B³", "ceafe": "CEAF-e"}


def score_tables(results: Mapping[str, Result], published: Mapping[str, float]) -> list[str]:
    """A heading and a table for each paper that has results."""
    header = [
        "System",
        *(f"{metric} {side}" for metric in _METRICS.values() for side in ("R", "P", "F1")),
        *("Mention F1", "Anaphoricity", "CPU s", "CoNLL", "Published"),
    ]
    parts = []
    for paper, systems in PAPERS.items():
        if names := [name for name in systems if name in results]:
            rows = [_row(name, results[name], published.get(name)) for name in names]
            parts += [f"### {paper}", _table(header, rows, n_labels=1)]
    parts += [
        f"{TITLES[name]}: the ILP proved no optimum for {result.unproved} of the scored documents."
        for name, result in results.items()
        if result.unproved
    ]
    return parts


def _row(name: str, result: Result, published: float | None) -> list[str]:
    scores = result.scores
    shares = [share for metric in _METRICS for share in scores[metric]]
    shares += [scores["mentions"].f1, result.anaphoricity]
    return [
        TITLES[name],
        *(f"{100 * share:.1f}" for share in shares),
        f"{result.seconds:.0f}",
        f"**{result.conll:.2f}**",
        "–" if published is None else f"{published:.2f}",
    ]


def threshold_table(results: Mapping[str, Result]) -> list[str]:
    rows = [
        [TITLES[name], f"{r.threshold:+.1f}", f"{r.untuned_conll:.2f}", f"{r.conll:.2f}"]
        for name, r in results.items()
        if r.threshold is not None
    ]
    header = ["System", "Threshold", "CoNLL before tuning", "CoNLL"]
    return ["### Thresholds, tuned on train", _table(header, rows, n_labels=1)] if rows else []


def comparison_table(
    results: Mapping[str, Result],
    published: Sequence[dict[str, float]],
    test_title: str,
    test: Callable[[str, str], str],
) -> list[str]:
    rows = []
    for claim, system, baseline in COMPARISONS:
        if system in results and baseline in results:
            theirs = published_difference(system, baseline, *published)
            rows.append(
                [
                    *(claim, TITLES[system], TITLES[baseline]),
                    "–" if theirs is None else f"{theirs:+.2f}",
                    f"{results[system].conll - results[baseline].conll:+.2f}",
                    test(system, baseline),
                ]
            )
    header = ["Claim", "System", "Baseline", "Published", "Here", test_title]
    return ["### Differences in CoNLL F1", _table(header, rows, n_labels=3)] if rows else []


def _table(header: list[str], rows: Iterable[list[str]], n_labels: int) -> str:
    rule = ["---"] * n_labels + ["--:"] * (len(header) - n_labels)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def write_report(parts: Iterable[str], file: Path) -> None:
    text = "\n\n".join(part for part in parts if part) + "\n"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    print(f"\n{text}\nSaved in {file}")
