"""Short model-labelled texts, made from templates, for grammar that the corpora show too seldom.

Genders are dealt at random, so no job and no unfamiliar name goes with one.
"""

import random
import re

from . import drill_words as words
from .parsing import Labelled
from .sample import unmark

# A, B: people of different genders. C: a person of A's gender. N: a person called "they".
# A.he, A.him, A.his, A.self: pronouns. <LIST> is a word from that list of drill_words.
_TEMPLATES = """
{A} <DID>. {A.he} <DID>.
{A} <DOES>. {A.he} <DOES>.
{A} <DID> <WHEN>, so {A.he} <DID>.
{A} <DID_TO_PERSON> {B} <WHEN>. {B.he} <DID_TO_PERSON> {A.him}.
{A} <DID_TO_PERSON> {B}. {A.he} showed {B.him} {A.his} <OWNED>.
{A} <DID_TO_THING> [a <THINGS>|7] <WHEN>. {A.he} <DID_TO_THING> [it|7].
{A} <DID_TO_THING> [the <THINGS>|7]. [It|7] was <STATE>.
{A} <DID_TO_THING> [the <PLURAL_THINGS>|7] because [they|7] were <STATE>.
The council <DID_TO_THING> [the <PLURAL_THINGS>|7]. [They|7] were <STATE>.
[The <GROUPS>|6] <DID_TO_THING> [the <THINGS>|7]. [They|6] <THINKS> [it|7] was <STATE>.
[The <GROUPS>|6] <DID_TO_THING> [their|6] <THINGS>.
{A} <DID_TO_PERSON> [{A.his} <FEMININE_KIN>|8]. [She|8] was <FEELING>.
{A} <DID_TO_PERSON> [{A.his} <MASCULINE_KIN>|8]. [He|8] was <FEELING>.
{A} <THINKS> that {C} had <DID_TO_SELF> {C.self}.
{A} <THINKS> {C} <DID_TO_SELF> {C.self}.
{A} <DID_TO_SELF> {A.self}.
{A} <DID_TO_PERSON> {C} and <DID_TO_PERSON> {C.him}.
<BEFORE> {A.he} <DID>, {A} <DID>.
<BEFORE> {A.he} was <FEELING>, {A} <DID>.
<BEFORE> [they|6] <DID>, [the <GROUPS>|6] <DID>.
<BEFORE> [it|7] was <STATE>, [the <THINGS>|7] was sold.
With {A.his} <OWNED> gone, {A} <DID>.
{A} <DID_TO_THING> the <THINGS>. <EMPTY_IT>.
{A} <DID_TO_THING> a <THINGS>. <EMPTY_IT>.
The <THINGS> was <STATE>. <EMPTY_IT>.
<EMPTY_IT>, and {A} <DID>. <EMPTY_IT>.
{N} <THINKS> that {N.he} had lost {N.his} <OWNED>.
{N} forgot {N.his} <OWNED>. {N.he} <DID>.
{N} <DID>, so I <DID_TO_PERSON> {N.him}.
[Every <ROLES>|6] should check [their|6] <OWNED>.
When [a <ROLES>|6] forgets [their|6] <OWNED>, [they|6] must call us.
[Somebody|6] has changed [their|6] <OWNED>.
[{A.name} and {B.name}|6] <DID_TO_THING> a <THINGS>. [They|6] <DID>.
[{A.name} and {B.name}|6] <DID>. {B.he} was <FEELING>, and {A.he} was <FEELING>.
{A.full} <DID>. {A.last} <DID_TO_PERSON> {A.his} <GROUPS>.
{A.full} <DID> <WHEN>. {A.titled} <DID>.
{A.full} <DID_TO_PERSON> {C.full}. {C.full} <DOES>, and {A.full} <DOES>.
[<FIRMS>|6] <FIRM_DID> <WHEN>. [The <FIRM_NOUNS>|6] <FIRM_DID>.
[<FIRMS>|6] changed [its|6] plans. [It|6] <FIRM_DID>.
[<CITIES>|6] <PLACE_DID>. [The city|6] <PLACE_DID>.
[<COUNTRIES>|6] <PLACE_DID>. [The country|6] <PLACE_DID>.
{B.name}, <REQUESTS>?
<REQUESTS>, {B.name}?
[<ADDRESSES>|2], <REQUESTS>?
"<LINES>," {A.name} told {B.name}.
"<LINES>," <SAID> {A.name}. "<LINES:B>," <SAID> {C.as_B}.
“<LINES>,” {A.name} <SAID>. “<LINES:B>,” {B.name} <SAID>.
{A.name}: <LINES>.\\n{B.name}: <LINES:B>.\\n{A.name}: <LINES>.
- [The <THINGS>|7] was <STATE>.\\n- [It|7] was <STATE>.
""".strip().splitlines()
_PRONOUNS = {
    "masculine": {"he": "he", "him": "him", "his": "his", "self": "himself"},
    "feminine": {"he": "she", "him": "her", "his": "her", "self": "herself"},
    "neutral": {"he": "they", "him": "them", "his": "their", "self": "themselves"},
}
_SENTENCE_START = re.compile(r'(^|[.?] |\n|: |["“](?=[\[\w]))(\[*)([a-z])')
_LOWER_CASE_SHARE = 0.06


def drills(count: int, rng: random.Random) -> list[Labelled]:
    return [
        unmark(_fill(_TEMPLATES[number % len(_TEMPLATES)], rng), f"drill_{number}", "drills")
        for number in range(count)
    ]


def invented_name(rng: random.Random) -> str:
    return "".join(rng.choices(words.SYLLABLES, k=rng.randint(2, 4))).capitalize()


def _person(entity: int, gender: str, rng: random.Random, taken: set[str]) -> dict[str, str]:
    """The marked-up ways to mention one person, who shares no word with the others."""
    given_names = getattr(words, f"{gender.upper()}_NAMES")
    while True:
        is_invented = rng.random() < 0.3
        first = invented_name(rng) if is_invented else rng.choice(given_names)
        last = invented_name(rng) if is_invented else rng.choice(words.SURNAMES)
        job = rng.choice(words.JOBS + words.ROLES)
        if not taken & {first, last, job}:
            break
    taken |= {first, last, job}
    full, title = f"{first} {last}", "Mr." if gender == "masculine" else "Ms."
    forms = {
        "": rng.choice((first, first, full, full, f"the {job}", f"the {job}")),
        "name": first,
        "full": full,
        "last": last,
        "titled": f"{title} {last}",
    }
    marked = {key: f"[{form}|{entity}]" for key, form in (forms | _PRONOUNS[gender]).items()}
    return marked | {"as_B": f"[{first}|2]"}


def _fill(template: str, rng: random.Random) -> str:
    one, other = rng.sample(("masculine", "feminine"), 2)
    taken: set[str] = set()
    people = {
        letter: _person(entity, gender, rng, taken)
        for entity, (letter, gender) in enumerate(
            zip("ABCN", (one, other, one, "neutral"), strict=True), 1
        )
    }

    def choose(match: re.Match[str]) -> str:
        speaker, listener = (2, 1) if match[2] else (1, 2)
        return rng.choice(getattr(words, match[1])).format(
            I=f"[I|{speaker}]",
            my=f"[my|{speaker}]",
            you=f"[you|{listener}]",
            your=f"[your|{listener}]",
        )

    text = re.sub(r"<([A-Z_]+)(:B)?>", choose, template.replace("\\n", "\n"))
    text = re.sub(r"\{([A-Z])\.?(\w*)\}", lambda match: people[match[1]][match[2]], text)
    text = _SENTENCE_START.sub(lambda match: match[1] + match[2] + match[3].upper(), text)
    return text.lower().rstrip(".") if rng.random() < _LOWER_CASE_SHARE else text
