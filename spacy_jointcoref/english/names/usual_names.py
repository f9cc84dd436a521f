"""The name by which a text usually calls each of its characters."""

from collections import Counter

from ...text.tokens import Tokens
from .grouping import HABITUAL, Person
from .uses import Use


def usual_names(people: list[Person], tokens: Tokens) -> dict[int, str]:
    """By number in the cast, in the Docs that name someone often enough to have usual names."""
    stories = {tokens.doc[p.uses[0].start] for p in people if len(p.uses) >= HABITUAL}
    characters = {
        n: p for n, p in enumerate(people) if n and tokens.doc[p.uses[0].start] in stories
    }
    namesakes: dict[tuple[int, str], list[Person]] = {}
    for person in characters.values():
        for word in {name.words[0] for name in person.full_names if len(person.uses) >= HABITUAL}:
            namesakes.setdefault((tokens.doc[person.uses[0].start], word), []).append(person)

    def usual(person: Person) -> str:
        doc, own = tokens.doc[person.uses[0].start], set(person.uses)
        merits: Counter[str] = Counter()
        for form in person.forms:
            title, words, _ = form.name
            rivals = namesakes.get((doc, words[0]), ()) if len(words) == 1 and not title else ()
            # "Charles" does not say which, and "the Colonel" says less than "Colonel Brandon".
            is_shared = any(p is not person and 4 * len(p.uses) > len(own) for p in rivals)
            weight = 1 if is_shared else 25 if not words else 100
            for use in own.intersection(form.uses):
                merits[_spelled(use, tokens)] += weight
        return max(sorted(merits, key=len), key=merits.__getitem__)

    return {number: usual(person) for number, person in characters.items()}


def _spelled(use: Use, tokens: Tokens) -> str:
    text = tokens.texts[tokens.doc[use.start]]
    name = " ".join(text[tokens.start_char[use.start] : tokens.end_char[use.end - 1]].split())
    return "the " * use.has_article + name.strip("_*")
