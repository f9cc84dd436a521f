"""Decides which personal names are one person's: full names first, then the short forms."""

import math
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby

from ..words.lists import FEMININE, HONORIFICS, MASCULINE, STRICT_TITLES, genders_clash
from ..words.personal_names import (
    BEFORE_GIVEN_NAME,
    MARRIED_TITLES,
    UNMARRIED_TITLES,
    PersonalName,
    formal_names,
    may_be_one_person,
    titles_clash,
)
from .forms import HABITUAL, Form, femininity
from .uses import Use

_TOGETHER = 0.05
"""Two names that share more of their sentences and exchanges than this are two people."""
_MEETING = 0.015
"""The same for their clauses and exchanges."""
_ANSWERED = 0.15
"""Whoever bears a name answers at least this share of the calls."""
_SELDOM = 0.05
"""How likely a "Miss Lee" is to be plain "Lee"."""
_OFTEN = 8
_NEAR = 200
"""Tokens."""
_MOST_OWNERS = 30
_FIRMS = ("co", "company", "corp", "corporation", "group", "inc", "ltd", "plc")


@dataclass(eq=False)
class Person:
    forms: list[Form] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    gender: int = 0

    def add(self, form: Form, uses: list[Use]) -> None:
        self.forms.append(form)
        self.uses = sorted(self.uses + uses)
        self.gender = form.name.title_gender or self.gender or form.gender

    def take_in(self, other: "Person") -> None:
        by_sureness = sorted((self, other), key=lambda one: not one.is_gender_sure)
        self.gender = by_sureness[0].gender or by_sureness[1].gender
        self.forms += other.forms
        self.uses = sorted(self.uses + other.uses)
        other.forms, other.uses = [], []

    @property
    def titles(self) -> set[str]:
        return {form.name.title for form in self.forms} - {""}

    @property
    def speaks_in(self) -> set[int]:
        return {use.paragraph for use in self.uses if use.speaks}

    @property
    def full_names(self) -> list[PersonalName]:
        return [form.name for form in self.forms if len(form.name.words) > 1]

    @property
    def is_gender_sure(self) -> bool:
        by_title = any(form.name.title_gender for form in self.forms)
        by_pronouns = femininity(self.uses) * (1 if self.gender == FEMININE else -1)
        return by_title or (self.gender != 0 and by_pronouns >= max(5, 0.05 * len(self.uses)))


class Grouping:
    """The people of one Doc."""

    def __init__(self, forms: list[Form]) -> None:
        self.people: list[Person] = []
        self._by_given_name: defaultdict[str, list[Person]] = defaultdict(list)
        self._by_surname: defaultdict[str, list[Person]] = defaultdict(list)
        self._by_title: defaultdict[str, list[Person]] = defaultdict(list)

        full = [form for form in forms if len(form.name.words) > 1]
        self._firm_names = {form.name.words[0] for form in full if form.name.words[-1] in _FIRMS}
        for form in sorted(full, key=lambda form: (not form.is_person, -len(form.name.words))):
            self._place_full_name(form)
        for form in sorted((f for f in forms if len(f.name.words) == 1), key=self._turn_of):
            self._place_short_name(form)
        for form in forms:
            if not form.name.words:
                self._place_title(form)
        self._join_nicknames()

    def _turn_of(self, form: Form) -> int:
        """Given names come first, as their uses show whom a titled surname cannot mean."""
        title, (word,), _ = form.name
        if not title:
            return 0 if word in self._by_given_name else 3
        return 1 if title in UNMARRIED_TITLES else 2

    def _add(self, form: Form, uses: list[Use], person: Person | None) -> None:
        if person is None:
            if not (form.is_person and uses):
                return
            self.people.append(person := Person())
        title, words, _ = form.name
        is_new = not person.forms
        person.add(form, uses)
        places = [self._by_title[title]] if title and words else []
        if len(words) > 1 or (title and words and is_new):
            places.append(self._by_surname[words[-1]])
            if form.is_husbands:
                places.append(self._by_surname[words[0]])
            elif len(words) > 1 or title in BEFORE_GIVEN_NAME:
                places.append(self._by_given_name[words[0]])
        for people in places:
            if person not in people[-_MOST_OWNERS:]:
                people.append(person)

    def _place_full_name(self, form: Form) -> None:
        name = form.name
        if len(name.words) > 2 and not form.is_person and all(u.is_heading for u in form.uses):
            return
        near = self._by_surname[name.words[-1]], self._by_given_name[name.words[0]]
        owners = [
            person
            for person in dict.fromkeys(p for people in near for p in people[-_MOST_OWNERS:])
            if person.forms[0].is_husbands == form.is_husbands
            and not (
                genders_clash(form.gender, person.gender)
                and name.words[0] != person.forms[0].name.words[0]
            )
            and all(may_be_one_person(name, other) for other in person.full_names)
            and (
                any(name.words == other.words for other in person.full_names)
                or not are_seen_together(form.uses, person.uses)
            )
        ]
        self._add(form, form.uses, max(owners, key=lambda person: len(person.uses), default=None))

    def _place_short_name(self, form: Form) -> None:
        title = form.name.title
        owners = self._owners(form)
        uses = form.uses
        if not title:
            is_firms = form.name.words[0] in self._firm_names
            uses = [use for use in uses if not _is_elsewhere(use, is_firms)]
            is_described = form.is_person and 2 * sum(u.has_article for u in uses) > len(uses)
            if owners and not is_described:
                uses = [use for use in uses if not use.has_article]
            if not form.is_person:
                # "Park" or "Hope" must mostly be used as a person's name is.
                is_personal = len(uses) < _OFTEN or any(map(_is_personal, uses))
                owners = owners if is_personal and len(uses) * 2 > len(form.uses) else []
            if len(uses) >= HABITUAL:
                owners = [p for p in owners if _habit(form, p) > _SELDOM] or owners
        fitting = [person for person in owners if _may_own(form, uses, person)]
        if len(uses) >= HABITUAL and not (title and fitting):
            # Some narrators vary a name within a sentence.
            fitting = [p for p in owners if p in fitting or not do_meet(uses, p.uses)]
        if not title and not fitting:
            fitting = [person for person in owners if person.full_names]
            fitting = fitting or [p for p in owners if not are_seen_together(uses, p.uses, 0.3)]
        if len(uses) < HABITUAL * len(fitting):
            self._share_out(form, uses, fitting)
            return
        best = max(fitting, key=lambda person: _nearness(form, person), default=None)
        if best and title and len(owners) > 1 and title not in best.titles:
            # Among relatives, the plain "Mr" or "Mrs" is a parent whose given name is never told.
            is_parents = title in MARRIED_TITLES or title == "mr"
            best = None if len(fitting) > 1 or is_parents else best
        if best and len(fitting) > 1 and is_called_out(uses):
            best = max(fitting, key=lambda person: answers(uses, person.speaks_in))
            best = best if answers(uses, best.speaks_in) >= _ANSWERED else None
        for person, share in _by_chapter(uses, fitting, best).items():
            self._add(form, share, person)

    def _owners(self, form: Form) -> list[Person]:
        """The people whose longer names hold this one."""
        title, (word,), suffix = form.name
        owners = self._by_surname[word][-_MOST_OWNERS:]
        # Servants call the sons of a house "Mr Hugh".
        is_familiar = title == "mr" and not owners and 2 * _narrated(form.uses) < len(form.uses)
        if not title or title in BEFORE_GIVEN_NAME or is_familiar:
            owners = [*dict.fromkeys(owners + self._by_given_name.get(word, [])[-_MOST_OWNERS:])]
        is_sure = bool(form.name.title_gender) or abs(femininity(form.uses)) >= 3
        return [
            person
            for person in owners
            if not (is_sure and genders_clash(form.gender, person.gender))
            and not any(titles_clash(title, other) for other in person.titles)
            and (not person.forms[0].is_husbands or _is_short_for(form, person.forms[0]))
            and not (suffix and suffix != person.forms[0].name.suffix)
            and not _is_later_relative(form, person)
        ]

    def _share_out(self, form: Form, uses: list[Use], owners: list[Person]) -> None:
        """Each use goes to the owner whom the text is about at that point."""
        shares: defaultdict[Person, list[Use]] = defaultdict(list)
        for use in uses:
            shares[max(owners, key=lambda person: _prominence(form, use, person))].append(use)
        for person, share in shares.items():
            self._add(form, share, person)

    def _place_title(self, form: Form) -> None:
        """ "The Admiral" is the admiral who was named last, where the text calls him so."""
        owners = self._by_title[form.name.title][-_MOST_OWNERS:]
        is_habitual = sum(use.has_article for use in form.uses) >= HABITUAL
        if not owners or not (form.is_person or is_habitual):
            self._add(form, form.uses, None)
        else:
            self._share_out(form, form.uses, owners)

    def _join_nicknames(self) -> None:
        bare = {
            person.forms[0].name.words[0]: person
            for person in self.people
            if len(person.forms) == 1 and len(person.forms[0].name.words) == 1 and not person.titles
        }
        for word, person in bare.items():
            owners = {
                owner: None
                for name in formal_names(word)
                for owner in [*self._by_given_name.get(name, [])[-_MOST_OWNERS:], bare.get(name)]
                if owner
                and owner.uses
                and not genders_clash(person.gender, owner.gender)
                and owner.titles.isdisjoint(STRICT_TITLES)
                and _are_ever_near(person, owner)
            }
            owner = max(owners, key=lambda owner: len(owner.uses), default=None)
            # A narrator keeps to one name for each character.
            if not owner or min(_narrated(person.uses), _narrated(owner.uses)) >= HABITUAL:
                continue
            if not are_seen_together(person.uses, owner.uses):
                owner.take_in(person)


def are_seen_together(uses: list[Use], others: list[Use], share: float = _TOGETHER) -> bool:
    """A sentence seldom names one person twice over, and nobody answers themselves."""
    shared = len({use.sentence for use in uses} & {use.sentence for use in others})
    fewer, more = sorted((len(uses), len(others)))
    return shared + _exchanges(uses, others) > share * fewer + (more >= 2 * HABITUAL)


def do_meet(uses: list[Use], others: list[Use]) -> bool:
    """The stricter test, for names so common that they share a long sentence now and then."""
    shared = len({use.clause for use in uses} & {use.clause for use in others})
    return shared + _exchanges(uses, others) > _MEETING * min(len(uses), len(others))


def _exchanges(uses: list[Use], others: list[Use]) -> int:
    """How often the two are in the tags of neighbouring short paragraphs."""
    beside = {u.paragraph + step: u.start for u in others if u.speaks for step in (-1, 1)}
    tags = (use for use in uses if use.speaks and use.paragraph in beside)
    return sum(abs(beside[use.paragraph] - use.start) < _NEAR for use in tags)


def is_called_out(uses: list[Use]) -> bool:
    """Whether people are called by a name that the narration hardly uses."""
    return sum(use.is_called for use in uses) >= HABITUAL and 4 * _narrated(uses) <= len(uses)


def answers(uses: list[Use], speaks_in: set[int]) -> float:
    """The share of the calls that stand beside someone's paragraphs, less those that they make."""
    calls = [use.paragraph for use in uses if use.is_called]
    beside = sum(call - 1 in speaks_in or call + 1 in speaks_in for call in calls)
    return (beside - 2 * sum(call in speaks_in for call in calls)) / len(calls)


def _is_personal(use: Use) -> bool:
    return use.speaks or use.is_called or (use.is_subject and use.pronoun in (MASCULINE, FEMININE))


def _may_own(form: Form, uses: list[Use], person: Person) -> bool:
    title, (word,), _ = form.name
    is_given_name = any(name.words[0] == word for name in person.full_names)
    if title and (title not in HONORIFICS or (is_given_name and title in person.titles)):
        return True
    return not are_seen_together(uses, person.uses)


def _by_chapter(
    uses: list[Use], owners: list[Person], usual: Person | None
) -> dict[Person | None, list[Use]]:
    """A chapter that brings in one namesake before it uses the short form keeps that for him."""
    shares: defaultdict[Person | None, list[Use]] = defaultdict(list)
    for chapter, group in groupby(uses, key=lambda use: use.chapter):
        share = list(group)
        named = {p: own for p in owners if (own := [u for u in p.uses if u.chapter == chapter])}
        owner = usual
        if usual and len(named) == 1:
            ((person, own),) = named.items()
            is_brought_in = own[0] < share[0] and own[0].is_subject and not own[0].is_spoken
            owner = person if is_brought_in and 3 * len(own) <= len(share) else usual
        shares[owner] += share
    return shares


def _is_short_for(form: Form, wife: Form) -> bool:
    """As "Mrs Hugh" is for "Mrs Hugh Lee". An earlier or commoner "Mrs Lee" is his mother."""
    follows = wife.uses[0] < form.uses[0] and len(form.uses) <= 3 * len(wife.uses)
    is_husbands = form.name.words[0] == wife.name.words[0]
    return form.name.title in MARRIED_TITLES and (is_husbands or follows)


def _is_later_relative(form: Form, person: Person) -> bool:
    """A "Mr Lee" is not "his brother, John Lee", who comes into the text after him."""
    first, surname = person.uses[0], person.forms[0].name.words[-1]
    is_later = first.is_relative and first.start - form.uses[0].start > 0
    return is_later and surname == form.name.words[0] and not form.uses[0].is_relative


def _is_elsewhere(use: Use, may_be_firm: bool) -> bool:
    """Whether this use of a person's name means a place, a time or a firm."""
    is_firm = may_be_firm and use.pronoun not in (MASCULINE, FEMININE) and not use.speaks
    return use.is_labelled_otherwise and (use.is_place_or_time or is_firm)


def _are_ever_near(one: Person, other: Person) -> bool:
    starts = [use.start for use in other.uses]
    return any(
        bisect_left(starts, use.start - 5 * _NEAR) < bisect_left(starts, use.start + 5 * _NEAR)
        for use in one.uses
    )


def _narrated(uses: list[Use]) -> int:
    return sum(not use.is_spoken for use in uses)


def _habit(form: Form, person: Person) -> float:
    """How likely the person is to be called by this form at all."""
    if not form.name.words:
        return len(person.uses)
    if form.name.title:
        return 3.0 if form.name.title in person.titles else 1.0
    is_given_name = any(name.words[0] == form.name.words[0] for name in person.full_names)
    if is_given_name:
        return 1.0 if person.titles.isdisjoint(STRICT_TITLES) else 0.2
    habit = _SELDOM if any(other.name.title_gender == FEMININE for other in person.forms) else 1.0
    goes_by_given_name = any(
        other.name.words == name.words[:1] for other in person.forms for name in person.full_names
    )
    return habit * (0.3 if goes_by_given_name else 1.0)


def _nearness(form: Form, person: Person) -> float:
    """Who is named in full, and then by this form? Its owner is seldom named in full twice."""
    starts = [use.start for use in form.uses]
    followed = 0
    for use, following in zip(person.uses, [*person.uses[1:], None], strict=True):
        limit = min(use.start + _NEAR, following.start) if following else use.start + _NEAR
        followed += bisect_left(starts, limit) > bisect_left(starts, use.start)
    count = len(person.uses)
    # Whoever is named in full again and again is being told apart from the short name's owner.
    in_full = sum(len(other.uses) for other in person.forms if len(other.name.words) > 1)
    share = (followed + 0.5) / (count + 2) * (0.5 if in_full >= 2 * HABITUAL else 1.0)
    return share * math.log(count + 2) * _habit(form, person)


def _prominence(form: Form, use: Use, person: Person) -> float:
    place = bisect_left(person.uses, use)
    earlier = person.uses[max(place - 5, 0) : place]
    weight = sum(
        (1.0 if other.is_subject else 0.4)
        * (0.2 if other.is_relative else 1.0)
        / (use.start - other.start + 100)
        for other in earlier
    ) or 0.01 / (person.uses[0].start - use.start + 100)
    if use.is_subject and use.pronoun in (MASCULINE, FEMININE):
        weight *= 0.1 if genders_clash(use.pronoun, person.gender) else 1.0
    return weight * _habit(form, person)
