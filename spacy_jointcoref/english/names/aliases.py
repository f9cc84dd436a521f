"""Names that the text itself gives as another name of someone: "Ann Lee, known as Dot"."""

import re
from collections.abc import Iterator

from ...text.tokens import Tokens
from ..words.lists import genders_clash
from .forms import HABITUAL
from .grouping import Grouping, Person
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
_ANOTHER_PERSON = re.compile(r"\b(?:a|an|another|whose (?!\w+ name|name|nickname)\w+)\b")


def join_aliases(grouping: Grouping, tokens: Tokens) -> None:
    named = sorted((use, number) for number, p in enumerate(grouping.people) for use in p.uses)
    current = list(grouping.people)
    for earlier, later in _renamings([use for use, _ in named], tokens):
        kept, gone = (current[named[place][1]] for place in (earlier, later))
        if kept is not gone and _may_join(grouping, kept, gone, named[later][0]):
            grouping.merge(kept, gone)
            current = [kept if person is gone else person for person in current]


def _may_join(grouping: Grouping, one: Person, other: Person, at: Use) -> bool:
    if one.is_gender_sure and other.is_gender_sure and genders_clash(one.gender, other.gender):
        return False
    # Two people whom the narration keeps calling by their own names are two.
    if all(p.full_names and sum(not u.is_spoken for u in p.uses) >= HABITUAL for p in (one, other)):
        return False
    elsewhere = [use for use in other.uses if use.sentence != at.sentence]
    return not grouping.are_seen_together(one.uses, elsewhere)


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
