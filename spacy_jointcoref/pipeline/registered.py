"""The learner, decoders, scorer and readers that a config can name.

Each imports what it needs only when called."""

from collections.abc import Callable
from typing import Any

from spacy.util import registry


@registry.misc("spacy_jointcoref.LatentTree.v1")
def make_latent_tree(
    false_link_cost: float = 0.4,
    false_new_cost: float = 1.4,
    wrong_link_cost: float = 1.0,
    pair_weight: float = 0.6,
) -> Any:
    from ..training.latent_tree import LatentTree

    return LatentTree(false_link_cost, false_new_cost, wrong_link_cost, pair_weight)


@registry.misc("spacy_jointcoref.BestFirst.v1")
def make_best_first() -> Any:
    from ..decoders.best_first import BestFirst

    return BestFirst()


@registry.misc("spacy_jointcoref.Constrained.v1")
def make_constrained() -> Any:
    from ..decoders.constrained import Constrained

    return Constrained()


@registry.misc("spacy_jointcoref.Ilp.v1")
def make_ilp(
    time_limit: float | None = None,
    relax: bool = False,
    split_above: int = 1000,
    piece_size: int = 100,
) -> Any:
    from ..decoders.ilp import Ilp

    return Ilp(time_limit=time_limit, relax=relax, split_above=split_above, piece_size=piece_size)


@registry.scorers("spacy_jointcoref.Scorer.v1")
def make_scorer() -> Callable[..., Any]:
    return _score


def _score(examples: Any, **kwargs: Any) -> Any:
    from ..training.evaluation import score_coref

    return score_coref(examples, **kwargs)


@registry.readers("spacy_jointcoref.Corpus.v1")
def make_corpus(
    path: str | None, gold_mentions: bool = False, speakers: bool = True
) -> Callable[..., Any]:
    from ..training.reader import ParsedCorpus

    return ParsedCorpus(path, gold_mentions, speakers)


@registry.batchers("spacy_jointcoref.StableBatches.v1")
def make_batcher(size: int = 1000, repeats: dict[str, int] | None = None) -> Callable[..., Any]:
    from ..training.reader import StableBatches

    return StableBatches(size, repeats or {})
