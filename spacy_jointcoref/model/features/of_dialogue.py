"""Features for talk whose speakers are not named, where paragraphs hint at the turns."""

import numpy as np

from ...arrays import Bools, Ints, bucket, first_true, run_starts
from ...english.mentions.table import Mentions
from .of_entities import Entities
from .registry import entity_feature, mention_feature, pair_feature, ranges

_BLOCK_LENGTHS = (3, 6, 12, 25, 60, 150)
_BLOCKS = (1, 2, 3, 4, 5)


def _blocks(m: Mentions) -> Ints:
    return m.tokens.block[m.head]


def _asks(m: Mentions, units: Ints) -> Bools:
    """Whether each sentence or block ends in a question mark."""
    last = np.append(run_starts(units)[1:], len(units))[: len(units)] - 1
    return m.tokens.among(m.tokens.word[last], ("?",))


def _follows_in_doc(m: Mentions, units: Ints) -> Bools:
    return units[m.head] > units[m.tokens.doc_starts[m.doc]]


@mention_feature(ranges(_BLOCK_LENGTHS))
def block_length(m: Mentions) -> Ints:
    """Only for "I", "we" and "you", so that the length of a text decides nothing else."""
    return bucket(np.bincount(m.tokens.block)[_blocks(m)], _BLOCK_LENGTHS) * m.of_family(
        "I", "we", "you"
    )


@mention_feature(("none", "asks", "answers", "in_asking_block", "in_answering_block"))
def question(m: Mentions) -> Ints:
    """Whether it is in a question or in the answer, where "you" turns into "I"."""
    tokens = m.tokens
    sentences, blocks = _asks(m, tokens.sentence), _asks(m, tokens.block)
    return first_true(
        sentences[m.sentence],
        sentences[m.sentence - 1] & _follows_in_doc(m, tokens.sentence),
        blocks[_blocks(m)],
        blocks[_blocks(m) - 1] & _follows_in_doc(m, tokens.block),
    )


@pair_feature(("none", "same_block", "next_block", "even", "odd"))
def turn_parity(m: Mentions, j: Ints, i: Ints) -> Ints:
    """Two people take turns, so every second block has one speaker."""
    blocks, speaking = _blocks(m), m.of_family("I", "you", "we")
    distance = blocks[i] - blocks[j]
    return np.where(distance < 2, 1 + distance, 3 + distance % 2) * (speaking[j] & speaking[i])


def _declare_last_use(name: str, family: str) -> None:
    def blocks_since(m: Mentions, e: Entities) -> Ints:
        blocks, last = _blocks(m), e.last(m.of_family(family))
        distance = bucket(blocks[e.i] - blocks[last], _BLOCKS)
        return (1 + distance) * ((last >= 0) & m.of_family("I", "you")[e.i])

    blocks_since.__name__ = name
    entity_feature(("none", *ranges(_BLOCKS)))(blocks_since)


_declare_last_use("entity_said_i", "I")
_declare_last_use("entity_called_you", "you")
