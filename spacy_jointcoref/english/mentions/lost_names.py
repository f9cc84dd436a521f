"""The uses of names that no entity holds, as where the parser ran a name into the next word."""

from collections.abc import Sequence

import numpy as np

from ...arrays import is_run_start
from ...text.clusters import Naming, StoredMention, given_mentions
from ..words.labels import ENTITY, NAME_TAGS, TAG
from ..words.lists import GENDERS
from .guesses import TYPE_OF_LABEL
from .rules import entity_ranges
from .table import Mentions


def name_uses(mentions: Mentions) -> list[list[StoredMention]]:
    """For each Doc, the cast's names and the base's. None where the user lists the mentions."""
    tokens, cast = mentions.tokens, mentions.names.cast
    people = np.flatnonzero(is_run_start(cast.name_end) & (cast.name_end > 0))
    start, end = entity_ranges(tokens)
    is_name = ENTITY.among(tokens.ent_type[start], "PERSON ORG GPE LOC FAC")
    is_name &= TAG.among(tokens.tag[end - 1], NAME_TAGS) & (cast.name_end[end - 1] == 0)
    start = np.append(people, start[is_name])
    last = np.append(cast.name_end[people], end[is_name]) - 1
    # An abbreviation in brackets belongs to the name before it.
    kept = ~tokens.opaque[last] & ~(tokens.upper[last] & tokens.among(tokens.word[start - 1], "("))
    columns = (
        tokens.doc[start],
        tokens.position[start],
        tokens.position[last],
        cast.person[last],
        tokens.ent_type[last],
    )
    uses: list[list[StoredMention]] = [[] for _ in tokens.docs]
    for doc, first, head, person, label in np.column_stack(columns)[kept].tolist():
        kind = "person" if person else TYPE_OF_LABEL[ENTITY.names[label]]
        gender = GENDERS[cast.people[person].gender]
        uses[doc].append(
            StoredMention(first, head + 1, head, "name", kind, gender, "singular", 1.0)
        )
    return [
        [] if given_mentions(doc) is not None else own
        for doc, own in zip(tokens.docs, uses, strict=True)
    ]


def lost_names(
    uses: list[StoredMention], entities: Sequence[Sequence[StoredMention]], namings: list[Naming]
) -> list[StoredMention]:
    held: set[int] = set()
    for mentions, naming in zip(entities, namings, strict=True):
        for mention, name in zip(mentions, naming.names, strict=True):
            held.add(mention.head)
            is_list = name and mention.number == "plural" and " and " in name.text
            if name and name.is_proper and not is_list:
                held.update(range(name.start, name.end))
    return [use for use in uses if held.isdisjoint(range(use.start, use.end))]
