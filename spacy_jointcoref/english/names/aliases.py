"""Other names of someone: those that the text gives ("known as Dot"), and those they answer to."""

import re
from collections.abc import Iterator

from ...arrays import rolled
from ...text.tokens import Tokens
from ..words.lists import KIN_NOUNS, genders_clash
from ..words.speech_words import SPEECH_VERB_FORMS
from .forms import HABITUAL, Form
from .grouping import Person, answers, are_seen_together, do_meet, is_called_out
from .uses import Use

_INTRODUCES = re.compile(
    r"(?:\b(?:known(?: \w+){0,4} as|n[eé]e|alias|a\.?k\.?a\.?|nicknamed|formerly|born|christened"
    r"|(?:nickname|pseudonym|alter ego|name)(?: is| was| of| to| ,)?|goes by|went by"
    r"|(?:is|was|also|often|sometimes|,) called|call(?:s|ed)? (?:him|her)(?:self)?"
    r"|(?:performs|performed|writes|wrote) as))(?: [\"'])?$"
)
_CUES = frozenset(
    "as nee née alias aka a.k.a. a.k.a nicknamed formerly born christened nickname pseudonym ego "
    "name by called call calls".split()
)
_WORDS_READ = 7
_REACH = 60
"""Tokens, from a name back to the person whom it renames."""
_ANSWERED = 0.25
"""The share of the calls that must have a tagged answer. Most answers have no tag with a name."""
_ANOTHER_PERSON = re.compile(r"\b(?:a|an|another|whose (?!\w+ name|name|nickname)\w+)\b")


def join_aliases(people: list[Person], tokens: Tokens) -> None:
    named = sorted((use, number) for number, p in enumerate(people) for use in p.uses)
    current = list(people)
    for earlier, later in _renamings([use for use, _ in named], tokens):
        kept, gone = (current[named[place][1]] for place in (earlier, later))
        if kept is not gone and _may_join(kept, gone, named[later][0]):
            kept.take_in(gone)
            current = [kept if person is gone else person for person in current]


def join_pet_names(people: list[Person], forms: list[Form], tokens: Tokens) -> None:
    """A name that is only called out, as "Teddy" or "Mother" is, belongs to who answers to it."""
    placed = {form for person in people for form in person.forms}
    kin = (form for form in forms if form.name.title in KIN_NOUNS and not form.name.words)
    relatives = [Person([form], form.uses, form.gender) for form in kin if form not in placed]
    called = [p for p in people + relatives if is_called_out(p.uses) and not p.speaks_in]
    if not called:
        return
    says = tokens.among(tokens.word, SPEECH_VERB_FORMS)
    is_narrators = tokens.among(tokens.word, ("i", "i.")) & (rolled(says, 1) | rolled(says, -1))
    speakers = [(Person(), set(tokens.block[is_narrators].tolist()))]
    speakers += [(person, paragraphs) for person in people if (paragraphs := person.speaks_in)]
    for person in called:
        shares = {
            speaker: answers(person.uses, paragraphs)
            for speaker, paragraphs in speakers
            if not genders_clash(person.gender, speaker.gender)
        }
        owner = max(shares, key=shares.__getitem__)
        least = max(_ANSWERED, 2 * max([0, *(shares[p] for p in shares if p is not owner)]))
        if owner.uses and shares[owner] >= least and not do_meet(person.uses, owner.uses):
            owner.take_in(person)


def _may_join(one: Person, other: Person, at: Use) -> bool:
    if one.is_gender_sure and other.is_gender_sure and genders_clash(one.gender, other.gender):
        return False
    # Two people whom the narration keeps calling by their own names are two.
    if all(p.full_names and sum(not u.is_spoken for u in p.uses) >= HABITUAL for p in (one, other)):
        return False
    if sum(use < at for use in other.uses) >= HABITUAL > len(one.uses):
        return False  # A child is christened after someone whom the reader knows.
    elsewhere = [use for use in other.uses if use.sentence != at.sentence]
    return not are_seen_together(one.uses, elsewhere)


def _renamings(uses: list[Use], tokens: Tokens) -> Iterator[tuple[int, int]]:
    """The places among the uses of a name and of the alias that follows it."""
    words = tokens.words
    for place, use in enumerate(uses[1:], 1):
        before = words[max(use.start - _WORDS_READ, 0) : use.start]
        cue = not _CUES.isdisjoint(before[-3:]) and _INTRODUCES.search(" ".join(before))
        if not cue or use.start - uses[place - 1].end > _REACH:
            continue
        earlier = place - 1
        if uses[earlier].sentence != use.sentence:
            # "Her real name is" and "He is known as" go back to the last subject.
            opening = words[uses[earlier].end : use.start]
            if use.is_spoken or {"he", "she", "his", "her"}.isdisjoint(opening[-_WORDS_READ:]):
                continue
            recent = range(earlier, max(earlier - 4, -1), -1)
            earlier = next((other for other in recent if uses[other].is_subject), earlier)
        between = words[uses[place - 1].end : use.start]
        if not _ANOTHER_PERSON.search(" ".join(between[-_WORDS_READ - 2 :])):
            yield earlier, place
