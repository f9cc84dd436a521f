"""Chooses each entity's name among the short names of its mentions."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from ...text.clusters import Naming, StoredMention
from ..words.lists import ALL_TITLES
from ..words.rewriting_words import FUNCTION_WORDS
from .short_names import ShortNames

_MOST_COMPARED = 20
_FEW_USES = 2
"""Up to this many, the text has no habit from which a longer name could stray."""
_HABIT = 40
_LEAST_SHARE = 0.02
_OFFICE_SHARE = 10
_STORY = 20
"""With so many paragraphs of dialogue, characters go by their usual names, not their full ones."""
_OPENS_WITH_SPEECH = re.compile(r"\n[ \t]*[\"'“‘—]")
_AFTER_INITIAL = re.compile(r"[A-Z]\w+ (?:[A-Z]\. ?)+([A-Z][a-z][\w-]+)")

_Words = tuple[str, ...]


def name_entities(
    reader: ShortNames, doc: int, entities: Sequence[Sequence[StoredMention]]
) -> list[Naming]:
    """For all the entities of one Doc, since a short name must be one person's alone."""
    names = reader.of_doc(doc, entities)
    bearers: defaultdict[str, Counter[tuple[int, _Words]]] = defaultdict(Counter)
    for number, (mentions, own) in enumerate(zip(entities, names, strict=True)):
        for mention, name in zip(mentions, own, strict=True):
            if name and name.is_proper and mention.type == "person" and mention.number != "plural":
                for word in (words := _all_words(name.text)):
                    bearers[word][number, words] += 1
    is_story = len(_OPENS_WITH_SPEECH.findall(reader.tokens.texts[doc])) >= _STORY
    namings = []
    for number, (mentions, own) in enumerate(zip(entities, names, strict=True)):
        fit = [(place, name) for place, name in enumerate(own) if name and name.is_fit]
        if len(mentions) == 1 or not fit:
            namings.append(Naming(own, 0 if fit else -1, ""))
            continue
        proper = [(place, name) for place, name in fit if name.is_proper]
        # "The Mayor of Leeds" is a name only for someone who seldom has another.
        others = [(place, name) for place, name in proper if not _is_office(name.text)]
        proper = others if _OFFICE_SHARE * len(others) >= len(proper) else proper
        chosen = proper or fit
        is_person = 2 * sum(mentions[place].type == "person" for place, _ in chosen) >= len(chosen)
        texts, short = [name.text for _, name in chosen], ""
        if not proper:
            heads = [reader.tokens.docs[doc][mentions[place].head].lower_ for place, _ in chosen]
            text = _usual_description(texts, heads, is_person)
        else:
            text = usual_name(texts, is_person)
            short = _short_form(text, texts, number, bearers) if is_person or is_story else ""
            if is_story and short in texts:
                text, short = short, ""
            elif not text.endswith(short.rpartition(" ")[2]):
                short = ""  # A given name alone says too little outside a story.
        namings.append(Naming(own, chosen[texts.index(text)][0], short))
    return namings


def usual_name(names: Sequence[str], is_person: bool) -> str:
    """Of the uses of its names, in text order: the most used, in its full form."""
    if len(set(names)) == 1:
        return names[0]
    # Headlines are in capitals, and a name comes with and without its article.
    spellings: dict[_Words, Counter[str]] = {}
    for name, count in Counter(names).items():
        spellings.setdefault(_all_words(name), Counter())[name] = count
    counts = Counter({words: uses.total() for words, uses in spellings.items()})
    usual = max(counts, key=lambda words: (counts[words], len(_telling(words)) > 0))
    introduction = _all_words(names[0])

    def is_full_form(words: _Words) -> bool:
        is_used = counts[words] >= max(2, _LEAST_SHARE * counts[usual])
        is_new = counts[usual] <= _FEW_USES and is_person and ALL_TITLES.isdisjoint(usual)
        is_first = words == introduction and counts[usual] < _HABIT
        return _extends(words, usual, is_person) and (is_first or is_used or is_new)

    compared = [words for words, _ in counts.most_common(_MOST_COMPARED)] + [introduction]
    full = max(filter(is_full_form, compared), key=counts.__getitem__, default=usual)
    return max(spellings[full], key=lambda name: _fitness(name, spellings[full][name]))


def _fitness(name: str, count: int) -> tuple[bool, float]:
    """A headline or a compound drops the article, so a use with it counts for more."""
    return not name.isupper(), count * (2.5 if name.lower().startswith("the ") else 1)


def share_a_word(name: str, other: str) -> bool:
    """An acronym counts as sharing one."""
    is_shared = not set(_telling(_all_words(name))).isdisjoint(_all_words(other))
    return is_shared or any(text.split()[-1].isupper() for text in (name, other))


def _short_form(
    full: str, names: list[str], owner: int, bearers: dict[str, Counter[tuple[int, _Words]]]
) -> str:
    """What the text calls a person for short, or the surname after an initial; or nothing."""
    short = Counter(reversed(names)).most_common(1)[0][0]
    if short == full and (surname := _AFTER_INITIAL.fullmatch(full)):
        short = surname[1]
    words, own = _all_words(short), {word for name in set(names) for word in _all_words(name)}
    if short.isupper() or not _extends(_all_words(full), words, is_person=True):
        return ""
    rivals = sum(
        count
        for (number, other), count in bearers[words[-1]].items()
        if number != owner and set(words) <= set(other) and not own.issuperset(other)
    )
    return "" if 4 * rivals > names.count(short) else short


def _usual_description(texts: list[str], heads: list[str], is_person: bool) -> str:
    """The first with the noun that is used most; but "the porter", if the text keeps to that."""
    text, count = Counter(texts).most_common(1)[0]
    if is_person and count > _FEW_USES:
        return text
    return texts[heads.index(Counter(heads).most_common(1)[0][0])]


def _is_office(name: str) -> bool:
    return _all_words(name.partition(" of ")[0])[-1] in ALL_TITLES


@lru_cache(4096)
def _all_words(name: str) -> _Words:
    words = name.lower().replace(",", " ").split()
    return tuple(word.rstrip(".") for word in words[words[:1] == ["the"] :]) or (name,)


def _telling(words: _Words) -> _Words:
    return tuple(word for word in words if word not in ALL_TITLES and word not in FUNCTION_WORDS)


def _extends(long: _Words, short: _Words, is_person: bool) -> bool:
    """As "Ann Lee" does "Ms Lee", "Acme Mills" "Acme", and "Blue Sky Bank" "BSB"."""
    more, fewer = _telling(long), _telling(short)
    if len(more) <= len(fewer) or ("and" in long and "and" not in short and is_person):
        return False
    if is_person:
        return set(fewer) <= set(more) and (bool(fewer) or set(short) <= set(long))
    initials = "".join(word[:1] for word in more if word not in ("of", "and", "for", "on", "&"))
    is_legal_name = more[: len(fewer)] == fewer and "of" not in more[len(fewer) :]
    return bool(fewer) and (is_legal_name or fewer == (initials,))
