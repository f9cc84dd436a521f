"""Decides which named entities of many documents are one: full names first, then the short forms.

All the bearers of a name are placed in one step, and no tie is ever broken, so the order of the
documents changes nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from scipy.cluster.hierarchy import DisjointSet

from ..words.lists import FEMININE, MASCULINE, genders_clash
from ..words.personal_names import titles_clash
from .keys import Key, key_of, spelling_key

KnownName = Mapping[str, Any]

_MOST_CLUES = 30
"""So many of a document's names, the most mentioned, say whom it is about."""
_MOST_OWNERS = 12
"""A clue that goes with more of a name's possible owners tells nothing."""
_TELLING = 0.5
_SHARE = 0.4
_MARGIN = 2
_ROUNDS = 3
"""Each round learns clues from the documents that the one before has placed."""
_TOGETHER = 0.5
"""Two names that stand apart in a larger share of their documents are two people."""
_OUTVOTED = 3


@dataclass(eq=False, slots=True)
class Bearer:
    """A named entity of one document."""

    document: int
    names: list[str]
    """Its name, and then its other proper names."""
    type: str
    gender: int
    is_sure: bool
    """Whether a pronoun bears out that it is a person, or that it is none."""
    mentions: int
    checksum: int
    """Of its document's content, so that even namesakes can be put in a fixed order."""


@dataclass(eq=False, slots=True)
class Identity:
    """The bearers that are one person or thing."""

    known: KnownName | None = None
    keys: list[Key] = field(default_factory=list)
    bearers: list[Bearer] = field(default_factory=list)


class Linking:
    def __init__(self, bearers: list[Bearer], known_names: Iterable[KnownName]) -> None:
        self.identities: list[Identity] = []
        self._filed: defaultdict[tuple[str, ...], list[Identity]] = defaultdict(list)
        listed: dict[str, Identity] = {}
        for entry in known_names:
            spellings = map(spelling_key, (entry["name"], *entry.get("aliases", ())))
            listed |= dict.fromkeys(spellings, identity := Identity(entry))
            is_person = entry.get("type", "unknown") in ("person", "unknown")
            self._add(key_of(entry["name"], is_person), [], identity)
        forms: defaultdict[tuple[Key, Identity | None], list[Bearer]] = defaultdict(list)
        clues: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for bearer, key in zip(bearers, _keys(bearers), strict=True):
            entries = (listed.get(spelling_key(name)) for name in bearer.names if listed)
            forms[key, next(filter(None, entries), None)].append(bearer)
            for clue in key.clues():
                clues[bearer.document][clue] -= bearer.mentions
        self._clues = {
            document: sorted(sorted(own), key=own.__getitem__)[:_MOST_CLUES]
            for document in list(clues)
            for own in [clues.pop(document)]
        }
        self._spread = Counter(clue for own in self._clues.values() for clue in own)
        # Given names come first, as their uses show whom a titled surname cannot mean.
        given = {("", key.name.words[:1]) for key, _ in forms if key.is_person and key.is_full}
        turns = {key: (not key.is_full, key.name[:2] not in given, key.turn()) for key, _ in forms}
        for key, known in sorted(forms, key=lambda form: (not form[1], turns[form[0]])):
            if known:
                self._add(key, forms[key, known], known)
            else:
                self._place(key, forms[key, None])

    def _add(self, key: Key, bearers: list[Bearer], identity: Identity) -> None:
        if bearers and not identity.bearers:
            self.identities.append(identity)
        if key not in identity.keys:
            for form in key.short_forms().difference(*map(Key.short_forms, identity.keys)):
                self._filed[form].append(identity)
            identity.keys.append(key)
        identity.bearers += bearers

    def _place(self, key: Key, bearers: list[Bearer]) -> None:
        near = {owner for form in key.look_ups() for owner in self._filed.get(form, ())}
        documents, gender = _documents(bearers), key.name.title_gender or _gender(bearers)
        owners = [owner for owner in near if _may_own(owner, key, documents, gender)]
        is_person = any(bearer.type == "person" for bearer in bearers)
        plain = [owner for owner in owners if _needs_no_clue(owner, key, is_person)]
        # A given name is a rival to a surname, but mere initials are none to a name that is used.
        if not key.is_person:
            owners = plain or [owner for owner in owners if _may_shorten(owner, key, bearers)]
        if not owners or (plain and len(owners) == 1):
            self._add(key, bearers, owners[0] if owners else Identity())
            return
        weights = self._weigh(documents.union(*(_documents(o.bearers) for o in owners)), key)
        for _ in range(_ROUNDS):
            shares = self._share_out(bearers, owners, plain, weights)
            bearers = shares.pop(None, [])
            if len(shares) == 1 and not key.is_person:
                # A collection seldom has two uses for one acronym.
                next(iter(shares.values())).extend(bearers)
                bearers = []
            for owner, share in shares.items():
                self._add(key, share, owner)  # type: ignore[arg-type]
            if not (shares and bearers):
                break
        is_ambiguous = key.is_person and len(owners) > 1 and not key.is_full
        for group in self._by_clues(bearers, weights) if is_ambiguous else filter(None, [bearers]):
            self._add(key, group, Identity())

    def _weigh(self, documents: set[int], key: Key) -> dict[str, float]:
        """For each other name that recurs, the share of its further documents among these."""
        counts = Counter(clue for document in documents for clue in self._clues[document])
        recurring = {clue for clue in counts if self._spread[clue] > 1} - key.clues()
        return {clue: (counts[clue] - 1) / (self._spread[clue] - 1) for clue in recurring}

    def _share_out(
        self,
        bearers: list[Bearer],
        owners: list[Identity],
        plain: list[Identity],
        weights: dict[str, float],
    ) -> dict[Identity | None, list[Bearer]]:
        """Each bearer goes to the owner who keeps the company that it keeps, or else to None."""
        met: defaultdict[str, Counter[Identity]] = defaultdict(Counter)
        by_gender: defaultdict[int, set[Identity]] = defaultdict(set)
        for owner in owners:
            for document in _documents(owner.bearers):
                for clue in weights.keys() & self._clues[document]:
                    met[clue][owner] += 1
            own = _gender(owner.bearers)
            for gender in {0, own} if own else (0, MASCULINE, FEMININE):
                by_gender[gender].add(owner)
        shares: defaultdict[Identity | None, list[Bearer]] = defaultdict(list)
        for bearer in bearers:
            fitting = by_gender[bearer.gender * bearer.is_sure]
            clues = [clue for clue in self._clues[bearer.document] if clue in weights]
            scores: defaultdict[Identity, float] = defaultdict(float)
            for clue in (clue for clue in clues if len(met[clue]) <= _MOST_OWNERS):
                for owner in met[clue].keys() & fitting:
                    scores[owner] += weights[clue] * met[clue][owner] / met[clue].total()
            *_, second, first = 0, 0, *sorted(scores.values())
            least = max(_TELLING, _SHARE * sum(map(weights.__getitem__, clues)), _MARGIN * second)
            if len(fitting) == 1 and (not clues or fitting.issubset(plain)):
                shares[next(iter(fitting))].append(bearer)
            else:
                best = max(scores, key=scores.__getitem__) if first >= least else None
                shares[best].append(bearer)
        return shares

    def _by_clues(self, bearers: list[Bearer], weights: dict[str, float]) -> list[list[Bearer]]:
        groups: Any = DisjointSet(bearers)
        first: dict[object, Bearer] = {}
        for bearer in bearers:
            telling = (c for c in self._clues[bearer.document] if weights.get(c, 0) >= _TELLING)
            for clue in (bearer.document, *telling):
                groups.merge(first.setdefault(clue, bearer), bearer)
        return list(map(list, groups.subsets()))


def _keys(bearers: list[Bearer]) -> Iterable[Key]:
    """Each one's fullest name. Where its text leaves it open, the others say if it is a person."""
    spellings = [key_of(bearer.names[0], False).name.words for bearer in bearers]
    spelled = list(zip(bearers, spellings, strict=True))
    votes = Counter((words, b.type == "person") for b, words in spelled if b.type != "unknown")
    for bearer, words in spelled:
        is_person = bearer.type == "person"
        is_outvoted = votes[words, not is_person] >= _OUTVOTED * votes[words, is_person]
        if bearer.type == "unknown" or (is_outvoted and not bearer.is_sure):
            is_person = votes[words, True] >= votes[words, False]
        own = [key_of(name, is_person) for name in bearer.names]
        yield min((key for key in own if key.holds(own[0])), key=Key.turn)


def _may_own(owner: Identity, key: Key, documents: set[int], gender: int) -> bool:
    title, words, _ = key.name
    if not key.is_person:
        same = [other for other in owner.keys if other.name.words == words]
        return all(o.holds(key) for o in same) and any(o.holds(key) for o in owner.keys)
    full = [other for other in owner.keys if other.is_full] or owner.keys
    titles = {other.name.title for other in owner.keys}
    if not (all if key.is_full else any)(map(key.fits, full)):
        return False
    if not key.is_full and any(titles_clash(title, other) for other in titles):
        return False
    if not title and (not key.is_full or any(other.name[:2] == ("", words) for other in full)):
        return True
    own = _documents(owner.bearers)
    joined = sum(any(key_of(name, True) == key for name in b.names) for b in owner.bearers)
    is_apart = len(own & documents) - 2 * joined > _TOGETHER * min(len(own), len(documents))
    is_usual = (title and title in titles) or words == full[0].name.words
    return not genders_clash(gender, _gender(owner.bearers)) and (is_usual or not is_apart)


def _may_shorten(owner: Identity, key: Key, bearers: list[Bearer]) -> bool:
    """Whether a thing of the owner's type is called by its first words, or by capital initials."""
    is_beginning = key.name.words[0] == owner.keys[0].name.words[0]
    types = {bearer.type for bearer in bearers if is_beginning or bearer.names[0].isupper()}
    return any(bearer.type in types or "unknown" in types for bearer in owner.bearers)


def _needs_no_clue(owner: Identity, key: Key, is_person: bool) -> bool:
    """A given name, a nickname and an acronym do, since very many others go by them."""
    words = key.name.words
    if not key.is_person:
        names = {name for bearer in owner.bearers for name in bearer.names}
        return any(key_of(name, False).name.words == words for name in names)
    if key.is_full:
        return any(other.name.words[0] == words[0] for other in owner.keys)
    return is_person and owner.keys[0].name.words[-1] == words[0]


def _documents(bearers: list[Bearer]) -> set[int]:
    return {bearer.document for bearer in bearers}


def _gender(bearers: list[Bearer]) -> int:
    he, she = (sum(b.gender == gender for b in bearers) for gender in (MASCULINE, FEMININE))
    return MASCULINE if he > 2 * she else FEMININE if she > 2 * he else 0
