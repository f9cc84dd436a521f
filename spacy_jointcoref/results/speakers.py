"""Who speaks each token of a Doc."""

from collections import Counter

import numpy as np
from spacy.tokens import Span, Token

from ..english.words.lists import PARTICIPANT_PRONOUNS
from ..text.clusters import read_info
from .entity import as_span
from .guesses import guess_mention
from .index import Cluster, Index, Mention, Turn, index_of
from .names import Namer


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


def mention_naming(position: int, index: Index) -> Mention | None:
    """The mention that a speaker's or an addressee's position stands for."""
    mention = index.mention_at(position) if position >= 0 else None
    return mention if mention and (mention.head == position or mention.kind == "name") else None


def speaker_name(turn: Turn, namer: Namer) -> str | None:
    if turn.label or turn.named_at < 0:
        return turn.label or None
    index = namer.index
    if mention := mention_naming(turn.named_at, index):
        name = _usual_name(mention.cluster, namer) or namer.display(mention.cluster, mention)
    else:
        name = _words_at(turn.named_at, namer)
    # "I" is a name for the narrator alone. In a quotation, it and "you" name nobody.
    is_narrator = name == "I" and index.turn_at(turn.named_at) is None
    return name if is_narrator or name.lower() not in PARTICIPANT_PRONOUNS else None


def _usual_name(cluster: Cluster, namer: Namer) -> str | None:
    if cluster.known_name:
        return cluster.known_name
    if "usual_name" not in cluster.memo:
        stored = (
            name
            for position, name in read_info(namer.doc).get("usual_names", ())
            if (mention := mention_naming(position, namer.index)) and mention.cluster is cluster
        )
        cluster.memo["usual_name"] = next(stored, None) or _usual_description(cluster, namer)
    return cluster.memo["usual_name"]


def _usual_description(cluster: Cluster, namer: Namer) -> str | None:
    """For someone with no name, "the porter" rather than "a porter with a lamp"."""
    names = namer.names(cluster)
    counts = Counter(name.text for name in names if name.text.startswith("the "))
    if not counts or any(name.is_proper for name in names):
        return None
    return max(sorted(counts, key=len), key=counts.__getitem__)


def _words_at(position: int, namer: Namer) -> str:
    """The phrase that names a speaker who is no mention."""
    doc, index = namer.doc, namer.index
    head = doc[position]
    start = head.left_edge.i if index.is_parsed else head.i
    guess = guess_mention(doc[start : head.i + 1], index.is_parsed)
    known = (guess.kind, guess.type, guess.gender, guess.number, 1.0)
    return namer.name_of(Mention(Cluster(None), start, head.i + 1, head.i, *known)).text
