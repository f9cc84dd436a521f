import numpy as np
from scipy.special import softmax
from spacy.tokens import Span

from scripts.train.fit_types import examples, fit, label
from spacy_jointcoref.english.mentions.kinds import TYPES
from spacy_jointcoref.pipeline.finder import default_finder
from spacy_jointcoref.training.gold import ENTITIES_KEY


def test_the_labels_are_learned_over_the_bases_own(base):
    docs = list(base.pipe(["Kenya hired Anna."] * 20))
    for doc in docs:
        doc.spans[ENTITIES_KEY] = [Span(doc, 0, 1, "organization"), Span(doc, 2, 3, "animal")]
    features, types = examples(label(docs, default_finder()), np.random.default_rng(0))
    learned = softmax(features @ fit(features, types, np.ones(len(types))).astype(float), axis=1)
    assert sorted(TYPES[n + 1] for n in types) == ["organization"] * 20 + ["thing"] * 20
    assert learned[np.arange(len(types)), types].min() > 0.8
