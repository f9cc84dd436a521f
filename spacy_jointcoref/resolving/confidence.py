"""How sure each link is, whichever decoder made it."""

import numpy as np

from ..arrays import Bools, Floats, Ints, choice_probabilities, select
from ..decoders.problem import Constraints
from ..english.mentions.kinds import APPOSITION
from ..model.scores import Scores

_NEGLIGIBLE = 0.005


def confidences(
    scores: Scores, labels: Ints, antecedents: Ints, constraints: Constraints, preferred: Ints
) -> Floats:
    """The model's probability that each mention belongs with the earlier ones of its cluster.

    A link to a third-person pronoun is only as good as that pronoun's own link, so doubt carries
    down a run of pronouns. The later end of a must-link is sure, and vouches for the earlier one.
    The boundaries to which an antecedent was `preferred`, and its appositions count for it.
    An entity that the mention cannot agree with is no rival, as a "he" is none for "she".
    """
    graph = scores.graph
    j, i, n = graph.j, graph.i, len(labels)
    finite = np.nan_to_num(scores.roots, posinf=1e4, neginf=-1e4)
    pair_scores = scores.pairs - (0 if scores.corrections is None else scores.corrections)
    pair_scores = np.where(_disagree(j, i, labels, constraints), -np.inf, pair_scores)
    probabilities, new, _ = choice_probabilities(i, pair_scores, finite)
    syntax, alone = graph.mentions.syntax, np.bincount(labels, minlength=1)[labels] == 1
    apposed = alone & (syntax.role == APPOSITION) & (syntax.container >= 0)
    preferred = preferred[np.where(apposed, syntax.container, np.arange(n))]
    inside = labels[preferred[j]] == labels[i]
    against = new + np.bincount(i, probabilities * ~inside, n)
    probabilities *= inside
    own = np.bincount(i, probabilities, n).astype(float)
    tied, forced = constraints.must_links.T
    partner = np.zeros(n, dtype=np.int64)
    partner[forced] = tied
    beyond = np.bincount(i, probabilities * (j < partner[i]), n)[forced]
    np.maximum.at(own, tied, beyond / np.maximum(beyond + against[forced], 1e-30))
    own[forced] = 1
    is_open = np.ones(n, dtype=bool)
    is_open[forced] = False
    leans = graph.mentions.of_family("he/she", "it", "they", "this", "that") & (antecedents >= 0)
    pairs = np.flatnonzero(leans[j] & is_open[i] & (probabilities > _NEGLIGIBLE))
    values = own.tolist()
    for antecedent, anaphor, probability in zip(
        *(c[pairs].tolist() for c in (j, i, probabilities)), strict=True
    ):
        values[anaphor] -= probability * (1 - values[antecedent])
    own = np.array(values)

    # A mention with no antecedent is as sure as the best link that reaches it.
    reached, linked = np.zeros(n), np.flatnonzero(antecedents >= 0)
    np.maximum.at(reached, antecedents[linked], own[linked])
    return np.clip(select([alone, antecedents < 0], [new, reached], own), 0, 1).round(3)


def _disagree(j: Ints, i: Ints, labels: Ints, constraints: Constraints) -> Bools:
    found = np.zeros(len(i), dtype=bool)
    for codes in constraints.agreement:
        of_entity = np.zeros_like(codes)
        of_entity[labels[codes != 0]] = codes[codes != 0]
        of_rival, own = of_entity[labels[j]], codes[i]
        found |= (own != 0) & (of_rival != 0) & (of_rival != own)
    return found & (labels[j] != labels[i])
