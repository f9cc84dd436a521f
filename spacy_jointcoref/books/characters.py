"""A book's characters, as rows that are also a valid table of known names."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc

from ..english.rules.known_names import spelling_key
from ..english.words.lists import ALL_TITLES
from ..results.entity import Entity, find_entities

KnownName = Mapping[str, Any]

_FEWEST_MENTIONS = 2
"""Of someone who never speaks. A name that is used once is more often a poet's or a street's."""
_ALIAS_SHARE = 0.8
"""The next run gives every use of an alias to its owner, so it must have nearly all of them."""
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\ufffe\uffff]")


@dataclass(slots=True, eq=False)
class Character:
    name: str
    """No other character has it, as a name or as an alias."""
    aliases: list[str] = field(default_factory=list)
    gender: str = "unknown"
    entities: list[Entity] = field(default_factory=list)
    mentions: list[tuple[int, int]] = field(default_factory=list)
    quotations: int = 0


def find_characters(
    doc: Doc,
    speakers: Mapping[Entity, str],
    known_names: Sequence[KnownName],
    place_of: Callable[[int], str],
) -> list[Character]:
    """The named people, and whoever else speaks, the most mentioned first.

    Args:
        speakers: The name that each goes by as a speaker.
        place_of: Says where an offset is, to tell unnamed speakers apart.
    """
    names = _count_names(doc)
    known = {
        spelling_key(spelling): entry
        for entry in known_names
        for spelling in (entry["name"], *entry.get("aliases", ()))
    }
    people = [
        entity
        for entity in names
        if names[entity] and _is_character(entity, entity in speakers, _entry(names[entity], known))
    ]
    cast = _named_cast({entity: names[entity] for entity in people}, speakers, known)
    cast += _unnamed_cast([e for e in names if e in speakers and not names[e]], place_of)
    for character in cast:
        # The next run would take "neuter" as the user's word that this is a thing.
        genders = [character.gender, *(entity.gender for entity in character.entities)]
        character.gender = next((g for g in genders if g in ("masculine", "feminine")), "unknown")
        spans = (span for entity in character.entities for span in entity.mentions)
        character.mentions = sorted((span.start_char, span.end_char) for span in spans)
    return sorted(cast, key=lambda character: -len(character.mentions))


def _count_names(doc: Doc) -> dict[Entity, Counter[str]]:
    """Every entity in order of first mention, with the uses of each of its proper names."""
    return {
        entity: Counter(filter(_is_name, map(_clean, entity.proper_names)))
        for entity in find_entities(doc, singletons=True)
    }


def _is_name(spelling: str) -> bool:
    """A parse can leave "Mrs." alone, and as a known name it would match every married woman."""
    return spelling != spelling.lower() and spelling.rstrip(".") not in ("Mr", "Mrs", "Ms", "Dr")


def _is_character(entity: Entity, speaks: bool, entry: KnownName | None) -> bool:
    if entry:
        return speaks or entry.get("gender") != "neuter"
    is_person = entity.type == "person" and entity.number != "plural"
    return speaks or (is_person and len(entity.confidences) >= _FEWEST_MENTIONS)


def _entry(names: Counter[str], known: dict[str, KnownName]) -> KnownName | None:
    """The user's row for the name that an entity goes by most."""
    return known.get(spelling_key(names.most_common(1)[0][0]))


def _named_cast(
    names: dict[Entity, Counter[str]], speakers: Mapping[Entity, str], known: dict[str, KnownName]
) -> list[Character]:
    """Entities that go by one name are one character, since a reader could not tell them apart."""
    uses: dict[str, Counter[Entity]] = defaultdict(Counter)
    for entity, spellings in names.items():
        for spelling, count in spellings.items():
            uses[spelling_key(spelling)][entity] += count
    rows: dict[str, Character] = {}
    row_of: dict[Entity, Character] = {}
    for entity in sorted(names, key=lambda entity: -names[entity].total()):
        usual = names[entity].most_common(1)[0][0]
        owner = uses[spelling_key(usual)].most_common(1)[0][0]
        if entry := _entry(names[entity], known):
            row = Character(entry["name"], list(entry.get("aliases", ())))
            row.gender = entry.get("gender", "unknown")
        elif owner in row_of:
            row = row_of[owner]
        else:
            name = _clean(speakers.get(entity, usual))
            key = spelling_key(name)
            is_own = key not in known and key in uses and uses[key].most_common(1)[0][0] == entity
            row = Character(name if is_own else usual)
        row_of[entity] = rows.setdefault(spelling_key(row.name), row)
        row_of[entity].entities.append(entity)

    taken = {*known, *rows}
    for row in rows.values():
        for spelling, _ in sum((names[entity] for entity in row.entities), Counter()).most_common():
            key = spelling_key(spelling)
            share = sum(uses[key][entity] for entity in row.entities) / uses[key].total()
            # A bare "Madame" is whoever was last called so. The marks part the aliases in a cell.
            is_usable = spelling.lower() not in ALL_TITLES and not re.search("[;|,]", spelling)
            if is_usable and key not in taken and share >= _ALIAS_SHARE:
                taken.add(key)
                row.aliases.append(spelling)
    return list(rows.values())


def _unnamed_cast(speakers: list[Entity], place_of: Callable[[int], str]) -> list[Character]:
    """No text has these names, so the next run does not make one person of every "the man"."""
    cast: list[Character] = []
    counts: Counter[str] = Counter()
    for entity in speakers:
        if entity.name == "I":
            name = "the narrator (unnamed"
        elif all(len(span) == 1 and span[0].pos_ == "PRON" for span in entity.mentions):
            continue
        else:
            name = f"{_clean(entity.name)} (unnamed{place_of(entity.mentions[0].start_char)}"
        counts[key := spelling_key(name)] += 1
        name += f", no. {counts[key]})" if counts[key] > 1 else ")"
        cast.append(Character(name, entities=[entity]))
    return cast


def _clean(name: str) -> str:
    """XML cannot hold a control character, and a name must be the same in every file."""
    return " ".join(_CONTROLS.sub(" ", name).split())
