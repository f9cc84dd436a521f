"""The last message of a chat, with names in the place of its pronouns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from spacy.language import Language

from ..corpus.turns import MACHINE_ROLES, field_of, join_turns, text_of
from ..english.words.rewriting_words import THIRD_PERSON
from ..errors import CorefError
from ..text.layout import read_layout
from ..text.long_texts import parse_and_resolve, split_text
from .index import Index, index_of
from .resolved import Options, ResolvedText, resolve_characters

_MOST_MESSAGES = 12
_LAST_ANSWER, _EARLIER_ANSWER, _QUESTION = 250, 80, 500
"""The characters that are kept of a message, so that a usual chat fits the encoder's window."""
_MOST_READ = 20_000
_LAST_RESORT = 0.4
"""A search for a bare pronoun finds nothing, so the likeliest topic will do."""


def resolve_turn(
    nlp: Language,
    messages: Iterable[Any],
    *,
    min_confidence: float | None = None,
    first_and_second_person: bool = False,
    descriptions: bool = False,
    once: bool = False,
) -> ResolvedText:
    """Rewrites a chat's last message so that it stands alone, as before a search.

    The edits count from that message's start. An edit's `source` is None where the name came from
    an earlier message. The options are those of `resolve_text`.

    Args:
        nlp: A pipeline that has `joint_coref`.
        messages: Each has a `role` and a `content`, which is a string or a list of parts.
    """
    options = Options(min_confidence, first_and_second_person, descriptions, once)
    latest = _latest_first(messages)
    asker, last = next(latest, ("", ""))
    history = list(_openings(islice(latest, _MOST_MESSAGES), asker))
    every = tuple(turn for turn, _ in history)
    brief = tuple(turn for turn, is_long_earlier in history if not is_long_earlier)
    questions = tuple((role, said) for role, said in every if role == "user")
    last_resort = _LAST_RESORT if min_confidence is None else min_confidence
    # A long answer's nouns draw the doubt, so each try reads other parts, until a name is pasted.
    tries = ((brief, min_confidence), (every, min_confidence), (questions, last_resort))
    for turns, least in dict.fromkeys(tries):
        own = replace(options, min_confidence=least)
        resolved, has_pronoun = _resolve_last(nlp, [("user", last), *turns], own)
        if resolved.edits or not has_pronoun:
            break
    return resolved


def _openings(
    history: Iterable[tuple[str, str]], asker: str
) -> Iterator[tuple[tuple[str, str], bool]]:
    """Each message as a shortened turn, and whether it is a long answer before the last answer."""
    is_earlier = False
    for role, said in history:
        if role == asker:
            yield ("user", _shortened(said, _QUESTION)), False
        else:
            opening = _shortened(said, _EARLIER_ANSWER if is_earlier else _LAST_ANSWER)
            yield ("assistant", opening), is_earlier and len(said) > _LAST_ANSWER
            is_earlier = True


def _resolve_last(
    nlp: Language, latest_first: list[tuple[str, str]], options: Options
) -> tuple[ResolvedText, bool]:
    """The last turn, and whether it has a pronoun."""
    text, turns = join_turns(latest_first[::-1])
    doc = parse_and_resolve(nlp, text, turns=turns)
    start, index = len(text) - len(latest_first[0][1]), index_of(doc)
    _prefer_own_words(index)
    resolved = resolve_characters(doc, index, start, len(text), options)
    edits = (replace(edit, source=_moved(edit.source, start)) for edit in resolved.edits)
    has_pronoun = any(token.idx >= start and token.lower_ in THIRD_PERSON for token in doc)
    return ResolvedText(resolved.text, tuple(edits)), has_pronoun


def _latest_first(messages: Iterable[Any]) -> Iterator[tuple[str, str]]:
    """The role and text of each message that a person writes or reads."""
    if isinstance(messages, str | dict) or not isinstance(messages, Iterable):
        messages = [None]
    for message in reversed(messages if isinstance(messages, Sequence) else list(messages)):
        role, said = field_of(message, "role"), text_of(field_of(message, "content"))
        if role in MACHINE_ROLES:
            continue
        if not isinstance(role, str) or said is None:
            raise CorefError(
                'resolve_turn takes a list of messages like {"role": "user", "content": "Hi"}. '
                "Give each a role, and as its content a string or a list of parts."
            )
        # A user who sends only a picture has still had the last word.
        if said.strip() or role == "user":
            yield role, said


def _shortened(text: str, size: int) -> str:
    """The opening, without blocks of code. One that was left open would hide all that follows."""
    text = text[:_MOST_READ] + "\n"
    for start, end in reversed(read_layout(text).opaque):
        if "\n" in text[start:end]:
            text = text[:start] + text[end:]
    return next(split_text(text.strip(), size)).rstrip()


def _prefer_own_words(index: Index) -> None:
    """Someone who asked about "avocados" wants that word, and not the answer's "the fruits"."""
    asked = [range(turn.start, turn.end) for turn in index.turns if turn.label == "user"]
    for cluster in index.clusters:
        named = [m for m in cluster.mentions if m.name and m.name.is_fit]
        own = [m for m in named if any(m.head in turn for turn in asked)]
        for mention in named if own else ():
            if mention not in own and mention.name and not mention.name.is_proper:
                mention.name = None
        if own and not (cluster.named_by and cluster.named_by.name):
            cluster.named_by = own[0]


def _moved(source: tuple[int, int] | None, start: int) -> tuple[int, int] | None:
    return (source[0] - start, source[1] - start) if source and source[0] >= start else None
