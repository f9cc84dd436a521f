"""The sixteen systems, as changes to configs/papers.cfg. Run alone, it prints one's config."""

from copy import deepcopy
from typing import Any, NamedTuple

from spacy.util import load_config, set_dot_to_object
from thinc.api import Config

from spacy_jointcoref.errors import CorefError

from ...command import CONFIGS, run

RESOLVER = "components.joint_coref"
Overrides = dict[str, Any]


def _part(name: str, registry: str = "misc", **options: Any) -> dict[str, Any]:
    return {f"@{registry}": f"spacy_jointcoref.{name}.v1", **options}


def _resolver(**settings: Any) -> Overrides:
    return {f"{RESOLVER}.{name}": value for name, value in settings.items()}


def _song(learner: dict[str, Any], decoder: Any = "best_first") -> Overrides:
    model = _part("Scorer", "architectures", width=0, features=_part("SongFeatures", window=2))
    return _resolver(model=model, learner=learner, decoder=decoder)


def _maxent(decoder: str) -> Overrides:
    in_one_step = {"training.max_epochs": 1, "training.batcher.size": 10**9}
    return _song(_part("MaxEnt", variance=1.0, threshold=0.15), decoder) | in_one_step


_TRAINING_ILP = _part("Ilp", time_limit=0.5, relax=False)
_SONG_SYSTEMS = {
    "song_local": ("MLN-Local", _song(_part("Mira"), _part("SingleLink"))),
    "song_local_bf": ("MLN-Local+BF", _song(_part("Mira"))),
    "song_local_trans": ("MLN-Local+Trans", _song(_part("Mira"), "ilp")),
    "song_joint_bf": ("MLN-Joint(BF)", _song(_part("Mira", decoder="best_first"))),
    "song_joint_trans": (
        "MLN-Joint(Trans)",
        _song(_part("Mira", every_antecedent=True, decoder=_TRAINING_ILP), "ilp"),
    ),
    "song_maxent_bf": ("MaxEnt+BF", _maxent("best_first")),
    "song_maxent_trans": ("MaxEnt+Trans", _maxent("ilp")),
}

# Lassalle and Denis combine each of three models with each of three ways to learn.
_MODELS = {
    "bestfirst": ("BestFirst", _part("ClassifiedScorer", "architectures", use="feature")),
    "pipe": ("PipeBestFirst", _part("ClassifiedScorer", "architectures", use="pipeline")),
    "joint": ("JointBestFirst", _part("Scorer", "architectures", width=0)),
}
_STRUCTURED = _resolver(learner=_part("StructuredPerceptron", decoder="best_first"))
_CONSTRAINED = _resolver(
    learner=_part("StructuredPerceptron", decoder=_part("EdgeConstrained")),
    decoder=_part("EdgeConstrained"),
    rules="speaker_patterns repeated_proper_noun number_mismatch gender_mismatch animacy_mismatch "
    "nested_mentions".split(),
)
_LEARNING = {
    "local": ("local", _resolver(learner=_part("LocalPerceptron"))),
    "struct": (
        "structured",
        _resolver(learner=_part("StructuredPerceptron", decoder="best_first")),
    ),
    "constr": ("constrained", _CONSTRAINED),
}
_ON_GOLD_MENTIONS = {
    "corpora.train.gold_mentions": True,
    "corpora.dev.gold_mentions": True,
    "training.max_epochs": 30,
}
_LASSALLE_SYSTEMS = {
    f"lassalle_{model}_{learning}": (
        f"{title}, {adjective}",
        _resolver(model=scorer | {"features": _part("LassalleFeatures")})
        | settings
        | _ON_GOLD_MENTIONS,
    )
    for learning, (adjective, settings) in _LEARNING.items()
    for model, (title, scorer) in _MODELS.items()
}

SONG = {name: title for name, (title, _) in _SONG_SYSTEMS.items()}
LASSALLE = {name: title for name, (title, _) in _LASSALLE_SYSTEMS.items()}
TITLES = SONG | LASSALLE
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


def system_config(name: str, overrides: Overrides | None = None) -> Config:
    _, own = (_SONG_SYSTEMS | _LASSALLE_SYSTEMS)[name]
    config = load_config(CONFIGS / "papers.cfg")
    for key, value in (*own.items(), *(overrides or {}).items()):
        set_dot_to_object(config, key, deepcopy(value))
    return config


def main(name: str) -> None:
    print(system_config(chosen_systems(name, TITLES)[0]).to_str(interpolate=False))


if __name__ == "__main__":
    run(main, name="song_joint_bf")
