"""More training documents, made from the ones there are."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from spacy.tokens import Doc

from spacy_jointcoref.clusters import MENTIONS_KEY, read_clusters
from spacy_jointcoref.english.words import TITLES

from .parsing import Labelled

_SYLLABLES = """
    a ba che dzi e fu gwa ha i ji kha lu mbe ndo o pra qui ro shi tsu u vya wa xo ye zu nga tha kwe
    rin dar mel son bek tul nam
""".split()


def invented_name(rng: random.Random) -> str:
    return "".join(rng.choices(_SYLLABLES, k=rng.randint(2, 4))).capitalize()


def in_lower_case(item: Labelled) -> Labelled:
    """As people type in chats. A letter whose lower case is longer stays, to keep the offsets."""
    return replace(item, text="".join(c.lower() if len(c.lower()) == 1 else c for c in item.text))


def with_given_mentions(docs: Sequence[Doc], rng: random.Random) -> list[Doc]:
    """Copies in which the user supplies the mentions: the key's, and at times other phrases too.

    Without those others, the model would learn that a given mention is never a singleton.
    """
    copies = [doc.copy() for doc in docs]
    for doc in copies:
        spans = {span.root.i: span for span in doc.noun_chunks} if rng.random() < 0.1 else {}
        gold = [span for cluster in read_clusters(doc) for span in cluster]  # type: ignore[attr-defined]
        heads = {span.root.i for span in gold}
        doc.spans[MENTIONS_KEY] = gold + [span for head, span in spans.items() if head not in heads]
    return copies


def with_unfamiliar_names(snippet: Labelled, rng: random.Random) -> Labelled:
    """A GAP snippet in which its two people have invented names, which no table knows."""
    mentions = [*snippet.apart, *(mention for cluster in snippet.clusters for mention in cluster)]
    named = (snippet.text[slice(*mention)] for mention in mentions if mention != snippet.apart[0])
    known = {word for name in named for word in re.findall(r"\b[A-Z][a-z]+\b", name)}
    invented = {word: invented_name(rng) for word in sorted(known) if word.lower() not in TITLES}

    def renamed(text: str) -> str:
        return re.sub(r"\b[A-Z][a-z]+\b", lambda word: invented.get(word[0], word[0]), text)

    def moved(mention: tuple[int, int]) -> tuple[int, int]:
        start, end = (len(renamed(snippet.text[:offset])) for offset in mention)
        return start, end

    return replace(
        snippet,
        text=renamed(snippet.text),
        clusters=[list(map(moved, cluster)) for cluster in snippet.clusters],
        apart=list(map(moved, snippet.apart)),
    )
