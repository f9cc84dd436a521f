"""Fits the weights of `own_words`, so that the user's choices win and the model's others stay.

Both are said as contests. In a lesson, the option that the user chose must beat a wrong one. In a
rehearsal, the option that the model chose must keep its lead over another. The score is linear in
these weights, so there is one best fit, and it needs no epochs and no seed.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, vstack

from ..arrays import Bools, Floats, Ints, is_run_start
from ..decoders.best_first import tree_solution
from ..english.mentions.kinds import PRONOUN
from ..model.features.templates import ALL
from ..model.model import Scorer
from ..model.own_words import hashed, pair_inputs, phrases, root_inputs, verbs, weights_of
from ..model.scores import Scores
from .gold import Gold

_LEAD = 4.0
"""By how much a chosen option should win."""
_LEAST_LEAD = 0.3
"""Asked of a rehearsed choice that only just won, which any change would tip."""
_SAFE_LEAD = 6.0
"""A contest that is won by more is left out, unless a mistake has the same anaphor."""
_STEP = 0.02
"""How far a weight is expected to move."""
_ITERATIONS = 60
_LEAST_MISTAKES = 300
"""With fewer, the user's documents count for more, as if they had this many."""


class Choices:
    """The options of a batch's mentions: all the pairs, and then each mention's root."""

    def __init__(self, scores: Scores, gold: Gold | None) -> None:
        self.graph = graph = scores.graph
        self.is_users = gold is not None
        m, j, i = graph.mentions, graph.j, graph.i
        self.owner = np.concatenate((i, m.number_in_batch))
        self.scores = np.concatenate((scores.pairs, scores.roots))
        self.is_root = np.arange(len(self.owner)) >= len(i)
        self.phrase = phrases(m)[self.owner]
        gender, lemma, is_pronoun = m.agreement.gender, m.wording.lemma, m.kind == PRONOUN
        self._agrees = np.pad(gender[j] == gender[i], (0, len(m)))
        salience = hashed(m.syntax.role[j], gender[j] == gender[i]) * is_pronoun[i]
        sort = np.pad(hashed(m.kind[j], lemma[j] == lemma[i], salience), (0, len(m)))
        self._sort = hashed(self.phrase, self.is_root, sort)
        ends = np.stack((np.concatenate((j, m.number_in_batch)), self.owner))
        self._verbs = verbs(m)[ends] * (is_pronoun[self.owner] & ~self.is_root)
        self.made = self.wanted = self._best(np.ones(len(self.owner), dtype=bool))
        self.is_taught = np.zeros(len(m), dtype=bool) if gold is None else gold.supervised
        self.loses = np.ones(len(self.owner), dtype=bool)
        if gold is not None:
            right, wrong = self._verdicts(gold)
            self.wanted = np.where(self.is_taught, self._best(right), self.made)
            self.loses = wrong | ~self.is_taught[self.owner]
        self.loses[self.wanted] = False
        self.mistakes = np.flatnonzero(self.loses[self.made])

    def _best(self, allowed: Bools) -> Ints:
        """Each mention's best option among these, or else its root."""
        ranked = np.lexsort((-self.scores, ~allowed & ~self.is_root, ~allowed, self.owner))
        return ranked[is_run_start(self.owner[ranked])]

    def _verdicts(self, gold: Gold) -> tuple[Bools, Bools]:
        """A single judgement holds for the whole entity in which the model has the antecedent."""
        m, j, i = self.graph.mentions, self.graph.j, self.graph.i
        right, wrong = gold.judge(m, j, i)
        has_right = np.bincount(i, right, len(m)) > 0
        antecedents = np.pad(j, (0, len(m)), constant_values=-1)[self.made]
        entity = i * len(m) + tree_solution(np.where(gold.supervised, -1, antecedents)).labels[j]
        may_be_right = np.isin(entity, entity[right])
        may_be_right |= (phrases(m)[j] == phrases(m)[i]) & (m.kind[i] != PRONOUN)
        implied = np.isin(entity, entity[wrong]) | has_right[i]
        wrong |= gold.sparse[i] & implied & ~may_be_right
        return np.pad(right, (0, len(m))), np.concatenate((wrong, has_right))

    def cases(self, options: Ints) -> Ints:
        """Two keys for the model's choice against each option. A case that repeats shares one.

        Unless gender decides, a pronoun's case repeats only with the verb at one of its ends.
        """
        made = self.made[self.owner[options]]
        case = hashed(self._sort[made], self._sort[options])
        own_verbs = self._verbs[:, options] * (self._agrees[made] >= self._agrees[options])
        return np.stack([hashed(case, end, verb) for end, verb in enumerate(own_verbs)])

    def inputs(self, options: Ints) -> csr_array:
        used, place = np.unique(options, return_inverse=True)
        pairs, roots = used[~self.is_root[used]], self.owner[used[self.is_root[used]]]
        inputs = pair_inputs(self.graph, pairs), root_inputs(self.graph)[roots]
        return vstack(inputs, "csr")[place]


class _Contests:
    """Those of one batch that the fit could lose."""

    def __init__(self, batch: Choices, mistaken: Ints, corrected: Ints) -> None:
        owner, self._batch = batch.owner, batch
        winners, is_lesson = batch.wanted[owner], batch.is_taught[owner]
        lead = batch.scores[winners] - batch.scores
        kept = batch.loses & np.isfinite(lead)
        kept &= (lead < _SAFE_LEAD) | np.isin(batch.phrase, mistaken)
        if batch.is_users:
            # The user's other documents repeat the very mistakes that were corrected.
            kept &= is_lesson | ~np.isin(batch.cases(np.arange(len(owner))), corrected).any(axis=0)
        self._winners, self._losers = winners[kept], np.flatnonzero(kept)
        self.is_lesson = is_lesson[kept]
        wanted_lead = np.where(is_lesson, _LEAD, np.clip(lead, _LEAST_LEAD, _LEAD))
        self.shortfall = (wanted_lead - lead)[kept]

    def inputs(self, which: Any) -> csr_array:
        """The winner's less the loser's."""
        return self._batch.inputs(self._winners[which]) - self._batch.inputs(self._losers[which])


def fit(scorer: Scorer, batches: Sequence[Choices]) -> None:
    mistaken = np.concatenate([b.phrase[b.made[b.mistakes]] for b in batches])
    corrected = np.concatenate([b.cases(b.wanted[b.mistakes]).ravel() for b in batches])
    contests = [_Contests(batch, mistaken, corrected) for batch in batches]
    # A weight that no lesson needs would only let the fit excuse single rehearsed mentions.
    needed = [c.inputs(c.is_lesson & (c.shortfall > 0)).indices for c in contests]
    if not len(columns := np.unique(np.concatenate(needed))):
        return
    x = vstack([c.inputs(ALL)[:, columns] for c in contests], "csr") * np.float32(_STEP)
    shortfall = np.concatenate([c.shortfall for c in contests])
    is_users = np.repeat([b.is_users for b in batches], [len(c.shortfall) for c in contests])
    importance = np.where(is_users, max(_LEAST_MISTAKES / max(len(mistaken), 1), 1), 1)

    def loss(steps: Floats) -> tuple[float, Floats]:
        missing = np.maximum(shortfall - x @ steps.astype(np.float32), 0)
        # It grows in a straight line, so that no one odd label outweighs the rest.
        cost = np.hypot(1, missing)
        slope = x.T @ (importance * missing / cost).astype(np.float32)
        return importance @ (cost - 1) + steps @ steps / 2, steps - slope

    start, weights = np.zeros(len(columns)), weights_of(scorer)
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS})
    weights[columns] += _STEP * found.x
    scorer.set_param("weights", weights)  # type: ignore[arg-type]
