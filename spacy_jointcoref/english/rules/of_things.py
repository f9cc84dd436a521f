"""Rules about labels and modifiers that tell things apart."""

import numpy as np

from ...arrays import gather, nearest
from ...decoders.problem import Constraints
from ..mentions.identifiers import find_labels, placeholders
from ..mentions.table import Mentions
from ..words.contrasts import CONTRASTS
from ..words.labels import DEP, ENTITY
from ..words.tables import key_of
from .registry import mentions_for, rule

_MOST_COMPARED = 6
_PEOPLES, _NUMBERS = len(CONTRASTS) + 1, len(CONTRASTS) + 2


@rule
def different_labels(m: Mentions) -> Constraints:
    """Two labels name two things: "Schedule C", "Schedule D"."""
    tokens = m.tokens
    labels = [label for label in (*find_labels(tokens), *placeholders(tokens)) if label.key]
    if len(labels) < 2:
        return Constraints()
    start, end = np.array([label[:2] for label in labels]).T
    is_part = tokens.among(tokens.beside(tokens.word, end - 1, 1), ("of",))
    found = mentions_for(m, start, end, np.where(is_part, len(tokens), end + 1))
    numbers = np.unique([label.key for label in labels], return_inverse=True)[1] + 1
    codes = np.zeros(len(m), dtype=np.int64)
    codes[found[found >= 0]] = numbers[found >= 0]
    return Constraints(agreement=(codes,))


@rule
def contrasting_modifiers(m: Mentions) -> Constraints:
    """One noun under rival modifiers names two things: "the first train", "the second train"."""
    tokens, head_key = m.tokens, m.wording.head_key
    is_rival = tokens.among(tokens.word, CONTRASTS) | (tokens.ent_type == ENTITY["NORP"])
    is_rival |= np.array([word.isdigit() for word in tokens.strings])[tokens.word]
    is_rival &= DEP.among(tokens.dep, "amod compound nmod nummod")
    if np.count_nonzero(is_rival) < 2:
        return Constraints()
    rows = tokens.child(is_rival & (tokens.head > np.arange(len(tokens))))[m.head]
    words = gather(tokens.word, rows) * (rows >= m.start)
    sets, rivals = tokens.look_up(words, _set_and_rival).reshape(-1, 2).T
    keys = (head_key * (_NUMBERS + 1) + sets) * ((words != 0) & (head_key != 0) & ~m.coordinated)
    j, i = nearest([keys], [keys], _MOST_COMPARED)
    return Constraints(cannot_links=np.column_stack((j, i))[rivals[j] != rivals[i]])


def _set_and_rival(word: str) -> tuple[int, int]:
    return CONTRASTS.get(word, (_NUMBERS if word.isdigit() else _PEOPLES, key_of(word)))
