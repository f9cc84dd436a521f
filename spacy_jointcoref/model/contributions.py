"""Splits the networks' scores among their features.

With its ReLUs fixed, a network is linear and has no bias. So each active weight row, times the
score's gradient at that row, is that feature's exact share.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints, places_in
from .features.space import Graph
from .features.templates import ALL
from .features.vectors import VECTOR_NAMES, mention_vectors
from .model import Scorer
from .network import Network
from .scores import Contributions

GIVEN = "given"
"""A further network, whose score is added where the user has chosen the mentions."""
_SIDES = {"j": "antecedent", "i": "anaphor"}


def network_weights(model: Scorer, chosen: Bools) -> dict[str, dict[str, Floats]]:
    """Each network's layers. `GIVEN` runs only if the user has chosen any of the mentions."""
    weights: dict[str, dict[str, Floats]] = defaultdict(dict)
    has_chosen = chosen.any()
    for name in model.param_names:
        layer, _, network = name.partition("/")
        if network and (network != GIVEN or has_chosen):
            weights[network][layer] = np.asarray(model.get_param(name))
    return weights


@dataclass
class FeatureTerms:
    """Of one Doc."""

    model: Scorer
    graph: Graph
    shortlist: Ints
    """The pairs of the second pass, which are the rows of `entity_inputs`."""
    entity_inputs: csr_array | None = None

    def of_pairs(self, pairs: Ints) -> list[Contributions]:
        # Each pair gets its own copies of its two mentions, so that gradients do not mix.
        graph, n, own = self.graph, len(pairs), np.arange(len(pairs))
        mentions = np.concatenate((graph.j[pairs], graph.i[pairs]))
        inputs = {name: graph.rows(name, pairs) for name in ("pair", "conjunction")}
        places = places_in(self.shortlist, pairs)
        rescored = np.flatnonzero(places >= 0)
        if self.entity_inputs is not None:
            inputs["entity"] = self.entity_inputs[places[rescored]]
        shares = {group: self._linear_shares(group, x) for group, x in inputs.items()}
        inputs["mention"] = graph.rows("mention", mentions)
        shares["mention"] = np.zeros(inputs["mention"].nnz)
        for name, network in self._networks(inputs["mention"], mentions).items():
            network.score(inputs["pair"], own, n + own)
            if "entity" in inputs:
                network.rescore(inputs["entity"], rescored)
            slopes = (np.zeros(2 * n), np.ones(n), np.ones(len(rescored)))
            self._add_shares(shares, name, network, slopes)
        owners = {"pair": own, "conjunction": own, "entity": rescored, "mention": np.tile(own, 2)}
        return self._by_name(inputs, shares, owners, ["j"] * n + ["i"] * n, n)

    def of_roots(self, mentions: Ints) -> list[Contributions]:
        n, none, x = len(mentions), mentions[:0], self.graph.rows("mention", mentions)
        shares = {"mention": self._linear_shares("mention", x), "pair": np.zeros(0)}
        for name, network in self._networks(x, mentions).items():
            network.score(self.graph.rows("pair", none), none, none)
            self._add_shares(shares, name, network, (np.ones(n), np.zeros(0), np.zeros(0)))
        return self._by_name({"mention": x}, shares, {"mention": np.arange(n)}, ["i"] * n, n)

    def _networks(self, x: csr_array, mentions: Ints) -> dict[str, Network]:
        table = self.graph.mentions
        vectors = mention_vectors(table)[mentions] if self.model.attrs["word_vectors"] else None
        return {
            name: Network(layers, [(ALL, x)], len(mentions), vectors)
            for name, layers in network_weights(self.model, table.chosen).items()
        }

    def _linear_shares(self, group: str, x: csr_array) -> Floats:
        return np.asarray(self.model.get_param(f"linear_{group}"), dtype=float)[x.indices]

    def _add_shares(
        self, shares: dict[str, Floats], name: str, network: Network, slopes: tuple[Floats, ...]
    ) -> None:
        weight = 1 if name == GIVEN else 1 / self.model.attrs["networks"]
        sums = network.backward(*(own.astype(np.float32) for own in slopes))[1]
        for group, x in network.inputs.items():
            embeddings = network.w[f"embed_{group}"]
            if group == "vector":
                own = (x * (sums[group] @ embeddings.T)).reshape(len(x), len(VECTOR_NAMES), -1)
                shares[group] = shares.get(group, 0) + weight * own.sum(axis=2)
            else:
                own = np.einsum("ij,ij->i", embeddings[x.indices], sums[group][_rows(x)])
                shares[group] += weight * own

    def _by_name(
        self,
        inputs: dict[str, csr_array],
        shares: dict[str, Floats],
        owners: dict[str, Ints],
        sides: list[str],
        n: int,
    ) -> list[Contributions]:
        name_of, weight = self.graph.space.name, self.model.attrs["weight"]
        found: list[Contributions] = [{} for _ in range(n)]
        for group, x in inputs.items():
            owner, values = owners[group].tolist(), (weight * shares[group]).tolist()
            for row, column, share in zip(
                _rows(x).tolist(), x.indices.tolist(), values, strict=True
            ):
                if share:
                    name = name_of(group, column, sides[row] if group == "mention" else "")
                    found[owner[row]][name] = found[owner[row]].get(name, 0.0) + share
        for row, of_words in enumerate((weight * shares.get("vector", np.zeros(0))).tolist()):
            named = zip(VECTOR_NAMES, of_words, strict=True)
            found[row % n] |= {f"{_SIDES[sides[row]]}.{name}": x for name, x in named if x}
        return found


def _rows(x: csr_array) -> Ints:
    """The row of each stored entry."""
    return np.repeat(np.arange(x.shape[0]), np.diff(x.indptr))
