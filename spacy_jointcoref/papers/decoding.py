"""How the learners call whichever decoder they are handed."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..decoders.problem import Constraints, Decoder, Problem
from ..training.batch import Batch


def decoded_links(
    decoder: Decoder, batch: Batch, j: Ints, i: Ints, scores: Floats, roots: Floats
) -> tuple[Bools, Bools]:
    """Which of the pairs the decoder links, and which mentions it leaves to the root.

    A tree links its own edges. A clustering links every pair inside a cluster.
    """
    linked, new = np.zeros(len(i), dtype=bool), np.zeros(len(roots), dtype=bool)
    starts = batch.graph.mentions.doc_starts.tolist()
    pair_starts = np.searchsorted(i, starts).tolist()
    for doc in range(len(starts) - 1):
        mentions, pairs = slice(*starts[doc : doc + 2]), slice(*pair_starts[doc : doc + 2])
        antecedents, anaphors = j[pairs] - mentions.start, i[pairs] - mentions.start
        solution = decoder(
            Problem(
                antecedents=antecedents,
                anaphors=anaphors,
                scores=scores[pairs],
                root_scores=roots[mentions],
                constraints=batch.constraints.of_doc(doc) if batch.rules else Constraints(),
            )
        )
        if solution.antecedents is None:
            linked[pairs] = solution.labels[antecedents] == solution.labels[anaphors]
            new[mentions.start + np.unique(solution.labels, return_index=True)[1]] = True
        else:
            linked[pairs] = solution.antecedents[anaphors] == antecedents
            new[mentions] = solution.antecedents < 0
    return linked, new
