"""A model's features: which templates it has, and all that gives their weight rows meaning."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Ints
from ...english.mentions.table import Mentions
from . import (
    of_dialogue,  # noqa: F401 (importing declares them)
    of_mentions,  # noqa: F401 (importing declares them)
    of_pairs,  # noqa: F401 (importing declares them)
    of_people,  # noqa: F401 (importing declares them)
    vectors,  # noqa: F401 (importing declares them)
)
from .candidates import Suggester
from .of_entities import Entities
from .registry import WORD, Level, feature_named
from .templates import ALL, Columns, Encoder, Rows, Templates, Vocabulary

GROUPS: dict[str, Level] = {
    "mention": "mention",
    "pair": "pair",
    "conjunction": "pair",
    "entity": "entity",
}
_SIDES = {"j": "antecedent.", "i": "anaphor.", "": ""}
_MOST_PAIRS_HELD = 1 << 16


@dataclass(frozen=True)
class FeatureSet:
    mention: tuple[str, ...] = ()
    """They score a new entity, and the network reads them for both ends of a pair."""
    pair: tuple[str, ...] = ()
    conjunction: tuple[str, ...] = ()
    """Templates of a pair that only the linear score reads."""
    entity: tuple[str, ...] = ()
    """With any of these, the likelier pairs are scored again on clusters, and then regrouped."""
    min_documents: int = 5
    """A value with a word in it gets a weight if training sees it in so many documents."""
    suggester: Mapping[str, Any] | None = None
    """The suggester that these features were designed for, if they need their own."""

    def changed(
        self, mention: Sequence[str], pair: Sequence[str], without: Sequence[str]
    ) -> "FeatureSet":
        """With these templates added, and without those that use the features named."""
        for name in without:
            feature_named(name)
        added = {"mention": mention, "pair": pair}
        groups = {
            group: (
                *(t for t in getattr(self, group) if not set(re.findall(r"\w+", t)) & set(without)),
                *added.get(group, ()),
            )
            for group in GROUPS
        }
        return replace(self, **groups)  # type: ignore[arg-type]


@dataclass
class Graph:
    """A batch's mentions and candidate pairs, with their features."""

    mentions: Mentions
    j: Ints
    i: Ints
    space: "FeatureSpace"
    pair_columns: Columns
    encoders: dict[str, Encoder]

    @cached_property
    def inputs(self) -> dict[str, csr_array]:
        """All the rows of each group."""
        inputs = {group: encode(ALL) for group, encode in self.encoders.items()}
        self.encoders = {}
        return inputs

    def rows(self, group: str, which: Rows) -> csr_array:
        """Some rows of a group. A book's are made on demand, since they would fill the memory."""
        if self.encoders and len(self.j) > _MOST_PAIRS_HELD:
            return self.encoders[group](which)
        return self.inputs[group] if which is ALL else self.inputs[group][which]


class FeatureSpace:
    def __init__(self, features: FeatureSet) -> None:
        self.features = features
        self.vocabulary = Vocabulary()
        self._names: dict[tuple[str, int, str], str] = {}
        self.groups = {
            name: Templates(getattr(features, name), level) for name, level in GROUPS.items()
        }

    def fit(self, batches: Iterable[Mentions], suggest: Suggester) -> None:
        """Chooses the words that get weights."""
        seen = Vocabulary(growing=True)
        counts: dict[str, dict[int, Counter[int]]] = {name: {} for name in GROUPS}
        for mentions in batches:
            columns = Columns(mentions, seen)
            self.groups["mention"].count_keys(columns, mentions.doc, counts["mention"])
            if any(self.groups[name].keys for name in ("pair", "conjunction", "entity")):
                j, i = suggest(mentions)
                pairs = columns.of_pairs(j, i)
                for name in ("pair", "conjunction", "entity"):
                    self.groups[name].count_keys(pairs, mentions.doc[i], counts[name])
        least = self.features.min_documents
        for name, group in self.groups.items():
            for number in group.keys:
                frequent = [k for k, n in counts[name].get(number, {}).items() if n >= least]
                group.keys[number] = np.array(frequent, dtype=np.int64)
        spelled = list(seen.numbers)
        used = {number for group in self.groups.values() for number in group.word_numbers()}
        self.use_words(sorted(spelled[number] for number in used))
        new_numbers = np.array([self.vocabulary.number(word) for word in spelled])
        for group in self.groups.values():
            group.renumber_words(new_numbers)

    def use_words(self, words: Iterable[str]) -> None:
        self.vocabulary = Vocabulary(words)
        self.__dict__.pop("words", None)

    @cached_property
    def words(self) -> list[str]:
        return list(self.vocabulary.numbers)

    def graph(self, mentions: Mentions, j: Ints, i: Ints) -> Graph:
        columns = Columns(mentions, self.vocabulary)
        pairs = columns.of_pairs(j, i)
        encoders = {
            "mention": self.groups["mention"].encoder(columns),
            "pair": self.groups["pair"].encoder(pairs),
            "conjunction": self.groups["conjunction"].encoder(pairs),
        }
        return Graph(mentions, j, i, self, pairs, encoders)

    def entity_inputs(self, graph: Graph, antecedents: Ints, pairs: Ints) -> csr_array:
        j, i = graph.j[pairs], graph.i[pairs]
        columns = graph.pair_columns.of_pairs(j, i, Entities(antecedents, j, i))
        return self.groups["entity"].encoder(columns)(ALL)

    def declared_values(self) -> dict[str, Any]:
        """The names of each feature's values, which must stay as they were in training."""
        atoms = (atom for group in self.groups.values() for atoms in group.atoms for atom in atoms)
        values = {atom.name: atom.feature.values for atom in atoms}
        return {name: list(own) if isinstance(own, tuple) else own for name, own in values.items()}

    def values(self, group: str, row: int) -> list[tuple[str, str, str | None]]:
        """The side, name and value of each feature in a weight row. A flag has no value."""
        described = []
        for atom, code in self.groups[group].codes(row):
            names = self.words if atom.feature.values == WORD else atom.feature.values
            described.append((atom.side, atom.feature.name, None if names is None else names[code]))
        return described

    def name(self, group: str, row: int, side: str = "") -> str:
        """Such as "antecedent.form=name & anaphor.reflexive"."""
        if (group, row, side) not in self._names:
            self._names[group, row, side] = " & ".join(
                _SIDES[own_side or side] + name + ("" if value is None else f"={value}")
                for own_side, name, value in self.values(group, row)
            )
        return self._names[group, row, side]
