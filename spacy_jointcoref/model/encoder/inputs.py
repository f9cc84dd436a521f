"""What the head needs to know of the mentions, as plain arrays."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, gather
from ...english.mentions.kinds import NAME, NOUN
from ...english.mentions.phrases import LABEL
from ...english.mentions.table import Mentions
from ...english.words.labels import DEP, TAG
from ...english.words.lists import FEMININE, MASCULINE

SIMILARITY_REACH = 250
"""In mentions: how far back the cheap score looks for antecedents."""
BOUNDARY_REACH = {"start": 12, "end": 40}
"""In tokens, from the head."""
_CODE_COUNTS = (BOUNDARY_REACH["end"], 24, len(TAG.names), len(TAG.names), len(DEP.names))
BOUNDARY_CODES = sum(_CODE_COUNTS)


class MentionRows(NamedTuple):
    """For each mention, the places of some of its words among the vectors."""

    head: Ints
    first: Ints
    last: Ints
    name: Ints
    is_named: Bools


class Boundaries(NamedTuple):
    """One row a mention, and one column for each distance from its head."""

    head: Ints
    inside: Ints
    """The place among the vectors of the word that would be the mention's first, or last."""
    outside: Ints
    codes: list[Ints]
    allowed: Bools


def mention_rows(m: Mentions, which: slice, rows: slice) -> MentionRows:
    """For the vectors of these token rows. A word outside them gives way to the nearest."""
    name = m.names.head[which]
    columns = (m.head[which], m.start[which], m.end[which] - 1, name)
    head, first, last, at_name = (
        np.clip(c, rows.start, rows.stop - 1) - rows.start for c in columns
    )
    return MentionRows(head, first, last, at_name, name >= 0)


def pronoun_genders(m: Mentions) -> Ints:
    gender = m.agreement.gender * m.of_family("he/she")
    return (gender == MASCULINE).astype(np.int8) - (gender == FEMININE)


def has_free_boundaries(m: Mentions) -> Bools:
    return ((m.kind == NOUN) | (m.kind == NAME)) & (m.phrases.source != LABEL)


def boundary_choices(m: Mentions, which: Ints, side: str, rows: slice) -> Boundaries:
    tokens, head, is_end = m.tokens, m.head[which], side == "end"
    step, distance = 1 if is_end else -1, np.arange(BOUNDARY_REACH[side])
    wanted = head[:, None] + step * distance
    inside, outside = (np.clip(r, rows.start, rows.stop - 1) for r in (wanted, wanted + step))
    allowed = (inside == wanted) & (tokens.sentence[inside] == tokens.sentence[head][:, None])
    found = (m.end - 1 if is_end else m.start)[which][:, None]
    at_subtree_edge = inside == tokens.edges[is_end][head][:, None]
    leaves_sentence = tokens.sentence[outside] != tokens.sentence[inside]
    place = 1 + np.sign(step * (inside - found))
    place = place + 3 * (at_subtree_edge + 2 * leaves_sentence + 4 * m.coordinated[which][:, None])
    columns = (distance, place, tokens.tag[inside], tokens.tag[outside], tokens.dep[outside])
    firsts = np.cumsum((0, *_CODE_COUNTS[:-1]))
    codes = [first + column for first, column in zip(firsts, columns, strict=True)]
    at_head = np.clip(head, rows.start, rows.stop - 1) - rows.start
    return Boundaries(at_head, inside - rows.start, outside - rows.start, codes, allowed)


def may_suggest(m: Mentions, anaphors: Ints, antecedents: Ints) -> Bools:
    """One row an anaphor, and one column an antecedent."""
    distances = anaphors[:, None] - antecedents
    in_doc = gather(m.doc, anaphors)[:, None] == gather(m.doc, antecedents)
    return (distances > 0) & (distances <= SIMILARITY_REACH) & in_doc


def best_columns(scores: Floats, allowed: Bools, count: int) -> tuple[Ints, Ints]:
    """The row and column of each row's best few allowed scores."""
    ranked = np.argsort(np.where(allowed, -scores, np.inf), axis=1, kind="stable")[:, :count]
    rows, ranks = np.nonzero(np.take_along_axis(allowed, ranked, axis=1))
    return rows, ranked[rows, ranks]
