"""1-best MIRA (Song et al., section 3.4)."""

from dataclasses import dataclass

import numpy as np

from ..decoders.problem import Decoder
from ..model.model import CorefModel
from ..training.batch import Batch
from .decoding import decoded_links
from .instances import PAIR_PARAMS, pair_instances
from .linear import Averaged, linear_scorer


@dataclass(frozen=True)
class Mira:
    decoder: Decoder | None
    """Enforces the global formulas. With none, each `coref` atom is true if it scores above 0."""
    every_antecedent: bool = False
    """Whether the gold world has all of a cluster's pairs, as transitivity implies."""

    def update(self, model: CorefModel, batch: Batch) -> float:
        """Formula 7: the least change that puts the gold world ahead by its number of errors."""
        scorer = linear_scorer(model)
        weights = Averaged.of(scorer, PAIR_PARAMS)
        if "atoms" not in batch.notes:
            batch.notes["atoms"] = pair_instances(batch, self.every_antecedent)
        atoms = batch.notes["atoms"]
        scores = atoms.inputs @ weights.raw
        true = scores > 0
        if self.decoder is not None:
            roots = np.zeros(len(batch.graph.mentions), dtype=np.float32)
            true = decoded_links(self.decoder, batch, atoms.j, atoms.i, scores, roots)[0]
        errors = atoms.positive.astype(np.float32) - true
        loss = np.count_nonzero(errors)
        direction = atoms.inputs.T @ errors
        shortfall, norm = loss - errors @ scores, direction @ direction
        if shortfall > 0 and norm > 0:
            weights.add(shortfall / norm * direction)
        weights.advance(scorer, 1)
        return float(loss)
