"""Deals documents into the steps of training."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

_TOKENS_A_STEP = 800


def schedule(
    corpora: Mapping[str, list[Any]], passes: Mapping[str, float], size: Callable[[Any], int] = len
) -> list[tuple[Any, ...]]:
    """Each corpus is read so many times, and spread evenly over the steps."""
    rng = random.Random(0)
    return list(_grouped(spread([repeated(corpora[n], passes[n], rng) for n in passes], rng), size))


def repeated(items: Sequence[Any], passes: float, rng: random.Random) -> list[Any]:
    shares = (min(passes - done, 1) for done in range(int(passes) + 1))
    return [item for share in shares for item in rng.sample(items, round(len(items) * share))]


def spread(lists: Iterable[Sequence[Any]], rng: random.Random) -> list[Any]:
    timed = [((n + rng.random()) / len(own), x) for own in lists for n, x in enumerate(own)]
    return [x for _, x in sorted(timed, key=lambda pair: pair[0])]


def _grouped(docs: list[Any], size: Callable[[Any], int]) -> Iterator[tuple[Any, ...]]:
    """A long document is a step of its own."""
    group: list[Any] = []
    for doc in docs:
        if size(doc) > 0.7 * _TOKENS_A_STEP:
            yield (doc,)
            continue
        if sum(map(size, group)) + size(doc) > _TOKENS_A_STEP:
            yield tuple(group)
            group = []
        group.append(doc)
    if group:
        yield tuple(group)
