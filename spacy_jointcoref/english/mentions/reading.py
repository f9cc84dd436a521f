"""From Docs to the attribute table."""

from collections.abc import Sequence

from spacy.tokens import Doc

from ...text.tokens import Tokens
from ..speech.finder import Speech, find_speech
from .finder import Finder, check_parsed, find_mentions
from .phrases import Phrases
from .table import Mentions


def read_phrases(docs: Sequence[Doc], finder: Finder) -> tuple[Tokens, Phrases, Speech]:
    for doc in docs:
        check_parsed(doc)
    tokens = Tokens(docs)
    speech = find_speech(tokens)
    return tokens, find_mentions(tokens, speech, finder), speech


def read_mentions(docs: Sequence[Doc], finder: Finder) -> Mentions:
    return Mentions(*read_phrases(docs, finder), finder)
