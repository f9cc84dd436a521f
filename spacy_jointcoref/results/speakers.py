"""Who speaks each token of a Doc."""

import numpy as np
from spacy.tokens import Span, Token

from ..english.rewriting.choices import Namer
from ..english.words.lists import PARTICIPANT_PRONOUNS
from ..text.entities import Entities, Mention, Turn
from .entity import as_span
from .index import index_of


def speaker_of(token_or_span: Token | Span) -> str | None:
    """The label or name of who says it. None in narration, or if unknown, or if several speak."""
    span = as_span(token_or_span, "speaker_of")
    index = index_of(span.doc)
    numbers = np.unique(index.innermost_turn[span.start : span.end]).tolist()
    turns = [index.turns[number] for number in numbers if number >= 0]
    # Who quotes someone else is still the speaker of the whole.
    outer = [turn for turn in turns if turn.start <= span.start and span.end <= turn.end]
    speakers = {speaker_name(turn, Namer(span.doc, index)) for turn in outer[:1] or turns}
    return speakers.pop() if len(speakers) == 1 else None


def mention_naming(position: int, index: Entities) -> Mention | None:
    """The mention that a speaker's or an addressee's position stands for."""
    mention = index.mention_at(position) if position >= 0 else None
    return mention if mention and (mention.head == position or mention.kind == "name") else None


def speaker_name(turn: Turn, namer: Namer) -> str | None:
    if turn.label or turn.named_at < 0:
        return turn.label or None
    index = namer.index
    if mention := mention_naming(turn.named_at, index):
        name = namer.display(mention.cluster)
    else:
        name = _words_at(namer.doc[turn.named_at])
    # "I" is a name for the narrator alone. In a quotation, it and "you" name nobody.
    is_narrator = name == "I" and index.turn_at(turn.named_at) is None
    is_narrator &= namer.doc[turn.named_at].lower_.rstrip(".") in PARTICIPANT_PRONOUNS
    return name if is_narrator or name.lower() not in PARTICIPANT_PRONOUNS else None


def _words_at(head: Token) -> str:
    """The phrase that names a speaker who is no mention."""
    words = head.doc[head.left_edge.i if head.dep_ else head.i : head.i + 1]
    is_common = words[0].tag_ in ("DT", "PRP", "PRP$") and words[0].text != "I"
    text = " ".join(words.text.split())
    return text[:1].lower() + text[1:] if is_common else text
