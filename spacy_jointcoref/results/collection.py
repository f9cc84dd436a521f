"""The named entities of many documents, joined across them."""

import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..english.names.across import Bearer, Identity, KnownName, Linking
from ..english.names.keys import key_of, spelling_key
from ..english.words.lists import GENDERS, NEUTER, PRONOUNS, word_set
from ..english.words.personal_names import NAME_PARTICLES
from ..english.words.tables import key_of as checksum
from ..errors import CorefError
from ..files.records import Record
from ..text.clusters import read_info
from .entity import Entity, find_entities

_GENDER_OF = {w: p.gender for p in PRONOUNS if p.family in ("he/she", "it") for w in p.forms}
_OFFICES = word_set(
    "ambassador ceo chair chairman chairwoman coach director executive governor leader manager "
    "mayor minister mp officer pm premier president secretary senator spokesman spokeswoman"
)
"""None of these is a common surname, as "King" and "Judge" are."""
_ARTICLE = re.compile(r"^(?:the|an?|\.) ")
_DESCRIPTION = re.compile(rf"^(?:(?!(?:{'|'.join(NAME_PARTICLES)}) )[a-z'’-]+ )+(?=[A-Z])")
"""As in "the troubled Tarn Bank"."""


class LinkedMention(NamedTuple):
    document: int
    """The place of its Doc among those that were given."""
    start: int
    end: int
    """Both count characters."""
    confidence: float


@dataclass(slots=True)
class LinkedEntity:
    """One person or thing, with its mentions in all the documents."""

    name: str
    type: str
    aliases: list[str]
    mentions: list[LinkedMention] = field(default_factory=list, repr=False)


def link_entities(docs: Iterable[Doc]) -> list[LinkedEntity]:
    """The named entities of resolved Docs, the most mentioned first. No Doc is kept."""
    if isinstance(docs, Doc):
        raise CorefError("link_entities takes many Docs. Pass [doc] or nlp.pipe(texts).")
    mentions: dict[Bearer, list[LinkedMention]] = {}
    known = {}
    for number, doc in enumerate(docs):
        records = named_records(map(entity_record, find_entities(doc, singletons=True)))
        bearers = bearers_of(records, number, checksum(doc.text))
        for bearer, record in zip(bearers, records, strict=True):
            places = ((m["start"], m["end"], m["confidence"]) for m in record["mentions"])
            mentions[bearer] = [LinkedMention(number, *place) for place in places]
        for _, name, kind in read_info(doc).get("known_names", ()):
            known[name] = {"name": name, "type": kind}
    linked = link(list(mentions), known.values())
    for entity, own in linked:
        entity.mentions = sorted(mention for bearer in own for mention in mentions[bearer])
    return [entity for entity, _ in linked]


def entity_record(entity: Entity) -> Record:
    """What `annotate` writes of an entity, which is all that linking reads."""
    return entity.to_dict() | {"is_named": entity.is_named, "gender": entity.gender}


def named_records(records: Iterable[Record]) -> list[Record]:
    """Without times, since one text's "Monday" is not another's."""
    named = (r for r in records if r.get("is_named", _is_capitalised(r["name"])))
    return [r for r in named if r["type"] != "time" and _names(r)]


def bearers_of(records: Iterable[Record], document: int, of_text: int) -> Iterator[Bearer]:
    for own_checksum, record in enumerate(records, of_text):
        pronouns = {_GENDER_OF.get(mention["text"].lower()) for mention in record["mentions"]}
        gender = GENDERS.index(record.get("gender") or "unknown")
        is_person = record["type"] == "person"
        yield Bearer(
            document,
            list(map(sys.intern, _names(record))),
            sys.intern(record["type"]),
            gender % NEUTER,
            (gender % NEUTER if is_person else NEUTER) in pronouns,
            len(record["mentions"]),
            own_checksum,
        )


def link(
    bearers: list[Bearer], known_names: Collection[KnownName]
) -> list[tuple[LinkedEntity, list[Bearer]]]:
    """Each entity, as yet without mentions, and its bearers. The most mentioned come first."""
    taken = Counter(spelling_key(bearer.names[0]) for bearer in bearers)
    listed = {spelling_key(entry["name"]) for entry in known_names}
    single = [b for b in bearers if not _is_list(b, taken) or spelling_key(b.names[0]) in listed]
    identities = Linking(single, known_names).identities
    linked = [(_describe(identity, taken), identity.bearers) for identity in identities]
    key_of.cache_clear()
    linked.sort(key=lambda pair: (pair[0].name, min(b.checksum for b in pair[1])))
    return sorted(linked, key=lambda pair: -sum(b.mentions for b in pair[1]))


def goes_by(entity: LinkedEntity, name: str) -> bool:
    """Whether this is one of its names; or for a person, a part of one or another full form."""
    names = (entity.name, *entity.aliases)
    if any(key_of(own, False).name.words == key_of(name, False).name.words for own in names):
        return True
    sought, keys = key_of(name, True), [key_of(own, True) for own in names]
    is_part = any(key.holds(sought) and {*sought.name.words} <= {*key.name.words} for key in keys)
    # An alias will not do for this, since "I. Lund" fits both Ida and Ivo.
    is_other_form = sought.is_full and keys[0].is_full and keys[0].fits(sought)
    return entity.type in ("person", "unknown") and (is_part or is_other_form)


def _is_list(bearer: Bearer, taken: Counter[str]) -> bool:
    """As "Chile and Peru" is, whose parts are also used apart, and "Trinidad and Tobago" is not."""
    if " and " not in (name := bearer.names[0]):
        return False
    parts = (taken[spelling_key(part)] for part in re.split(",? and (?:the )?|, ", name))
    return bearer.type == "person" or max(parts) > 2 * taken[spelling_key(name)]


def _describe(identity: Identity, taken: Counter[str]) -> LinkedEntity:
    known, is_person = identity.known or {}, identity.keys[0].is_person
    uses = Counter(bearer.names[0] for bearer in identity.bearers)
    strangers = set()
    for name in (name for bearer in identity.bearers for name in bearer.names[1:]):
        key = key_of(name, is_person)
        if any(own.holds(key) for own in identity.keys):
            uses[name] += 1
        # Another entity's name, or a thing's longer name, is here only through a wrong link.
        elif key.is_full and not taken[spelling_key(name)]:
            is_longer = not is_person and set(key.name.words) > set(identity.keys[0].name.words)
            strangers |= set() if is_longer or "'s " in name else {name}

    def rank(name: str) -> Any:
        is_short = not key_of(name, is_person).is_full
        return is_short, name.isupper() or name.islower(), -uses[name], len(name), name.isascii()

    names = sorted(sorted(uses), key=rank)
    listed: Sequence[str] = [known["name"], *known.get("aliases", ())] if known else []
    spellings: dict[str, str] = {}
    for name in (*listed, *names, *sorted(strangers)):
        spellings.setdefault(spelling_key(name), name)
    name, *aliases = spellings.values()
    types = Counter(bearer.type for bearer in identity.bearers)
    usual = max(sorted(types), key=lambda kind: (kind != "unknown", types[kind]))
    kind = known.get("type", "unknown")
    return LinkedEntity(name, usual if kind == "unknown" else kind, aliases)


def _names(record: Record) -> list[str]:
    """Its proper names. An office is none, since it has many holders."""
    names = (record["name"], *filter(_is_capitalised, record["aliases"]))
    own = (name for name in names if record["type"] != "person" or not _is_office(name))
    bare = [_ARTICLE.sub("", name) for name in own if any(map(str.isalnum, name))]
    # "north Wales" is not Wales.
    return bare if record["type"] == "place" else [_DESCRIPTION.sub("", name) for name in bare]


def _is_office(name: str) -> bool:
    """As "the Minister of Trade", "Dutch PM" and "CEO" are."""
    return name.partition(" of ")[0].rpartition(" ")[2].lower() in _OFFICES


def _is_capitalised(name: str) -> bool:
    words = name.removeprefix("the ").split() or [""]
    return not words[0].islower() and words[-1][:1].isupper() and name != "I"
