"""The bundled sample: parsed, model-labelled documents of many kinds."""

from importlib.resources import files

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..text.clusters import read_info

REHEARSED, HELD_OUT = "train", "held_out"
FILE = "data/rehearsal.bin"


def bundled_sample(vocab: Vocab, split: str) -> list[Doc]:
    packed = files("spacy_jointcoref").joinpath(FILE).read_bytes()
    docs = DocBin().from_bytes(packed).get_docs(vocab)
    return [doc for doc in docs if read_info(doc)["split"] == split]
