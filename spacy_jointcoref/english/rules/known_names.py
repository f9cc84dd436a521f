"""The user's table of names, with their aliases, gender and number."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Ints, gather, range_holding
from ...decoders.problem import Constraints
from ...errors import ConstraintError, CorefError
from ...text.tokens import Tokens
from ..mentions.agreement import Stated
from ..mentions.columns import MentionColumns
from ..mentions.kinds import TYPES
from ..mentions.phrases import ENTITY_SPAN
from ..names.keys import spelling_key
from ..words import lists as words
from ..words.labels import NAME_TAGS, TAG
from .registry import chain

_FIELDS = ("name", "aliases", "gender", "number", "type")


@dataclass(frozen=True, kw_only=True)
class KnownEntities(Constraints):
    """Its one agreement row has each mention's entity, by which the two lists are indexed."""

    names: Sequence[str]
    types: Sequence[str]


class KnownNames:
    """Entities are numbered from 1, in the order of the table."""

    def __init__(self, entries: Sequence[Mapping[str, Any]]) -> None:
        self.names: list[str] = [""]
        genders, numbers, types = [0], [0], [0]
        self._entities: dict[str, tuple[int, bool]] = {}
        for entity, entry in enumerate(entries, 1):
            spellings = _spellings(entry)
            self.names.append(spellings[0])
            genders.append(_code(entry, "gender", words.GENDERS))
            numbers.append(_code(entry, "number", words.NUMBERS))
            types.append(_code(entry, "type", TYPES))
            for spelling in spellings:
                self._add(spelling, entity)
        self._genders, self._numbers = np.array(genders), np.array(numbers)
        self._types = np.array(types)
        self._type_names = [TYPES[code] for code in types]
        self._prefixes = {key[:n] for key in self._entities for n in range(1, len(key) + 1)}

    def __bool__(self) -> bool:
        return bool(self._entities)

    def _add(self, spelling: str, entity: int) -> None:
        key = spelling_key(spelling)
        is_one_capitalised_word = spelling[0].isupper() and len(spelling.split()) == 1
        other, _ = self._entities.setdefault(key, (entity, is_one_capitalised_word))
        if other != entity:
            raise ConstraintError(
                f"In known_names, {spelling!r} names both {self.names[other]!r} and "
                f"{self.names[entity]!r}. Keep it for one of them, or remove it from both."
            )

    def match(self, tokens: Tokens) -> tuple[Ints, Ints, Ints]:
        """The start row, end row and entity of each longest match that is a whole name."""
        text, block = tokens.words, tokens.block.tolist()
        proper = TAG.among(tokens.tag, NAME_TAGS)
        # The tagger's word stands for a capital only where nobody typed any.
        capitals = np.bincount(
            tokens.block, tokens.capitalised & ~tokens.among(tokens.word, ("i",))
        )
        proper &= tokens.capitalised | (capitals == 0)[tokens.block]
        matches, free = [], 0
        for start in np.flatnonzero(
            tokens.among(tokens.word, self._prefixes) & ~tokens.opaque
        ).tolist():
            key, end, longest = "", start, None
            while start >= free and end < len(text) and block[end] == block[start]:
                key, end = key + text[end], end + 1
                if key not in self._prefixes:
                    break
                if key in self._entities:
                    entity, needs_capital = self._entities[key]
                    # "Will" is not "will", nor the "Will" of "Will you come?"
                    verb = TAG.among(tokens.tag[start], "MD")
                    if (
                        not needs_capital
                        or proper[start]
                        or (tokens.capitalised[start] and not verb)
                    ):
                        longest = (start, end, entity)
            if longest:
                matches.append(longest)
                free = longest[1]
        return self._whole_names(tokens, *np.array(matches, dtype=np.int64).reshape(-1, 3).T)

    def _whole_names(
        self, tokens: Tokens, start: Ints, end: Ints, entity: Ints
    ) -> tuple[Ints, Ints, Ints]:
        """The alias "Novak" is not "Peter Novak", "Novak Street", or "Mr Novak" for a woman."""
        name_word = TAG.among(tokens.tag, NAME_TAGS) & ~tokens.among(tokens.word, words.TITLES)
        name_word &= (tokens.ent_type != 0) & ~tokens.ent_begins
        continued = tokens.beside(name_word, end - 1, 1) != 0
        before = tokens.beside(tokens.word, start, -1)
        continues = name_word[start] & ~tokens.among(before, words.TITLES | words.NAME_FILLERS)
        gender = self._genders[entity]
        other_title = (gender == words.FEMININE) & tokens.among(before, words.MASCULINE_TITLES)
        other_title |= (gender == words.MASCULINE) & tokens.among(before, words.FEMININE_TITLES)
        whole = ~(continued | continues | other_title)
        return start[whole], end[whole], entity[whole]

    def identify(self, mentions: MentionColumns, matches: tuple[Ints, Ints, Ints]) -> Ints:
        """Each mention's known entity, or 0."""
        start, end, entity = matches
        match = range_holding(len(mentions.tokens), start, end)[mentions.head]
        covers = (mentions.start <= gather(start, match)) & (mentions.end >= gather(end, match))
        is_whole = mentions.end == gather(end, match)
        fitting = np.flatnonzero((match >= 0) & covers & (~mentions.coordinated | is_whole))
        # Of several mentions around one match, the noun phrase stands for it.
        fitting = fitting[
            np.argsort(mentions.phrases.source[fitting] == ENTITY_SPAN, kind="stable")
        ]
        chosen = fitting[np.unique(match[fitting], return_index=True)[1]]
        known = np.zeros(len(mentions), dtype=np.int64)
        known[chosen] = entity[match[chosen]]
        return known

    def constraints(self, mentions: MentionColumns, known: Ints) -> KnownEntities:
        links = chain(mentions.in_doc(known))
        return KnownEntities(
            must_links=links, agreement=(known,), names=self.names, types=self._type_names
        )

    def stated(self, known: Ints) -> Stated:
        return Stated(self._genders[known], self._numbers[known], self._types[known])


def _spellings(entry: Mapping[str, Any]) -> list[str]:
    example = '{"name": "Elizabeth Bennet", "aliases": ["Lizzy"], "gender": "feminine"}'
    if isinstance(entry, Mapping) and set(entry) <= set(_FIELDS):
        aliases = entry.get("aliases") or []
        spellings = [entry.get("name"), *aliases] if isinstance(aliases, list | tuple) else [None]
        if all(isinstance(spelling, str) and spelling.strip() for spelling in spellings):
            return [str(spelling).strip() for spelling in spellings]
    raise CorefError(
        f"{entry!r} is not an entry of known_names. Give a name, and optionally a list of "
        f"aliases, a gender, a number and a type, as in {example}."
    )


def _code(entry: Mapping[str, Any], field: str, values: tuple[str, ...]) -> int:
    value = entry.get(field) or "unknown"
    if value not in values:
        raise CorefError(
            f"In known_names, the {field} of {entry['name']!r} is {value!r}. "
            f"Use one of {', '.join(values)}."
        )
    return values.index(value)
