"""Compares a Doc's links with those of a key."""

from spacy.tokens import Doc

from ..errors import CorefError
from ..results.index import index_of

Extent = tuple[int, int]
"""Characters, since a key may be split into other tokens."""


def find_faults(doc: Doc, key: Doc) -> dict[Extent, tuple[str, Extent | None]]:
    """Each faulty mention's kind of fault, and its antecedent in the key."""
    if index_of(key, thorough=True).text != index_of(doc).text:
        raise CorefError(
            f"The key's text ({key[:8].text!r}...) is not the Doc's ({doc[:8].text!r}...). "
            "Give one key for each Doc, with the same text and in the same order."
        )
    key_entities: dict[Extent, set[int]] = {}
    key_antecedents: dict[Extent, Extent] = {}
    for number, cluster in enumerate(_clusters(key)):
        key_antecedents.update(zip(cluster[1:], cluster, strict=False))
        for extent in cluster:
            key_entities.setdefault(extent, set()).add(number)

    faults: dict[Extent, tuple[str, Extent | None]]
    faults = {extent: ("missed", earlier) for extent, earlier in key_antecedents.items()}
    for cluster in _clusters(doc):
        entities_so_far = set(key_entities.get(cluster[0], ()))
        for extent in cluster[1:]:
            entities = key_entities.get(extent, set())
            if entities & entities_so_far:
                faults.pop(extent, None)
            else:
                antecedent = key_antecedents.get(extent)
                faults[extent] = "wrong" if antecedent else "spurious", antecedent
            entities_so_far |= entities
    return faults


def _clusters(doc: Doc) -> list[list[Extent]]:
    index = index_of(doc)
    return [
        [index.characters(mention.start, mention.end) for mention in cluster.mentions]
        for cluster in index.clusters
    ]
