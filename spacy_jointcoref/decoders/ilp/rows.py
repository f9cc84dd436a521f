"""The rows of the program. Plain arrays, as building a scipy matrix costs more than most rounds."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Rows:
    """Sets of edges, one after another. At least one edge of each must be broken."""

    lengths: Ints
    edges: Ints

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def starts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths

    def reduce(self, operation: np.ufunc, edge_values: Floats) -> Floats:
        return operation.reduceat(edge_values[self.edges], self.starts)

    def select(self, kept: Bools) -> "Rows":
        return Rows(self.lengths[kept], self.edges[np.repeat(kept, self.lengths)])


def concatenate(batches: list[Rows]) -> Rows:
    return Rows(
        np.concatenate([rows.lengths for rows in batches]),
        np.concatenate([rows.edges for rows in batches]),
    )
