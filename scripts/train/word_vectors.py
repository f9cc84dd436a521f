"""Static word vectors for the light model: the main directions of the encoder's word embeddings."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from spacy_jointcoref.english.words.tables import VECTOR_SIZE, Lexicon, key_of
from spacy_jointcoref.model.encoder.pretrained import read_pretrained

_WHOLE_WORD = re.compile("Ġ[a-z]+")
# The first directions show how frequent a word is, and not what it means.
_DIRECTIONS_DROPPED = 2


def word_vectors(encoder: Path, lexicon: Lexicon) -> dict[str, Any]:
    """For the lower-case words that are one piece, and that the lexicon knows."""
    pretrained = read_pretrained(encoder, layers=0)
    pieces = json.loads(pretrained.tokenizer)["model"]["vocab"]
    rows = {piece[1:]: row for piece, row in pieces.items() if _WHOLE_WORD.fullmatch(piece)}
    words = sorted(np.array(list(rows))[lexicon.rows(rows) > 0].tolist(), key=key_of)
    embeddings = pretrained.weights["words"][[rows[word] for word in words]]
    embeddings -= embeddings.mean(axis=0)
    directions = np.linalg.eigh(embeddings.T @ embeddings)[1][:, ::-1]
    vectors = embeddings @ directions[:, _DIRECTIONS_DROPPED : _DIRECTIONS_DROPPED + VECTOR_SIZE]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return {
        "vector_keys": np.array(list(map(key_of, words)), np.uint32),
        "vectors": (127 * vectors).round().astype(np.int8),
    }
