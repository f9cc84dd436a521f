"""A book's characters, as rows that are also a valid table of known names."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc

from ..english.names.keys import spelling_key
from ..english.words.lists import ALL_TITLES
from ..english.words.personal_names import NAME_PARTICLES
from ..english.words.speech_words import ANYONE_NOUNS, EXCLAMATIONS, FORMS_OF_ADDRESS
from ..results.entity import Entity, find_entities

_FEWEST_MENTIONS = 2
"""Of someone who never speaks. A name that is used once is more often a poet's or a street's."""
_LONGEST_ABSENCE = 40_000
"""In characters, which is about two chapters."""
_MANY_USES = 50
_OWNERS_SHARE = 0.8
"""A known name takes every use of a spelling, so its owner must have nearly all of them."""


@dataclass(slots=True, eq=False)
class Character:
    name: str
    """No other character has it, as a name or as an alias."""
    aliases: list[str] = field(default_factory=list)
    gender: str = "unknown"
    entities: list[Entity] = field(default_factory=list)
    mentions: list[tuple[int, int]] = field(default_factory=list)
    quotations: int = 0
    columns: Mapping[str, Any] = field(default_factory=dict)
    """The user's own cells in this character's row."""


def find_characters(
    doc: Doc,
    speakers: Mapping[Entity, str],
    known: Container[str],
    place_of: Callable[[int], str],
) -> list[Character]:
    """The named people, and whoever else speaks.

    Args:
        speakers: The name that each goes by as a speaker.
        known: The keys of names that count as characters whatever they name.
        place_of: Says where an offset is, to tell unnamed speakers apart.
    """
    people: dict[Entity, Counter[str]] = {}
    unnamed: dict[str, Character] = {}
    latest: dict[str, Character] = {}
    for entity in find_entities(doc, singletons=True):
        is_person = entity.type == "person" and entity.number != "plural"
        names = Counter(filter(_is_name, map(_clean, entity.proper_names)))
        is_person &= not all(map(_names_nobody, names))
        is_wanted = entity in speakers or (names and spelling_key(entity.name) in known)
        if names and (is_wanted or (is_person and len(entity.confidences) >= _FEWEST_MENTIONS)):
            people[entity] = names
        elif is_wanted and (label := _label(entity, speakers[entity], place_of)):
            words = spelling_key(speakers[entity])
            row = latest.get(words)
            if not (row and _is_same_role(row.entities[-1], entity, speakers[entity])):
                row = unnamed.setdefault(spelling_key(label), Character(label))
            row.entities.append(entity)
            latest[words] = row
    cast = [*_named_cast(people, speakers), *unnamed.values()]
    for character in cast:
        # The next run would take "neuter" as the user's word that this is a thing.
        genders = (entity.gender for entity in character.entities)
        character.gender = next((g for g in genders if g in ("masculine", "feminine")), "unknown")
    return cast


def _is_name(spelling: str) -> bool:
    """A parse can leave "Mrs." alone, and as a known name it would match every married woman."""
    is_title = spelling.rstrip(".") in ("Mr", "Mrs", "Ms", "Dr")
    return spelling != spelling.lower() and not is_title and spelling != "I."


def _names_nobody(spelling: str) -> bool:
    """A bare "Aunt" or "Sir" is someone else each time, and "Lord God" is an oath."""
    words = set(spelling.lower().split())
    return words <= FORMS_OF_ADDRESS | EXCLAMATIONS or "god" in words


def _is_same_role(earlier: Entity, later: Entity, name: str) -> bool:
    """The resolver follows "the landlord" only to the chapter's end. "The man" may be anyone."""
    gap = later.mentions[0].start_char - earlier.mentions[-1].end_char
    genders = {earlier.gender, later.gender}
    is_role = name.startswith("the ") and name.split()[-1] not in ANYONE_NOUNS
    return is_role and gap < _LONGEST_ABSENCE and not genders >= {"masculine", "feminine"}


def _named_cast(
    names: dict[Entity, Counter[str]], speakers: Mapping[Entity, str]
) -> list[Character]:
    """An entity with no name of its own joins the one that has most uses of its usual name."""
    uses: dict[str, Counter[Entity]] = defaultdict(Counter)
    for entity, spellings in names.items():
        for spelling, count in spellings.items():
            uses[spelling_key(spelling)][entity] += count

    def owns(entities: list[Entity], spelling: str) -> bool:
        users = uses[spelling_key(spelling)]
        return sum(users[entity] for entity in entities) >= _OWNERS_SHARE * users.total()

    rows: dict[str, Character] = {}
    row_of: dict[Entity, Character] = {}
    for entity in sorted(names, key=lambda entity: -names[entity].total()):
        ranked = [spelling for spelling, _ in names[entity].most_common()]
        usual = _clean(speakers.get(entity, entity.name))
        own = [name for name in (usual, *ranked) if _is_name(name) and owns([entity], name)]
        owner = entity if own else uses[spelling_key(ranked[0])].most_common(1)[0][0]
        row = row_of.get(owner) or Character((own or ranked)[0])
        row_of[entity] = rows.setdefault(spelling_key(row.name), row)
        row_of[entity].entities.append(entity)

    taken = set(rows)
    for row in rows.values():
        spellings = sum((names[entity] for entity in row.entities), Counter())
        words = Counter(word for name in spellings.elements() for word in name.split())
        for spelling, _ in spellings.most_common():
            is_free = spelling_key(spelling) not in taken and owns(row.entities, spelling)
            if is_free and _is_alias(spelling, words):
                taken.add(spelling_key(spelling))
                row.aliases.append(spelling)
    return list(rows.values())


def _is_alias(spelling: str, uses: Counter[str]) -> bool:
    """Not so a bare "Madame", "the angry Colonel", or a stranger's name that strayed in once."""
    words = spelling.removeprefix("the ").split()
    is_described = any(word.islower() and word not in NAME_PARTICLES for word in words)
    counts = {uses[word] for word in words if word.lower() not in ALL_TITLES}
    is_stray = counts == {1} and uses.total() > _MANY_USES
    # These marks part the aliases in a cell.
    is_usable = spelling.lower() not in ALL_TITLES and not re.search("[;|,]", spelling)
    return is_usable and not is_described and not is_stray


def _label(speaker: Entity, name: str, place_of: Callable[[int], str]) -> str | None:
    """No text has these names, so the next run does not make one person of every "the man"."""
    if name == "I":
        return "the narrator (unnamed)"
    is_pronoun = all(len(span) == 1 and span[0].pos_ == "PRON" for span in speaker.mentions)
    if is_pronoun or name.lower() in ("the other", "the former", "the latter", "sir", "madam"):
        return None
    words = re.sub("[;|]", ",", _clean(name))
    return f"{words} (unnamed{place_of(speaker.mentions[0].start_char)})"


def _clean(name: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in name).split())
