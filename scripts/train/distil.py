"""Labels more text with the trained encoder, for the light model to learn from.

The corpora leave most links unlabelled: TNE has no "it", LitBank no things, and GAP one pronoun.
"""

import random

import spacy
from tqdm import tqdm

from spacy_jointcoref.model.bundled import bundled_model
from spacy_jointcoref.model.storage import load_model, save_model
from spacy_jointcoref.model.weight_names import ACCURATE
from spacy_jointcoref.text.clusters import read_clusters, write_clusters

from ..command import CORPUS, run
from ..data.augment import excerpts
from ..data.parsing import load, save
from .encoders import encoder_file, with_encoder

SOURCE = "distilled"
# Of each corpus, every so many documents.
_STEPS = {"tne": 1, "gap": 2, "craft": 1, "litbank": 3}
_EXCERPTS_EVERY = 2
# The encoder sees no gender, so it labels better with some help from the bundled light model.
_MIX = {"weight": 0.3, "scale": 0.7, "bias": 0.5}


def main(encoder: str) -> None:
    nlp, rng = spacy.blank("en"), random.Random(0)
    teacher = with_encoder(load_model(bundled_model()), encoder_file(ACCURATE), encoder, **_MIX)
    resolver = nlp.add_pipe("joint_coref").from_bytes(save_model(teacher).to_bytes())  # type: ignore[attr-defined]
    for name, step in _STEPS.items():
        docs = load(CORPUS / f"train/{name}.spacy", nlp.vocab)[::step]
        for doc in docs:
            doc.spans.clear()
        for doc in tqdm(resolver.pipe(docs), f"Labelling {name}", len(docs), mininterval=10):
            clusters = [[(s.start, s.end) for s in group] for group in read_clusters(doc)]  # type: ignore[attr-defined]
            write_clusters(doc, [own for own in clusters if len(own) > 1], source=SOURCE)
        docs += [each for doc in docs[::_EXCERPTS_EVERY] for each in excerpts(doc, rng)]
        save(docs, CORPUS / f"train/{SOURCE}_{name}.spacy")


if __name__ == "__main__":
    run(main, encoder="")
