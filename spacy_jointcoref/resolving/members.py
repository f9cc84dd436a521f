"""Which entities each plural is made of."""

from ..arrays import Ints
from ..english.mentions.plurals import find_split_plurals
from ..english.mentions.table import Mentions


def find_members(mentions: Mentions, labels: Ints) -> dict[int, list[int]]:
    """For a cluster that begins as "they", the last mention of each of its two members."""
    members = {}
    for pronoun, singulars in find_split_plurals(mentions).items():
        entities = dict(zip(labels[singulars].tolist(), singulars, strict=True))
        if labels[pronoun] == pronoun and len(entities) == 2:
            members[pronoun] = list(entities.values())
    return members
