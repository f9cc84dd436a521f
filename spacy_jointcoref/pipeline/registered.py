"""The learner, decoders, scorer and readers that a config can name."""

from collections.abc import Callable
from typing import Any

from spacy.util import registry

from ..decoders.best_first import BestFirst
from ..decoders.constrained import Constrained
from ..decoders.ilp import Ilp
from ..training.evaluation import score_coref
from ..training.latent_tree import LatentTree
from ..training.reader import ParsedCorpus, StableBatches

make_best_first = registry.misc("spacy_jointcoref.BestFirst.v1")(BestFirst)
make_constrained = registry.misc("spacy_jointcoref.Constrained.v1")(Constrained)
make_ilp = registry.misc("spacy_jointcoref.Ilp.v1")(Ilp)


@registry.misc("spacy_jointcoref.LatentTree.v1")
def make_latent_tree(
    false_link_cost: float = 0.4,
    false_new_cost: float = 1.4,
    wrong_link_cost: float = 1.0,
    pair_weight: float = 0.6,
) -> Any:
    return LatentTree(false_link_cost, false_new_cost, wrong_link_cost, pair_weight)


@registry.scorers("spacy_jointcoref.Scorer.v1")
def make_scorer() -> Callable[..., Any]:
    return score_coref


@registry.readers("spacy_jointcoref.Corpus.v1")
def make_corpus(
    path: str | None, gold_mentions: bool = False, speakers: bool = True
) -> Callable[..., Any]:
    return ParsedCorpus(path, gold_mentions, speakers)


@registry.batchers("spacy_jointcoref.StableBatches.v1")
def make_batcher(size: int = 1000, repeats: dict[str, int] | None = None) -> Callable[..., Any]:
    return StableBatches(size, repeats or {})
