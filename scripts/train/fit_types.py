"""Learns entities' types from the corpora that have them, and bundles the weights."""

from typing import Any, NamedTuple

import numpy as np
import spacy
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack, vstack
from scipy.special import log_softmax
from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_jointcoref.arrays import Floats, Ints
from spacy_jointcoref.english.mentions.finder import Finder
from spacy_jointcoref.english.mentions.kinds import NAME, PRONOUN, TYPES
from spacy_jointcoref.english.mentions.reading import read_mentions
from spacy_jointcoref.files.archive import pack
from spacy_jointcoref.model.entity_types import N_ROWS, WEIGHTS_FILE, evidence, pooling, type_number
from spacy_jointcoref.pipeline.finder import default_finder
from spacy_jointcoref.text.clusters import read_clusters
from spacy_jointcoref.training.gold import ENTITIES_KEY

from ..command import CORPUS, run
from ..data.parsing import load

_SHARES = {"ontogum": 1.5, "redocred": 0.5, "written": 1.0}
"""What an entity of each corpus counts for."""
_CUT_OFF = 0.15
_STRAYING = 0.1
"""The shares of mentions that leave their entity, and of pronouns that go to the nearest noun."""
_NAMELESS = 0.4
"""The share of the entities without a name that are learned from."""
_FEWEST_USES = 2
_PENALTY = 10.0
_STEPS = 80


class Labelled(NamedTuple):
    """One row a mention."""

    features: Any
    kind: Ints
    entity: Ints
    type: Ints
    """Or -1."""


def label(docs: list[Doc], finder: Finder) -> Labelled:
    m = read_mentions(docs, finder)

    def find(doc: int, spans: Any) -> Ints:
        heads = np.array([span.root.i for span in spans], dtype=np.int64)
        return m.headed_by(np.minimum(m.tokens.rows(doc, heads), len(m.tokens) - 1))

    # The last place takes the spans that are no mention.
    entity, types = np.arange(len(m) + 1), np.full(len(m) + 1, -1)
    for number, doc in enumerate(docs):
        typed: Any = doc.spans.get(ENTITIES_KEY, ())
        types[find(number, typed)] = [type_number(span.label_) for span in typed]
        for cluster in read_clusters(doc):
            found = find(number, cluster)
            entity[found] = found.max(initial=0)
    rows, vectors = evidence(m)
    starts = np.arange(len(m) + 1) * rows.shape[1]
    counts = csr_array((np.ones(rows.size, np.float32), rows.ravel(), starts), (len(m), N_ROWS))
    return Labelled(hstack([counts, csr_array(vectors)], "csr"), m.kind, entity[:-1], types[:-1])


def examples(batch: Labelled, random: np.random.Generator) -> tuple[Any, Ints]:
    """Each entity's summed features, and its type.

    The labelled clusters are spoiled a little, or the weights would trust every link.
    """
    features, kind, entity, types = batch
    own = np.arange(len(kind))
    entity = np.where(random.random(len(own)) < _CUT_OFF, own + len(own), entity)
    strays = (kind == PRONOUN) & (random.random(len(own)) < _STRAYING)
    before = np.maximum.accumulate(np.where(kind == PRONOUN, 0, own))
    entity = np.where(strays, entity[before], entity)
    typed = (types >= 0) & ~strays
    type_of = np.full(entity.max() + 1, -1)
    type_of[entity[typed]] = types[typed]
    is_named = np.bincount(entity, kind == NAME) > 0
    kept = (type_of >= 0) & (is_named | (random.random(len(type_of)) < _NAMELESS))
    return (pooling(entity, kind) @ features)[kept], type_of[kept]


def fit(features: Any, types: Ints, shares: Floats) -> Floats:
    """Multinomial logistic regression. A feature that few entities have gets no weight."""
    used = np.flatnonzero(np.bincount(features.indices) >= _FEWEST_USES)
    seen, wanted = features[:, used].astype(np.float32), np.eye(len(TYPES) - 1)[types]

    def loss(flat: Floats) -> tuple[float, Floats]:
        logs = log_softmax(seen @ flat.reshape(len(used), -1).astype(np.float32), axis=1)
        errors = ((np.exp(logs) - wanted) * shares[:, None]).astype(np.float32)
        value = _PENALTY * flat @ flat / 2 - shares @ (logs * wanted).sum(axis=1)
        return value, (seen.T @ errors).ravel() + _PENALTY * flat

    start = np.zeros(len(used) * wanted.shape[1])
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x
    weights = np.zeros((features.shape[1], wanted.shape[1]), np.float16)
    weights[used] = best.reshape(len(used), -1)
    return weights


def main() -> None:
    vocab, finder, random = spacy.blank("en").vocab, default_finder(), np.random.default_rng(0)
    features, types, shares = [], [], []
    for name, share in _SHARES.items():
        for docs in minibatch(load(CORPUS / "train" / f"{name}.spacy", vocab), 100):
            summed, own = examples(label(docs, finder), random)
            features.append(summed)
            types += own.tolist()
            shares += [share] * len(own)
    weights = fit(vstack(features, "csr"), np.array(types), np.array(shares))
    WEIGHTS_FILE.write_bytes(pack({}, {"rows": weights[:N_ROWS], "vectors": weights[N_ROWS:]}))
    print(f"Learned from {len(types):,} entities, and wrote {WEIGHTS_FILE}.")


if __name__ == "__main__":
    run(main)
