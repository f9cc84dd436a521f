"""Gathers the uses of each name, and decides which names are people's."""

from collections import Counter
from dataclasses import dataclass, field

from ..words.lists import (
    FEMININE,
    INSTITUTION_NOUNS,
    MASCULINE,
    NEUTER,
    SHORTENED_TITLES,
    SURE_TITLES,
)
from ..words.personal_names import MARRIED_TITLES, PersonalName, read_name
from ..words.speech_words import SPOKEN_TITLES
from ..words.tables import SHARES
from .uses import Spelling, Use

_FEMININITY = (0.0, -2.5, -1.0, 0.0, 1.0, 2.5)
"""What each of the lexicon's genders of a given name is worth, in pronouns."""
HABITUAL = 10
"""A name with so many uses for each of its bearers is someone's usual name."""
_ENOUGH_EVIDENCE = 2.2
_FEWEST_TAGS = 3
"""A description such as "the Hatter" is a name once it has spoken so often."""


@dataclass(eq=False)
class Form:
    """One way to name someone, with all its uses in a Doc."""

    name: PersonalName
    first_word: int
    """The number of the name's first word after any title."""
    last_word: int
    uses: list[Use] = field(default_factory=list)
    gender: int = 0
    is_husbands: bool = False
    """As "Mrs Charles Musgrove" is."""
    is_person: bool = False

    @property
    def is_thing(self) -> bool:
        """The text takes it up with "it", and never with "he" or "she"."""
        pronouns = {use.pronoun for use in self.uses if use.is_subject} - {0}
        return not self.is_person and pronouns == {NEUTER}


def forms_of(uses: list[Use], spelling: Spelling) -> list[Form]:
    """The forms of one Doc, the most used first."""
    tokens = spelling.tokens
    by_text: dict[tuple[str, ...], Form] = {}
    by_name: dict[PersonalName, Form] = {}
    for use in uses:
        text = tuple(tokens.words[use.start : use.end])
        if text not in by_text:
            name = read_name([*(SPOKEN_TITLES.get(word, word) for word in text[:-1]), text[-1]])
            first, last = (tokens.word_ids.get(w, 0) for w in (*name.words, "")[:1] + text[-1:])
            by_text[text] = by_name.setdefault(name, Form(name, first, last))
        by_text[text].uses.append(use)
    for form in list(by_name.values()):
        plain = by_name.get(_plain_name(form, spelling))
        if plain and plain is not form and _is_person(form, spelling):
            plain.uses = sorted(plain.uses + by_name.pop(form.name).uses)
    husbands = {name.words for name in by_name if name.title_gender == MASCULINE}
    for form in by_name.values():
        form.is_person = _is_person(form, spelling)
        given = by_name.get(PersonalName("", form.name.words[:1]), form)
        form.gender = _gender(form, given, spelling)
        is_masculine = _FEMININITY[spelling.name_gender[form.first_word]] < -2
        is_masculine |= form.name.words in husbands
        form.is_husbands = form.name.title in MARRIED_TITLES and is_masculine
        form.is_husbands &= len(form.name.words) > 1
    surnames = {f.name.words[-1] for f in by_name.values() if f.is_person and f.name.words}
    for form in by_name.values():
        words = form.name.words
        if len(words) == 2 and words[1] in surnames and spelling.is_given_name[form.first_word]:
            form.is_person |= not all(use.is_heading or use.has_article for use in form.uses)
    return sorted(by_name.values(), key=lambda form: -len(form.uses))


def _plain_name(form: Form, spelling: Spelling) -> PersonalName:
    """Without a passing epithet, as in "Honest Tom". One that stays tells two Toms apart."""
    title, words, _ = form.name
    if title or len(words) < 2 or len(form.uses) >= HABITUAL:
        return form.name
    is_epithet = spelling.is_common[form.first_word] and not spelling.name_gender[form.first_word]
    is_epithet &= spelling.is_given_name[spelling.tokens.word_ids.get(words[1], 0)]
    return form.name._replace(words=words[1:]) if is_epithet else form.name


def femininity(uses: list[Use]) -> float:
    """How many more times "she" than "he" follows. After an object, it may well be another's."""
    return sum(
        ((use.pronoun == FEMININE) - (use.pronoun == MASCULINE)) * (1 if use.is_subject else 0.2)
        for use in uses
    )


def _gender(form: Form, given: Form, spelling: Spelling) -> int:
    name = form.name
    if name.title_gender:
        return name.title_gender
    is_surname = len(name.words) == 1 and bool(name.title)
    by_name = 0.0 if is_surname else _FEMININITY[spelling.name_gender[form.first_word]]
    # The text may often take up the given name alone with the other pronoun.
    if not is_surname and abs(habit := femininity(given.uses)) >= HABITUAL / 2:
        by_name = habit
    score = by_name * (1 if len(name.words) > 1 else 0.6) + femininity(form.uses)
    return FEMININE if score >= 1 else MASCULINE if score <= -1 else 0


def _is_person(form: Form, spelling: Spelling) -> bool:
    name, uses = form.name, [use for use in form.uses if not use.is_heading]
    if not uses or (name.words and name.words[-1] in INSTITUTION_NOUNS):
        return False
    if name.title in SURE_TITLES and name.words:
        return True
    if name.title in SHORTENED_TITLES:
        return False
    count = len(uses)
    total = Counter(dict(zip(Use._fields, map(sum, zip(*uses, strict=True)), strict=True)))
    if total["speaks"] >= _FEWEST_TAGS:
        return True
    if not name.words or (total["has_article"] > count / 2 and not name.title):
        return False
    is_cry = uses[0].is_spoken and not (uses[0].is_subject or uses[0].is_called or name.title)
    if is_cry and count == len(name.words) == 1 and not spelling.is_given_name[form.first_word]:
        return False
    after = Counter((use.is_subject, use.pronoun == NEUTER) for use in uses if use.pronoun)
    he_or_she, it = after[True, False] + 0.3 * min(after[False, False], 2), after[True, True]
    evidence = (2 * total["is_labelled_person"] - 0.5 * total["is_labelled_otherwise"]) / count
    placed = total["is_place_or_time"] + max(total["follows_at"] - 1 - count / 10, 0)
    # A dog or a servant in a long story may have a name that nothing else marks as one.
    if count >= HABITUAL and after[True, False] >= max(2, it + 1) and placed <= count / 10:
        return True
    cues = min(6 * he_or_she / (count + 1), 2.8) + min(6 * total["speaks"] / (count + 1), 2)
    evidence += cues - (6 * placed + 4 * max(it - he_or_she, 0)) / (count + 1)
    evidence += 0.7 * (total["is_labelled_person"] >= 4 and not placed and not it)
    evidence += 2.8 * total["is_called"] / count * (not placed)
    evidence += he_or_she >= max(4, 3 * it)
    is_common, animacy = spelling.is_common[form.last_word], spelling.animate_share[form.last_word]
    if name.title:
        evidence += 1.5 if is_common else 2.5
    elif spelling.is_given_name[form.first_word]:
        evidence += 1.5 + 0.8 * (len(name.words) > 1 and not total["is_labelled_otherwise"])
    if len(name.words) > 1:
        evidence += 3.5 * total["is_introduced"] / count
        is_firmly_named = name.title or spelling.is_given_name[form.first_word]
        evidence += 0.5 if not is_common else 0.0 if is_firmly_named else -1.0
    if animacy == SHARES.index("always") and not is_common:
        evidence += 1.3
    elif 0 < animacy <= SHARES.index("seldom"):
        evidence -= 1.0
    return evidence >= _ENOUGH_EVIDENCE
