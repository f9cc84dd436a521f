"""A recipe names the parts of a model. It is saved with the weights, and loading builds it."""

import inspect
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from spacy.util import registry

from ..errors import ModelError
from .features.space import GROUPS, FeatureSet

PartSetting = str | Mapping[str, Any]
"""The name of a function in `spacy.registry.misc`, or a dict of that "name" and its options."""


@dataclass(frozen=True)
class Part:
    name: str
    options: dict[str, Any]
    """Every option, so that a later change of a default cannot change a saved model."""

    @classmethod
    def of(cls, setting: PartSetting) -> "Part":
        options = dict(setting) if isinstance(setting, Mapping) else {"name": setting}
        name: Any = options.pop("name", None)
        try:
            arguments = inspect.signature(_maker(name)).bind(**options)
            arguments.apply_defaults()
            return cls(name, json.loads(json.dumps(arguments.arguments)))
        except TypeError as error:
            raise ModelError(
                f"The part {name!r} cannot take the options {options} ({error}). Give the options "
                "of its function, as numbers, strings, lists or dicts."
            ) from None

    @property
    def setting(self) -> dict[str, Any]:
        return {"name": self.name, **self.options}

    def build(self) -> Any:
        return _maker(self.name)(**self.options)


@dataclass(frozen=True)
class Recipe:
    finder: Part
    suggesters: tuple[Part, ...]
    features: FeatureSet
    scorers: tuple[Part, ...]
    """In the order in which they add their terms."""

    @classmethod
    def of(
        cls,
        finder: PartSetting,
        suggesters: Sequence[PartSetting],
        features: FeatureSet,
        scorers: Sequence[PartSetting],
    ) -> "Recipe":
        parts = tuple(map(Part.of, suggesters)), tuple(map(Part.of, scorers))
        if not all(own and len({part.name for part in own}) == len(own) for own in parts):
            raise ModelError(
                "A recipe needs a suggester and a scorer, and may list none twice. Correct its "
                "`suggesters` and `scorers`."
            )
        templates: dict[str, Any] = {group: tuple(getattr(features, group)) for group in GROUPS}
        plain = FeatureSet(**templates, min_documents=features.min_documents)
        return cls(Part.of(finder), parts[0], plain, parts[1])

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Recipe":
        features = FeatureSet(**data["features"])
        return cls.of(data["finder"], data["suggesters"], features, data["scorers"])

    def to_dict(self) -> dict[str, Any]:
        return {
            "finder": self.finder.setting,
            "suggesters": [part.setting for part in self.suggesters],
            "features": asdict(self.features),
            "scorers": [part.setting for part in self.scorers],
        }


def _maker(name: Any) -> Any:
    if not (isinstance(name, str) and registry.has("misc", name)):
        raise ModelError(
            f"There is no part named {name!r}. Register it with @spacy.registry.misc and load its "
            "file first (with --code on the command line). If it is one of spacy_jointcoref's, "
            "upgrade spacy-jointcoref."
        )
    return registry.get("misc", name)
