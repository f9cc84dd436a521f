"""Which entities each plural is made of."""

from ..arrays import Ints
from ..mentions.plurals import find_split_plurals
from ..mentions.table import Mentions


def find_members(mentions: Mentions, labels: Ints) -> dict[int, list[int]]:
    """By the labels of clusters: a plural that begins as "they", and its two members."""
    members = {}
    for pronoun, singulars, _ in find_split_plurals(mentions):
        entities = list(dict.fromkeys(labels[singulars].tolist()))
        if labels[pronoun] == pronoun and len(entities) == 2:
            members[pronoun] = entities
    return members
