"""Groups Docs into batches that are read as one table."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc

# Enough tokens to spread numpy's overhead, and few enough to stay in the processor's cache.
BATCH_TOKENS = 6000


def batches(docs: Iterable[Doc]) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    size = 0
    for doc in docs:
        if batch and size + len(doc) > BATCH_TOKENS:
            yield batch
            batch, size = [], 0
        batch.append(doc)
        size += len(doc)
    if batch:
        yield batch
