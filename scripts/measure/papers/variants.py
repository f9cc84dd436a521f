"""Runs systems with one setting changed, to show what the papers' claims depend on."""

from ...command import run
from .corpora import read_corpus
from .reproduce import Variant, reproduce
from .systems import LASSALLE, RESOLVER, TITLES, chosen_systems

_RELAXED = {"@misc": "spacy_jointcoref.Ilp.v1", "relax": True}
_SECONDS = 0.05
SLOW_SYSTEM = "song_joint_trans"
ROUNDED_LP = Variant(
    "rounded-lp",
    f"{TITLES[SLOW_SYSTEM]} trains and decodes with the rounded LP here, and in training a solve "
    f"stops after {_SECONDS} s.",
    {
        f"{RESOLVER}.learner.decoder": _RELAXED | {"time_limit": _SECONDS},
        f"{RESOLVER}.decoder": _RELAXED,
    },
)
VARIANTS = (
    (ROUNDED_LP, (SLOW_SYSTEM,)),
    (
        Variant("even-threshold", "Links above 0.5.", {f"{RESOLVER}.learner.threshold": 0.5}),
        ("song_maxent_bf", "song_maxent_trans"),
    ),
    (
        Variant(
            "every-antecedent",
            "Trained on every antecedent in the window, not only the closest.",
            {f"{RESOLVER}.learner.every_antecedent": True},
        ),
        ("song_local", "song_local_bf", "song_local_trans"),
    ),
    (
        Variant("more-passes", "Trained for 100 passes.", {"training.max_epochs": 100}),
        ("song_local", "song_local_bf", "song_joint_bf"),
    ),
    (
        Variant(
            "pronoun-antecedents",
            "A pronoun may be a pronoun's antecedent.",
            {f"{RESOLVER}.model.features.pronoun_antecedents": True},
        ),
        tuple(LASSALLE),
    ),
)


def main(data: str, base: str, systems: str, train: str, dev: str, test: str) -> None:
    wanted = chosen_systems(systems, TITLES)
    corpus = read_corpus(data, base, {"train": train, "dev": dev, "test": test}, ("train", "dev"))
    for variant, varied in VARIANTS:
        if names := [name for name in wanted if name in varied]:
            reproduce(names, corpus, variant)


if __name__ == "__main__":
    run(main, data="", base="en_core_web_sm", systems="", train="", dev="", test="")
