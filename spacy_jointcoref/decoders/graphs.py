"""Connected components. The default decoder avoids this module, as scipy is slow to import."""

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components

from ..arrays import Ints
from .partition import first_members


def components(size: int, ones: Ints, others: Ints) -> Ints:
    """Each node's component under the given edges, named by its first node."""
    if not len(ones):
        return np.arange(size)
    edges = csr_matrix((np.ones(len(ones)), (ones, others)), shape=(size, size))
    return first_members(connected_components(edges, directed=False)[1])
