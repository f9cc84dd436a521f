"""Compact tables of what WordNet, name counts and pronoun counts say about a word."""

import zlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints, places_in

NOUN_SUPERSENSES = (
    "unknown Tops act animal artifact attribute body cognition communication event feeling food "
    "group location motive object person phenomenon plant possession process quantity relation "
    "shape state substance time"
).split()
VERB_SUPERSENSES = (
    "unknown body change cognition communication competition consumption contact creation "
    "emotion motion perception possession social stative weather"
).split()
SHARES = ("unknown", "never", "seldom", "often", "mostly", "always")
NAME_GENDERS = ("unknown", "masculine", "mostly_masculine", "either", "mostly_feminine", "feminine")
CLEAR_GENDERS = (NAME_GENDERS.index("masculine"), NAME_GENDERS.index("feminine"))
FRAMES = ("unknown", "somebody", "something", "either")
N_SENSES = 3
N_CLASSES = 256
VECTOR_SIZE = 48
VECTOR_ARRAYS = ("vector_keys", "vectors")
"""The checksums of the words that have vectors, sorted, and their vectors as 8-bit integers."""

COLUMNS = {
    "supersense": np.uint8,  # of the commonest sense
    "can_be_person": np.uint8,  # in one of the first senses
    "noun_class": np.uint8,  # a branch of the noun hierarchy
    "noun_gender": np.uint8,  # 1 masculine or 2 feminine, by definition and never by counts
    "name_gender": np.uint8,
    "animate_share": np.uint8,  # how often "he" or "she" takes the word up
    "plural_share": np.uint8,  # how often "they" does
    "verb_supersense": np.uint8,
    "subject_frame": np.uint8,
    "object_frame": np.uint8,
    "source_verb": np.uint32,  # the key of the verb that a noun derives from
    # Senses are numbered depth first, so the hyponyms of a sense are the range up to its end.
    **{f"sense_{n}": np.int32 for n in range(N_SENSES)},
    **{f"sense_size_{n}": np.int32 for n in range(N_SENSES)},
}


def key_of(word: str) -> int:
    return zlib.crc32(word.encode("utf-8", "replace"))


class Lexicon:
    """One row a lower-case word or name, found by its checksum. Row 0 is the unknown word."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.arrays = {name: arrays[name] for name in ("key", *COLUMNS)}
        self.arrays |= {name: arrays[name] for name in VECTOR_ARRAYS if name in arrays}

    def __getitem__(self, column: str) -> Ints:
        return self.arrays[column]

    def rows(self, words: Iterable[str]) -> Ints:
        known = self.arrays["key"]
        keys = np.array([key_of(word) for word in words], np.uint32)
        found = np.minimum(np.searchsorted(known, keys), len(known) - 1)
        return np.where(known[found] == keys, found, 0)

    def vectors(self, words: Iterable[str]) -> Floats:
        """Of length 1, or 0 for a word that has none."""
        keys = np.array([key_of(word) for word in words], np.uint32)
        if "vectors" not in self.arrays:
            return np.zeros((len(keys), VECTOR_SIZE), np.float32)
        found = places_in(self.arrays["vector_keys"], keys)
        return self.arrays["vectors"][found] * ((found >= 0) / np.float32(127))[:, None]
