"""The latent-tree perceptron in max-loss mode (Lassalle and Denis, figure 3)."""

from dataclasses import dataclass

import numpy as np

from ..decoders.problem import Decoder
from ..model.model import CorefModel
from ..training.batch import Batch
from .anaphoricity import PIPELINE, called_anaphoric, classifier_use
from .decoding import decoded_links
from .instances import PAIR_PARAMS
from .linear import Averaged, linear_scorer
from .local_perceptron import MENTION_PARAMS, train_classifier


@dataclass(frozen=True)
class StructuredPerceptron:
    decoder: Decoder
    """Builds both the true tree and the predicted one, so its constraints bind both."""

    def update(self, model: CorefModel, batch: Batch) -> float:
        scorer = linear_scorer(model)
        graph, use = batch.graph, classifier_use(scorer)
        j, i, inputs = graph.j, graph.i, graph.inputs
        of_pairs, of_roots = Averaged.of(scorer, PAIR_PARAMS), Averaged.of(scorer, MENTION_PARAMS)
        if use is None:
            roots, counted = inputs["mention"] @ of_roots.raw, np.ones(len(i), dtype=bool)
        else:
            train_classifier(scorer, batch)
            roots, counted = np.zeros(len(graph.mentions)), called_anaphoric(scorer, graph)[i]
        plain, conjoined = np.split(of_pairs.raw, [inputs["pair"].shape[1]])
        scores = inputs["pair"] @ plain + counted * (inputs["conjunction"] @ conjoined)

        right = batch.verdicts[0]
        has_antecedent = np.bincount(i[right], minlength=len(roots)) > 0
        true_scores = np.where(right, scores, -np.inf), np.where(has_antecedent, -np.inf, roots)
        true_links, true_new = decoded_links(self.decoder, batch, j, i, *true_scores)
        if use == PIPELINE:
            # Only the choice among antecedents is the pair scorer's to learn.
            roots = np.where(true_new, np.inf, -np.inf)
        links, new = decoded_links(
            self.decoder, batch, j, i, scores + ~true_links, roots + ~true_new
        )

        known = batch.gold.supervised
        d_links = (true_links.astype(np.float32) - links) * known[i]
        d_new = (true_new.astype(np.float32) - new) * known
        changes = inputs["pair"].T @ d_links, inputs["conjunction"].T @ (d_links * counted)
        of_pairs.add(np.concatenate(changes))
        of_pairs.advance(scorer, 1)
        if use is None:
            of_roots.add(inputs["mention"].T @ d_new)
            of_roots.advance(scorer, 1)
        return float((d_links < 0).sum() + (d_new < 0).sum())
