"""Mends the parse where it cuts one name into a list, or runs two names together.

The tokens are changed in place, so this comes before anything else reads them.
"""

import re
from collections.abc import Iterator

import numpy as np

from ...arrays import Bools
from ...text.tokens import Tokens
from ..words.labels import DEP, ENTITY, TAG
from ..words.lists import ALL_TITLES, BODIES, POSTS
from ..words.tables import CLEAR_GENDERS, NOUN_SUPERSENSES, Lexicon

# These match a letter for each token: N is a capitalised word, K a body or a post, t "the",
# o "of", f "for" or "on", and 2 "to".
_LISTED_NAME = re.compile(r"tN+(?:,N+)+,?&N+K|tN*K[fo]N+(?:,N+)+,?&N+|tN*KfN+&N+")
_POST_AND_HOLDER = re.compile(r"K[of2]t?(N[NK]{2,})")
_LETTERS = {
    ",": (",",), "&": ("and", "&"), "t": ("the",), "o": ("of",), "f": ("for", "on"), "2": ("to",),
}  # fmt: skip
_PERSON = NOUN_SUPERSENSES.index("person")
_REACH = 60  # tokens


def join_listed_names(tokens: Tokens) -> None:
    """Makes one flat name of "the Health, Sport and Culture Committee"."""
    is_body = tokens.among(tokens.word, BODIES) & tokens.capitalised
    for match in _matches(tokens, _LISTED_NAME, is_body):
        start, end = match.span()
        _attach(tokens, start, end, start + match[0].index("K"))
        tokens.dep[start] = DEP["det"]
        tokens.tag[start + 1 : end][tokens.capitalised[start + 1 : end]] = TAG["NNP"]
        _label(tokens, start, end, "ORG")


def part_posts_from_holders(tokens: Tokens, lexicon: Lexicon) -> None:
    """In "Mayor of Leeds Ann Lee", makes the name an apposition, and "Leeds" the post's own."""
    for match in _matches(tokens, _POST_AND_HOLDER, tokens.among(tokens.word, POSTS)):
        _part(tokens, lexicon, match.start(), *match.span(1))


def _matches(tokens: Tokens, pattern: re.Pattern[str], is_key: Bools) -> Iterator[re.Match[str]]:
    """Within the sentences that have a key word."""
    if not is_key.any():
        return
    letters = np.where(is_key, b"K", np.where(tokens.capitalised, b"N", b" "))
    for letter, words in _LETTERS.items():
        letters[tokens.among(tokens.word, words)] = letter.encode()
    spelled = letters.tobytes().decode()
    for sentence in np.unique(tokens.sentence[is_key]).tolist():
        edges = np.searchsorted(tokens.sentence, (sentence, sentence + 1))
        yield from pattern.finditer(spelled, *edges.tolist())


def _part(tokens: Tokens, lexicon: Lexicon, post: int, start: int, end: int) -> None:
    last, entries = end - 1, lexicon.rows(tokens.words[start:end])
    is_given = np.isin(lexicon["name_gender"][entries], CLEAR_GENDERS)
    is_person = tokens.ent_type[start:end] == ENTITY["PERSON"]
    is_place = tokens.ent_type[start:end] == ENTITY["GPE"]
    opens_name = is_given | (is_person & tokens.ent_begins[start:end])
    opens_name |= tokens.among(tokens.word[start:end], ALL_TITLES)
    is_surname = is_person[-1] or lexicon["supersense"][entries[-1]] in (0, _PERSON)
    is_run_together = tokens.head[start] == last or is_place[0]
    # The whole may be one name, as in "secretary to Ann Mary Lee".
    if (is_given[0] and not is_place[0]) or not (is_surname and is_run_together):
        return
    if not len(openings := np.flatnonzero(opens_name[1:-1] & ~is_place[1:-1])):
        return
    name = start + 1 + int(openings[0])
    _attach(tokens, post, end, post)
    tokens.head[post + 2 : name], tokens.head[name - 1] = name - 1, post + 1
    tokens.head[name:last] = last
    tokens.dep[[post + 1, name - 1, last]] = DEP["prep"], DEP["pobj"], DEP["appos"]
    _label(tokens, start, name, "GPE" if is_place[0] else "ORG")
    _label(tokens, name, end, "PERSON")


def _attach(tokens: Tokens, start: int, end: int, head: int) -> None:
    """Hangs a range, and all that hung on it, on one of its words, which takes its place."""
    rows, parents = np.arange(start, end), tokens.head[start:end]
    tops = rows[(parents < start) | (parents >= end) | (parents == rows)].tolist()
    top = max(tops, key=lambda row: (-_depth(tokens, row), tokens.dep[row] == DEP["nsubj"], row))
    parent, dep = head if tokens.head[top] == top else tokens.head[top], tokens.dep[top]
    near = tokens.head[max(start - _REACH, 0) : end + _REACH]
    near[(near >= start) & (near < end)] = head
    tokens.head[rows], tokens.dep[rows] = head, DEP["compound"]
    tokens.head[head], tokens.dep[head] = parent, dep


def _depth(tokens: Tokens, row: int) -> int:
    depth = 0
    while tokens.head[row] != row and depth < _REACH:
        row, depth = tokens.head[row], depth + 1
    return depth


def _label(tokens: Tokens, start: int, end: int, entity: str) -> None:
    tokens.ent_type[start:end] = ENTITY[entity]
    tokens.ent_begins[start:end] = np.arange(start, end) == start
