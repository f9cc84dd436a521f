"""Chooses among an entity's proper names: the one that the text uses most, in its full form."""

from collections import Counter
from collections.abc import Sequence

from ..english.words.lists import TITLES
from ..english.words.rewriting_words import FUNCTION_WORDS

_MOST_COMPARED = 20
_FEW_USES = 2
"""Up to this many, the text has no habit from which a longer name could stray."""
_HABIT = 40
_LEAST_SHARE = 0.02


def usual_name(names: Sequence[str], is_person: bool) -> str:
    """Of the uses of its names, in text order."""
    # Headlines are in capitals, and a name comes with and without its article.
    spellings: dict[tuple[str, ...], Counter[str]] = {}
    for name in names:
        spellings.setdefault(_all_words(name), Counter())[name] += 1
    counts = Counter({words: uses.total() for words, uses in spellings.items()})
    usual = max(counts, key=lambda words: (counts[words], len(_telling(words)) > 0))
    introduction = _all_words(names[0])

    def is_full_form(words: tuple[str, ...]) -> bool:
        is_used = counts[words] >= max(2, _LEAST_SHARE * counts[usual])
        is_new = counts[usual] <= _FEW_USES and is_person and TITLES.isdisjoint(usual)
        is_first = words == introduction and counts[usual] < _HABIT
        # A novel's "Mr Elliot" stays so, whatever his baptismal names.
        loses_title = counts[usual] >= _HABIT and usual[0] in TITLES and usual[0] != words[0]
        fits = _extends(words, usual, is_person) and not loses_title
        return fits and (is_first or is_used or is_new)

    compared = [words for words, _ in counts.most_common(_MOST_COMPARED)] + [introduction]
    full = max(filter(is_full_form, compared), key=counts.__getitem__, default=usual)
    return max(spellings[full], key=lambda name: (not name.isupper(), spellings[full][name]))


def share_a_word(name: str, other: str) -> bool:
    """An acronym counts as sharing one."""
    is_shared = not set(_telling(_all_words(name))).isdisjoint(_all_words(other))
    return is_shared or any(text.split()[-1].isupper() for text in (name, other))


def _all_words(name: str) -> tuple[str, ...]:
    words = name.lower().replace(",", " ").split()
    return tuple(word.rstrip(".") for word in words[words[:1] == ["the"] :])


def _telling(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word for word in words if word not in TITLES and word not in FUNCTION_WORDS)


def _extends(long: tuple[str, ...], short: tuple[str, ...], is_person: bool) -> bool:
    """As "Ann Lee" does "Ms Lee", "Acme Mills" "Acme", and "Blue Sky Bank" "BSB"."""
    more, fewer = _telling(long), _telling(short)
    if len(more) <= len(fewer) or ("and" in long and "and" not in short and is_person):
        return False
    if is_person:
        return set(fewer) <= set(more) and (bool(fewer) or set(short) <= set(long))
    initials = "".join(word[:1] for word in more if word not in ("of", "and", "for", "on", "&"))
    is_legal_name = more[: len(fewer)] == fewer and "of" not in more[len(fewer) :]
    return bool(fewer) and (is_legal_name or fewer == (initials,))
