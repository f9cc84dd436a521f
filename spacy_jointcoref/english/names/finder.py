"""The cast of a batch of Docs."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ...arrays import Bools, Ints, expand_ranges
from ...text.tokens import Tokens
from ..words.tables import Lexicon
from .aliases import join_aliases, join_pet_names
from .forms import forms_of
from .grouping import Grouping, Person
from .uses import Spelling, find_uses


@dataclass
class Cast:
    """People are numbered from 1 across the batch. Number 0 is nobody."""

    people: list[Person]
    person: Ints
    """For each token row, the person whose name it is part of."""
    name_end: Ints
    """For each token row of a name, the row after that name."""
    is_thing: Bools
    """The last row of each name that the text shows not to be a person's."""
    spelling: Spelling


def find_cast(tokens: Tokens, lexicon: Lexicon, voice: Ints) -> Cast:
    """`voice` gives each token its turn or quotation, or -1 in narration."""
    spelling = Spelling(tokens, lexicon)
    people = [Person()]
    is_thing = np.zeros(len(tokens), dtype=bool)
    uses = find_uses(spelling, voice) if len(tokens) else []
    for _, in_doc in groupby(uses, key=lambda use: tokens.doc[use.start]):
        forms = forms_of(list(in_doc), spelling)
        is_thing[[use.end - 1 for form in forms if form.is_thing for use in form.uses]] = True
        found = Grouping(forms).people
        join_aliases(found, tokens)
        join_pet_names(found, forms, tokens)
        people += [person for person in found if person.uses]
    rows = [(use.start, use.end, n) for n, person in enumerate(people) for use in person.uses]
    start, end, number = np.array(rows, dtype=np.int64).reshape(-1, 3).T
    owner, inside = expand_ranges(start, end)
    person, name_end = np.zeros((2, len(tokens)), dtype=np.int64)
    person[inside], name_end[inside] = number[owner], end[owner]
    return Cast(people, person, name_end, is_thing & (person == 0), spelling)
