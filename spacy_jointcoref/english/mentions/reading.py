"""From Docs to the table of mentions."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ...arrays import Bools
from ...text.language import foreign_sentences
from ...text.tokens import Tokens
from ..names.finder import find_cast
from ..names.repairs import join_listed_names, part_posts_from_holders
from ..speech.finder import Speech, find_speech
from .agreement import Stated
from .finder import Finder, check_parsed, find_mentions
from .phrases import Phrases
from .rules import is_pronoun
from .table import Mentions


class Reading(NamedTuple):
    tokens: Tokens
    speech: Speech
    phrases: Phrases
    is_foreign: Bools
    """For each Doc, whether it is in another language."""


def read_phrases(docs: Sequence[Doc], finder: Finder) -> Reading:
    for doc in docs:
        check_parsed(doc)
    tokens, lexicon = Tokens(docs), finder.lexicon
    join_listed_names(tokens)
    part_posts_from_holders(tokens, lexicon)
    speech = find_speech(tokens)
    sentences, is_foreign = foreign_sentences(tokens, lexicon, lexicon.rows(tokens.strings))
    # In a foreign sentence of an English text a name is still a name, but "he" is another word.
    unread = sentences[tokens.sentence]
    if unread.any():
        unread &= is_foreign[tokens.doc] | is_pronoun(tokens)
    return Reading(tokens, speech, find_mentions(tokens, speech, finder, unread), is_foreign)


def mention_table(reading: Reading, finder: Finder, stated: Stated | None = None) -> Mentions:
    tokens, speech, phrases, _ = reading
    cast = find_cast(tokens, finder.lexicon, speech.segment)
    return Mentions(tokens, phrases, speech, cast, finder, stated)


def read_mentions(docs: Sequence[Doc], finder: Finder) -> Mentions:
    return mention_table(read_phrases(docs, finder), finder)
