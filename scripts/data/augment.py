"""More training documents, made from the ones there are."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from spacy.tokens import Doc

from spacy_jointcoref.english.words.lists import PARTICIPANT_PRONOUNS, PERSONAL_PRONOUNS, TITLES
from spacy_jointcoref.text.clusters import MENTIONS_KEY, read_clusters, read_info, write_clusters
from spacy_jointcoref.training.gold import COMPLETE

from .parsing import Labelled

_SYLLABLES = """
    a ba che dzi e fu gwa ha i ji kha lu mbe ndo o pra qui ro shi tsu u vya wa xo ye zu nga tha kwe
    rin dar mel son bek tul nam
""".split()
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b")
_THIRD_PERSON = PERSONAL_PRONOUNS - PARTICIPANT_PRONOUNS
_EXCERPT_SENTENCES, _EXCERPT_TOKENS = (1, 2, 2, 2, 3, 3, 4), 80


def invented_name(rng: random.Random) -> str:
    return "".join(rng.choices(_SYLLABLES, k=rng.randint(2, 4))).capitalize()


def in_lower_case(item: Labelled) -> Labelled:
    """As people type in chats. A letter whose lower case is longer stays, to keep the offsets."""
    return replace(item, text="".join(c.lower() if len(c.lower()) == 1 else c for c in item.text))


def excerpts(doc: Doc, rng: random.Random) -> Iterator[Doc]:
    """A few sentences that make sense alone, as the short texts that users try do.

    Whole documents teach that little near the start of a text refers back.
    """
    clusters = [sorted((s.start, s.end) for s in group) for group in read_clusters(doc)]  # type: ignore[attr-defined]
    edges, first = [*(sentence.start for sentence in doc.sents), len(doc)], 0
    while first < len(edges) - 1:
        last = min(first + rng.choice(_EXCERPT_SENTENCES), len(edges) - 1)
        start, end = edges[first], edges[last]
        inside = [
            [(a - start, b - start) for a, b in own if start <= a < b <= end] for own in clusters
        ]
        inside, span = list(filter(None, inside)), doc[start:end]
        dangles = any(span[slice(*own[0])].text.lower() in _THIRD_PERSON for own in inside)
        has_link = any(len(own) > 1 for own in inside)
        is_whole = span.text.count('"') % 2 == 0 and span.text.count("“") == span.text.count("”")
        if dangles or not (has_link and is_whole and len(span) <= _EXCERPT_TOKENS):
            first += 1
            continue
        excerpt, info, first = span.as_doc(), read_info(doc), last
        write_clusters(excerpt, inside, source=info["source"], scope=info.get("scope", COMPLETE))
        yield excerpt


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


def common_words(items: Sequence[Labelled]) -> set[str]:
    return {word for item in items for word in re.findall(r"\b[a-z]+\b", item.text)}


def with_unfamiliar_names(
    item: Labelled, rng: random.Random, common: Iterable[str] = ()
) -> Labelled:
    """A copy in which the people and firms have invented names, which no table knows.

    The `common` words stay, as "Bank" does in a bank's name.
    """
    mentions = [(a, b) for a, b, kind in item.entities if kind in ("person", "organization")]
    if item.apart:
        mentions = [*item.apart, *(mention for cluster in item.clusters for mention in cluster)]
    names = {w for a, b in mentions for w in _CAPITALISED.findall(item.text[a:b]) if b - a < 25}
    kept = {*common, *TITLES, *PERSONAL_PRONOUNS}
    invented = {word: invented_name(rng) for word in sorted(names) if word.lower() not in kept}
    return item.edited(lambda text: _CAPITALISED.sub(lambda w: invented.get(w[0], w[0]), text))
