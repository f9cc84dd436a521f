"""Features by name. Training, inference and explanations all use these declarations."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal, TypeVar

from ...arrays import Ints
from ...errors import CorefError

Level = Literal["mention", "pair", "entity"]
Function = TypeVar("Function", bound=Callable[..., Any])

Says = str | Mapping[str, str]
"""For the page: a sentence, or one for each value with "*" for the rest. In it, "It" is the
candidate, and {} stands for the value."""

_PACKAGE = "spacy_jointcoref."
WORD = "word"
"""As `values`: the function returns word numbers, and training picks the frequent words."""


@dataclass(frozen=True)
class Feature:
    name: str
    level: Level
    compute: Callable[..., Ints]
    values: tuple[str, ...] | Literal["word"] | None
    """The name of each code; or None for a flag, which counts only where it is true."""
    is_built_in: bool
    says: Says = ""

    def in_words(self, value: str | None) -> str:
        says = self.says
        sentence = says if isinstance(says, str) else says.get(value or "", says.get("*", ""))
        return sentence.replace("{}", value or "")


FEATURES: dict[str, Feature] = {}


def feature_named(name: str) -> Feature:
    """The papers' features are declared only once one is asked for."""
    if name not in FEATURES:
        import_module(f"{_PACKAGE}papers.features")
    if name not in FEATURES:
        raise CorefError(
            f"There is no feature named {name!r}. Register it with "
            "@spacy_jointcoref.mention_feature or @spacy_jointcoref.pair_feature, and load its "
            "file first (with --code on the command line)."
        )
    return FEATURES[name]


def _declarer(
    level: Level, values: Sequence[str] | None, name: str | None, says: Says
) -> Callable[[Function], Function]:
    def declare(compute: Function) -> Function:
        key = name or compute.__name__
        known, is_built_in = FEATURES.get(key), compute.__module__.startswith(_PACKAGE)
        # A user's file may be imported twice, but a built-in feature must keep its meaning.
        if known and (known.is_built_in or is_built_in):
            raise CorefError(f"The feature name {key!r} is built in. Give your feature another.")
        names = WORD if values == WORD else None if values is None else tuple(values)
        FEATURES[key] = Feature(key, level, compute, names, is_built_in, says)  # type: ignore[arg-type]
        return compute

    return declare


def mention_feature(
    values: Sequence[str] | None = None, *, name: str | None = None, says: Says = ""
) -> Callable[[Function], Function]:
    """Declares `function(mentions)`, which gives each mention an index into `values`, or a bool."""
    return _declarer("mention", values, name, says)


def pair_feature(
    values: Sequence[str] | None = None, *, name: str | None = None, says: Says = ""
) -> Callable[[Function], Function]:
    """Declares `function(mentions, j, i)`, over arrays of antecedents `j` and anaphors `i`."""
    return _declarer("pair", values, name, says)


def entity_feature(
    values: Sequence[str] | None = None, *, says: Says = ""
) -> Callable[[Function], Function]:
    """Declares `function(mentions, entities)`, over the pairs of an `Entities` view."""
    return _declarer("entity", values, None, says)


def ranges(edges: tuple[int, ...]) -> tuple[str, ...]:
    """The names of the codes that `arrays.bucket` gives."""
    bounded = zip((0, *edges), edges, strict=False)
    names = [str(low) if high == low + 1 else f"{low}-{high - 1}" for low, high in bounded]
    return (*names, f"{edges[-1]}+")
