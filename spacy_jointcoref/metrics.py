"""Coreference metrics on plain sets, counted as the CoNLL reference scorer 8.01 counts them.

See Pradhan et al. (2014), and for LEA, which that scorer lacks, Moosavi and Strube (2016).
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import comb
from typing import NamedTuple

from .errors import CorefError

Clusters = Sequence[Collection[Hashable]]
NAMES = ("muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "mentions")
CONLL_NAMES = ("muc", "bcub", "ceafe")


class Score(NamedTuple):
    recall: float
    precision: float
    f1: float


@dataclass(frozen=True, slots=True)
class Counts:
    """The two fractions of a metric, kept apart so that documents can be added up."""

    recall_numerator: float = 0
    recall_denominator: float = 0
    precision_numerator: float = 0
    precision_denominator: float = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.recall_numerator + other.recall_numerator,
            self.recall_denominator + other.recall_denominator,
            self.precision_numerator + other.precision_numerator,
            self.precision_denominator + other.precision_denominator,
        )

    def score(self) -> Score:
        recall = _ratio(self.recall_numerator, self.recall_denominator)
        precision = _ratio(self.precision_numerator, self.precision_denominator)
        return Score(recall, precision, _ratio(2 * recall * precision, recall + precision))


def evaluate(
    pairs: Iterable[tuple[Clusters, Clusters]], names: Sequence[str] = NAMES
) -> dict[str, Score]:
    """Scores a corpus, given each document's key clusters and response clusters."""
    return summarize((count(key, response, names) for key, response in pairs), names)


def count(key: Clusters, response: Clusters, names: Sequence[str] = NAMES) -> dict[str, Counts]:
    """One document's counts. BLANC has two: `blanc_coref` and `blanc_noncoref`."""
    if unknown := set(names) - set(NAMES):
        raise CorefError(f"There is no metric {min(unknown)!r}. Choose from {', '.join(NAMES)}.")
    table = _Table(key, response)
    counts = {name: _COUNTERS[name](table) for name in names if name != "blanc"}
    if "blanc" in names:
        counts["blanc_coref"], counts["blanc_noncoref"] = _blanc(table)
    return counts


def summarize(
    documents: Iterable[Mapping[str, Counts]], names: Sequence[str] | None = None
) -> dict[str, Score]:
    """Scores from documents' counts: all of a corpus, or a bootstrap sample of them."""
    totals: dict[str, Counts] = defaultdict(Counts)
    for counts in documents:
        for name, value in counts.items():
            totals[name] += value
    if names is None:
        names = [name for name in NAMES if name in totals or f"{name}_coref" in totals]
    return {
        name: _blanc_score(totals) if name == "blanc" else totals[name].score() for name in names
    }


def conll_f1(scores: Mapping[str, Score]) -> float:
    """The mean F1 of MUC, B³ and CEAF-e."""
    return sum(scores[name].f1 for name in CONLL_NAMES) / len(CONLL_NAMES)


class _Table:
    """How many mentions each key cluster shares with each response cluster.

    A span in two clusters is treated as the reference scorer treats it. The key keeps both, though
    MUC and B³ look the span up in the later one. The response keeps the first if the span is in
    the key, and otherwise both.
    """

    def __init__(self, key: Clusters, response: Clusters) -> None:
        self.in_key: dict[Hashable, tuple[int, ...]] = {}
        self.in_response: dict[Hashable, tuple[int, ...]] = {}
        self.key_sizes = self._index(key, self.in_key, only_once=())
        self.response_sizes = self._index(response, self.in_response, only_once=self.in_key)
        self.shared: Counter[tuple[int, int]] = Counter()
        self.looked_up: Counter[tuple[int, int]] = Counter()
        for mention, (column, *_) in self.in_response.items():
            if rows := self.in_key.get(mention):
                self.looked_up[rows[-1], column] += 1
                for row in rows:
                    self.shared[row, column] += 1

    @staticmethod
    def _index(
        clusters: Clusters, index: dict[Hashable, tuple[int, ...]], only_once: Collection[Hashable]
    ) -> list[int]:
        sizes: list[int] = []
        for cluster in filter(len, clusters):
            mentions = [m for m in set(cluster) if m not in index or m not in only_once]
            for mention in mentions:
                index[mention] = (*index.get(mention, ()), len(sizes))
            if mentions:
                sizes.append(len(mentions))
        return sizes


def _mentions(table: _Table) -> Counts:
    found = table.looked_up.total()
    return Counts(found, len(table.in_key), found, len(table.in_response))


def _muc(table: _Table) -> Counts:
    links = table.looked_up.total() - len(table.looked_up)
    key, response = table.key_sizes, table.response_sizes
    return Counts(links, sum(key) - len(key), links, sum(response) - len(response))


def _bcub(table: _Table) -> Counts:
    recall = precision = 0.0
    for (row, column), mentions in sorted(table.looked_up.items()):
        recall += mentions * table.shared[row, column] / table.key_sizes[row]
        precision += mentions * table.shared[row, column] / table.response_sizes[column]
    return Counts(recall, sum(table.key_sizes), precision, sum(table.response_sizes))


def _ceafm(table: _Table) -> Counts:
    best = _best_alignment(table.shared)
    return Counts(best, sum(table.key_sizes), best, sum(table.response_sizes))


def _ceafe(table: _Table) -> Counts:
    key, response = table.key_sizes, table.response_sizes
    best = _best_alignment(
        {(r, c): 2 * shared / (key[r] + response[c]) for (r, c), shared in table.shared.items()}
    )
    return Counts(best, len(key), best, len(response))


def _best_alignment(similarity: Mapping[tuple[int, int], float]) -> float:
    """The weight of the best one-to-one alignment, never building the dense matrix."""
    rows, columns = Counter(r for r, _ in similarity), Counter(c for _, c in similarity)
    cells = sorted(similarity)
    # Most clusters overlap one other and nothing else, and need no search.
    total = sum(similarity[r, c] for r, c in cells if rows[r] == columns[c] == 1)
    contested = [(r, c) for r, c in cells if rows[r] > 1 or columns[c] > 1]
    if not contested:
        return total
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # Each row gets a spare column, so that it can stay unmatched. Adding one to every weight
    # keeps the spares' zeros in the sparse matrix, and adds the same to every alignment. Whole
    # numbers, because the solver can loop for ever on rounding errors.
    keys, spare, scale = sorted({r for r, _ in contested}), max(columns) + 1, 2**32
    row_of = {key: row for row, key in enumerate(keys)}
    weights = [1.0 + round(similarity[cell] * scale) for cell in contested] + [1.0] * len(keys)
    at_rows = [row_of[r] for r, _ in contested] + list(range(len(keys)))
    at_columns = [c for _, c in contested] + list(range(spare, spare + len(keys)))
    matrix = csr_matrix((weights, (at_rows, at_columns)))
    matched = zip(*min_weight_full_bipartite_matching(matrix, maximize=True), strict=True)
    return total + sum(similarity.get((keys[row], int(column)), 0) for row, column in matched)


def _lea(table: _Table) -> Counts:
    recall = precision = 0.0
    for (row, column), shared in sorted(table.shared.items()):
        key, response = table.key_sizes[row], table.response_sizes[column]
        # A singleton has one link, to itself, which only another singleton finds.
        links = 1 if key == response == 1 else comb(shared, 2)
        recall += key * links / max(comb(key, 2), 1)
        precision += response * links / max(comb(response, 2), 1)
    return Counts(recall, sum(table.key_sizes), precision, sum(table.response_sizes))


def _blanc(table: _Table) -> tuple[Counts, Counts]:
    """Counts pairs of mentions without listing them (Luo et al. 2014)."""
    in_key, in_response = table.in_key, table.in_response
    key = _count_links(Counter((rows, rows) for rows in in_key.values()))
    response = _count_links(Counter((columns, columns) for columns in in_response.values()))
    both = _count_links(Counter((in_key[m], in_response[m]) for m in in_response if m in in_key))
    return (
        Counts(both[0], key[0], both[0], response[0]),
        Counts(both[1], key[1], both[1], response[1]),
    )


_Membership = tuple[tuple[int, ...], tuple[int, ...]]


def _count_links(groups: Counter[_Membership]) -> tuple[int, int]:
    """The pairs that are together on both sides, and those that are apart on both sides."""
    plain = {group: n for group, n in groups.items() if len(group[0]) == len(group[1]) == 1}
    rows: Counter[tuple[int, ...]] = Counter()
    columns: Counter[tuple[int, ...]] = Counter()
    for (row, column), size in plain.items():
        rows[row] += size
        columns[column] += size
    together = sum(comb(size, 2) for size in plain.values())
    in_a_line = sum(comb(size, 2) for size in (*rows.values(), *columns.values()))
    apart = comb(rows.total(), 2) - in_a_line + together
    # A span in two clusters is both together with and apart from its fellows, and itself apart.
    earlier = dict(plain)
    for group, size in groups.items():
        if group not in plain:
            together += comb(size, 2)
            apart += comb(size + 1, 2) * all(len(side) > 1 for side in group)
            for other, others in earlier.items():
                sides = list(zip(group, other, strict=True))
                together += size * others * all(not set(a).isdisjoint(b) for a, b in sides)
                apart += size * others * all(len({*a, *b}) > 1 for a, b in sides)
            earlier[group] = size
    return together, apart


def _blanc_score(totals: Mapping[str, Counts]) -> Score:
    """The mean over the kinds of link that the key has."""
    kinds = [totals["blanc_coref"], totals["blanc_noncoref"]]
    scores = [kind.score() for kind in kinds if kind.recall_denominator]
    return Score(*(_ratio(sum(score[i] for score in scores), len(scores)) for i in range(3)))


def _ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else 0.0


_COUNTERS: dict[str, Callable[[_Table], Counts]] = {
    "muc": _muc,
    "bcub": _bcub,
    "ceafm": _ceafm,
    "ceafe": _ceafe,
    "lea": _lea,
    "mentions": _mentions,
}
