"""Whom a letter greets and who signs it."""

import numpy as np

from ...arrays import Bools, Ints, gather, is_run_start
from ..mentions.kinds import NAME, ORGANIZATION, PLACE
from ..mentions.parties import TRANSCRIPT_TURN
from ..mentions.table import Mentions
from .registry import links_to

_GREETINGS = ("dear", "dearest", "hi", "hello", "hey")
_CLOSINGS = (
    "regards", "sincerely", "faithfully", "truly", "yours", "wishes", "best", "thanks", "cheers",
    "love", "warmly",
)  # fmt: skip
_MOST_CLOSING_WORDS = 4
_CHARACTERS_READ = 80
_REACH = 300
"""In tokens, from the name to its pronoun."""


def letter_links(m: Mentions) -> Ints:
    """Rows of (earlier, later): a recipient and "you", or the last "I" and a signature."""
    tokens, is_own_voice = m.tokens, m.parties.voice <= TRANSCRIPT_TURN
    is_name = is_own_voice & (m.kind == NAME) & ~m.coordinated
    greets = tokens.among(tokens.word, _GREETINGS) & is_run_start(tokens.block)
    is_set_off = tokens.among(gather(tokens.word, m.end), (",", ":", "!"))
    follows = gather(greets, m.start - 1) & (m.start > tokens.doc_starts[m.doc])
    # The parser often takes "Dear" for part of the name.
    follows |= greets[m.start] & (m.head > m.start)
    greeted = is_name & follows & is_set_off
    signing = _signatures(m, is_name & ~np.isin(m.agreement.type, (ORGANIZATION, PLACE)))
    # Each greeting and each signature bounds a letter, which has one writer.
    letter = np.cumsum(greeted | is_run_start(m.doc)) + np.cumsum(signing) - signing
    letter = letter * (m.parties.speaker.max(initial=0) + 1) + m.parties.speaker
    links = np.concatenate(
        (
            _adjacent(greeted, is_own_voice & m.of_family("you")),
            _adjacent(is_own_voice & m.of_family("I"), signing),
        )
    )
    earlier, later = links.T
    is_near = (letter[earlier] == letter[later]) & (m.start[later] - m.start[earlier] < _REACH)
    in_mail = np.array([layout.is_mail for layout in tokens.layouts])[m.doc]
    is_reader = in_mail & is_own_voice & m.of_family("you")
    return np.concatenate((links_to(np.where(is_reader, m.parties.named_by, -1)), links[is_near]))


def _signatures(m: Mentions, is_name: Bools) -> Bools:
    """A name that is a whole line, under a short line such as "Best regards,"."""
    tokens = m.tokens
    found = is_name & tokens.among(gather(tokens.word, m.start - 1), (",",))
    found &= tokens.among(gather(tokens.word, np.maximum(m.start - 2, -1)), _CLOSINGS)
    for number in np.flatnonzero(found).tolist():
        text = tokens.texts[m.doc[number]]
        start, end = tokens.start_char[m.start[number]], tokens.end_char[m.end[number] - 1]
        above, _, indent = text[max(start - _CHARACTERS_READ, 0) : start].rpartition("\n")
        closing = above.rstrip().rpartition("\n")[2].strip()
        rest = text[end : end + _CHARACTERS_READ].partition("\n")[0]
        is_alone = not indent.strip() and "\n" not in text[start:end] and not rest.strip(" \t\r.")
        found[number] = (
            is_alone and closing[:1].isupper() and len(closing.split()) <= _MOST_CLOSING_WORDS
        )
    return found


def _adjacent(firsts: Bools, seconds: Bools) -> Ints:
    """The pairs of a first and a second with none of either between them."""
    either = np.flatnonzero(firsts | seconds)
    pairs = np.column_stack((either[:-1], either[1:]))
    return pairs[firsts[pairs[:, 0]] & seconds[pairs[:, 1]]]
