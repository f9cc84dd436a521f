"""Learns how far to trust an encoder and the light model, and saves the two as a pipeline."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from scipy.optimize import minimize
from spacy.tokens import Doc

from spacy_jointcoref.arrays import Bools, Floats, Ints, choice_probabilities
from spacy_jointcoref.english.mentions.kinds import FAMILIES
from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.model.features.of_mentions import FORMS, form
from spacy_jointcoref.model.model import CorefModel, Thresholds
from spacy_jointcoref.model.regrouping import set_eagerness
from spacy_jointcoref.model.scores import Scores
from spacy_jointcoref.model.storage import save_model
from spacy_jointcoref.model.weight_names import ACCURATE, LIGHT, STANDARD
from spacy_jointcoref.pipeline.parts import NETWORKS, REGROUPING
from spacy_jointcoref.pipeline.resolver import MODEL_FILE
from spacy_jointcoref.text.clusters import read_info
from spacy_jointcoref.training.gold import read_gold

from ..command import PIPELINE, TRAINING, run
from ..data.make_corpus import HELD_OUT, read_about
from ..data.parsing import load, load_base
from .encoders import encoder_file, with_encoder


class Choices(NamedTuple):
    """Chosen on documents of several kinds: for F0.5 of the resolved text, and for CoNLL F1."""

    thresholds: Thresholds
    pronouns: float
    indefinites: float
    others: float
    """These three are the eagerness to link such anaphors."""


CHOICES = {
    STANDARD: Choices(Thresholds(0.7, 0.6), 1.0, 0.8, 1.1),
    ACCURATE: Choices(Thresholds(0.75, 0.75), 1.0, 0.6, 0.9),
}
_INDEFINITES = ("bare", "a", "possessed")
# Regrouping was learned for the light model's scores, which need more mending than the mix's.
_REGROUPING_SHARE = 0.5
# The few documents that label every link show the conventions that the output should follow.
_SOURCE_WEIGHTS = {"ontogum": 4.0, "gap": 3.0}
# Pulls each form's scale and bias to those of all forms, since some forms are rare.
_SHRINKAGE = 60.0


class Evidence(NamedTuple):
    """One value a pair, and then one a mention."""

    i: Ints
    encoder: Floats
    light: Floats
    right: Bools
    known: Bools
    form: Ints
    weight: Floats


def main(weights: str, encoder: str) -> None:
    if weights not in CHOICES:
        raise CorefError(f"--weights is {weights!r}. Give {' or '.join(CHOICES)}.")
    if (PIPELINE / "config.cfg").exists():
        nlp: Any = spacy.load(PIPELINE)
    else:
        nlp = load_base(read_about()["base"])
        nlp.add_pipe("joint_coref", config={"weights": LIGHT})
    light, file = nlp.get_pipe("joint_coref").loaded_model, encoder_file(weights)
    evidence = gather_evidence(with_encoder(light, file, encoder), light, load(HELD_OUT, nlp.vocab))
    weight, scale, bias = fit_mix(evidence)
    print(f"The light model's weight is {weight:.2f}, and the encoder's {scale.mean():.2f}.")
    model = chosen(with_encoder(light, file, encoder, weight, scale, bias), CHOICES[weights])
    nlp.config["components"]["joint_coref"]["weights"] = weights
    nlp.to_disk(folder := TRAINING / weights)
    Path(folder, "joint_coref", MODEL_FILE).write_bytes(save_model(model).to_bytes())
    print(f"Saved the complete pipeline in {folder}")


def chosen(model: CorefModel, choices: Choices) -> CorefModel:
    model.thresholds, regrouping = choices.thresholds, model.scorers[REGROUPING]
    eagerness = dict.fromkeys(FORMS, choices.others)
    eagerness |= dict.fromkeys((*FAMILIES[1:], "demonstrative"), choices.pronouns)
    set_eagerness(regrouping, eagerness | dict.fromkeys(_INDEFINITES, choices.indefinites))
    regrouping.set_param("regrouping", _REGROUPING_SHARE * regrouping.get_param("regrouping"))
    return model


def gather_evidence(model: CorefModel, light: CorefModel, docs: Sequence[Doc]) -> Evidence:
    parts, seen = [], 0
    for doc in docs:
        mentions = model.read([doc])
        gold, graph = read_gold(mentions, [doc]), model.graph(mentions)
        right, wrong = gold.judge(mentions, graph.j, graph.i)
        has_right = np.bincount(graph.i, right, len(mentions)) > 0
        counts = gold.supervised & (has_right | ~gold.sparse)
        parts.append(
            Evidence(
                graph.i + seen,
                model.encoder.gains(graph),
                light.scorers[NETWORKS].predict(Scores.zeros(graph)).gains,
                right,
                right | wrong,
                form(mentions),
                counts * _SOURCE_WEIGHTS.get(read_info(doc)["source"], 1.0),
            )
        )
        seen += len(mentions)
    return Evidence(*map(np.concatenate, zip(*parts, strict=True)))


def fit_mix(e: Evidence) -> tuple[float, Floats, Floats]:
    """The light model's weight, and each form's scale and bias for the encoder.

    They make the right antecedents likeliest, which also calibrates the confidences.
    """
    n, forms, roots = len(FORMS), e.form[e.i], np.zeros(len(e.form))
    gold_roots = np.where(np.bincount(e.i, e.right, len(roots)) > 0, -np.inf, 0)

    def unpacked(x: Floats) -> tuple[float, Floats, Floats]:
        return float(x[0]), x[1] + x[3 : 3 + n] / 4, x[2] + x[3 + n :]

    def loss_and_gradient(x: Floats) -> tuple[float, Floats]:
        weight, scale, bias = unpacked(x)
        scores = weight * e.light + scale[forms] * e.encoder + bias[forms]
        pairs, _, total = choice_probabilities(e.i, np.where(e.known, scores, -np.inf), roots)
        gold, _, of_gold = choice_probabilities(e.i, np.where(e.right, scores, -np.inf), gold_roots)
        slopes = (pairs - gold) * e.weight[e.i]
        d_scale, d_bias = np.bincount(forms, slopes * e.encoder, n), np.bincount(forms, slopes, n)
        own = np.concatenate((d_scale / 4, d_bias)) + _SHRINKAGE * x[3:]
        loss = (total - of_gold) @ e.weight + _SHRINKAGE * x[3:] @ x[3:] / 2
        return loss, np.concatenate(([slopes @ e.light, d_scale.sum(), d_bias.sum()], own))

    start = np.concatenate(([0.3, 0.7], np.zeros(1 + 2 * n)))
    return unpacked(minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B").x)


if __name__ == "__main__":
    run(main, weights=ACCURATE, encoder="")
