"""The sixteen systems, and the claims that the papers make about them."""

from typing import NamedTuple

from spacy_jointcoref.errors import CorefError

SONG = {
    "song_local": "MLN-Local",
    "song_local_bf": "MLN-Local+BF",
    "song_local_trans": "MLN-Local+Trans",
    "song_joint_bf": "MLN-Joint(BF)",
    "song_joint_trans": "MLN-Joint(Trans)",
    "song_maxent_bf": "MaxEnt+BF",
    "song_maxent_trans": "MaxEnt+Trans",
}
_MODELS = {"bestfirst": "BestFirst", "pipe": "PipeBestFirst", "joint": "JointBestFirst"}
_LEARNING = {"local": "local", "struct": "structured", "constr": "constrained"}
LASSALLE = {
    f"lassalle_{model}_{learning}": f"{title}, {adjective}"
    for learning, adjective in _LEARNING.items()
    for model, title in _MODELS.items()
}
TITLES = SONG | LASSALLE
"""By the name of each system's file in configs/."""
PAPERS = {
    "Song et al., predicted mentions": SONG,
    "Lassalle and Denis, gold mentions": LASSALLE,
}


class Comparison(NamedTuple):
    claim: str
    system: str
    baseline: str


def _comparisons(claim: str, prefix: str, *pairs: tuple[str, str]) -> list[Comparison]:
    return [Comparison(claim, f"{prefix}_{one}", f"{prefix}_{other}") for one, other in pairs]


COMPARISONS = (
    *_comparisons(
        "Joint beats local", "song", ("joint_bf", "local_bf"), ("joint_trans", "local_trans")
    ),
    *_comparisons(
        "Joint beats MaxEnt", "song", ("joint_bf", "maxent_bf"), ("joint_trans", "maxent_trans")
    ),
    *_comparisons(
        "Global formulas beat single link", "song", ("local_bf", "local"), ("local_trans", "local")
    ),
    *_comparisons(
        "Transitivity equals best-first",
        "song",
        *((f"{learner}_trans", f"{learner}_bf") for learner in ("local", "joint", "maxent")),
    ),
    *_comparisons(
        "Structured beats local", "lassalle", *((f"{m}_struct", f"{m}_local") for m in _MODELS)
    ),
    *_comparisons(
        "Constraints help", "lassalle", *((f"{m}_constr", f"{m}_struct") for m in _MODELS)
    ),
    *_comparisons(
        "Joint anaphoricity beats a feature",
        "lassalle",
        *((f"joint_{learning}", f"bestfirst_{learning}") for learning in _LEARNING),
    ),
    *_comparisons(
        "Joint anaphoricity beats a pipeline",
        "lassalle",
        *((f"joint_{learning}", f"pipe_{learning}") for learning in _LEARNING),
    ),
)


def chosen_systems(names: str, default: dict[str, str]) -> list[str]:
    """From names with commas or spaces between them, in the order of the tables."""
    wanted = names.replace(",", " ").split() or list(default)
    if unknown := [name for name in wanted if name not in TITLES]:
        raise CorefError(f"There is no system {unknown[0]!r}. Choose from {', '.join(TITLES)}.")
    return [name for name in TITLES if name in wanted]
