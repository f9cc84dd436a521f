"""The people and things of a Doc."""

from collections import Counter
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..english.rewriting.choices import Namer
from ..errors import CorefError
from ..text.entities import Cluster, Mention
from .index import Index, index_of

_VOTES = {"pronoun": 3, "name": 2}
"""A text's own "she" says more than a guess from a name, and that more than one from a noun."""


class Entity:
    """One person or thing, with all that refers to it."""

    __slots__ = ("_cluster", "_namer")

    def __init__(self, namer: Namer, cluster: Cluster) -> None:
        self._namer = namer
        self._cluster = cluster

    @property
    def id(self) -> int | None:
        """The N of `doc.spans["coref_clusters_N"]`, or None for a singleton that has no cluster."""
        return self._cluster.id

    @property
    def name(self) -> str:
        """Its usual name, or else its first description, or else its pronoun."""
        return self._namer.display(self._cluster)

    @property
    def is_named(self) -> bool:
        """Whether it has a proper name, as "we" and "the plan" have not."""
        best = self._namer.best(self._cluster)
        return best is not None and best.is_proper and not self._cluster.members

    @property
    def proper_names(self) -> list[str]:
        """Each use of a proper name, in text order, without what describes it."""
        return [m.name.text for m in self._cluster.mentions if m.name and m.name.is_proper]

    @property
    def aliases(self) -> list[str]:
        """Its other names and descriptions, in order of first use."""
        spellings = {self.name.lower().removeprefix("the "): self.name}
        best = self._namer.best(self._cluster)
        for name in (mention.name for mention in self._cluster.mentions):
            if name and (best is None or name.text != best.text):
                spellings.setdefault(name.text.lower().removeprefix("the "), name.text)
        return list(spellings.values())[1:]

    @property
    def type(self) -> str:
        """person, organization, place, time, thing or unknown."""
        known = self._cluster.known_type
        return known if known != "unknown" else self._cluster.type or self._vote("type")

    @property
    def gender(self) -> str:
        """masculine, feminine, neuter or unknown."""
        return self._vote("gender")

    @property
    def number(self) -> str:
        """singular, plural or unknown."""
        return "plural" if self._cluster.members else self._vote("number")

    @property
    def mentions(self) -> list[Span]:
        return [self._namer.doc[mention.start : mention.end] for mention in self._cluster.mentions]

    @property
    def confidences(self) -> list[float]:
        """For each mention, how sure the resolver is of the link that joined it."""
        return [mention.confidence for mention in self._cluster.mentions]

    @property
    def members(self) -> list["Entity"]:
        """For a plural of entities named apart ("Ann met Tom. They left."), those entities."""
        return [Entity(self._namer, member) for member in self._cluster.members]

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as in the command's JSON Lines. Offsets count characters."""
        return {
            "id": self.id,
            "name": self.name,
            "aliases": self.aliases,
            "type": self.type,
            "mentions": [self._mention_to_dict(mention) for mention in self._cluster.mentions],
            "members": [member.id for member in self._cluster.members],
        }

    def _mention_to_dict(self, mention: Mention) -> dict[str, Any]:
        index = self._namer.index
        start, end = index.characters(mention.start, mention.end)
        confidence = round(float(mention.confidence), 4)
        return {"start": start, "end": end, "text": index.text[start:end], "confidence": confidence}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entity) and other._cluster is self._cluster

    def __hash__(self) -> int:
        return hash(self._cluster)

    def __repr__(self) -> str:
        return f"Entity(id={self.id}, name={self.name!r}, type={self.type!r})"

    def _vote(self, attribute: str) -> str:
        memo = self._cluster.memo
        if attribute not in memo:
            votes: Counter[str] = Counter()
            for mention in self._cluster.mentions:
                # "It" fits a firm as well as a thing, and "they" one person as well as many.
                weight = _VOTES.get(mention.kind, 1)
                if mention.kind == "pronoun" and mention.gender not in ("masculine", "feminine"):
                    weight = 0
                votes[getattr(mention, attribute)] += weight
            del votes["unknown"]
            memo[attribute] = max(votes, key=votes.__getitem__, default="unknown")
        return memo[attribute]


def find_entities(doc: Doc, singletons: bool = False) -> list[Entity]:
    """The Doc's entities in order of first mention; on request, those mentioned once too."""
    if not isinstance(doc, Doc):
        raise CorefError(f"find_entities takes a Doc, not {type(doc).__name__}. Pass nlp(text).")
    index = index_of(doc, thorough=True)
    namer = Namer(doc, index)
    clusters = [cluster for cluster in index.clusters if singletons or cluster.is_listed]
    clusters.sort(key=lambda cluster: (cluster.mentions[0].start, -cluster.mentions[0].end))
    return [Entity(namer, cluster) for cluster in clusters]


def entity_of(token_or_span: Token | Span) -> Entity | None:
    """The entity of the innermost mention that holds a token or a span, unless a singleton."""
    span = as_span(token_or_span, "entity_of")
    index = index_of(span.doc)
    mention = _mention_holding(span, index) if len(span) else None
    if mention is None or not mention.cluster.is_listed:
        return None
    return Entity(Namer(span.doc, index), mention.cluster)


def as_span(token_or_span: Token | Span, function: str) -> Span:
    if isinstance(token_or_span, Token):
        return token_or_span.doc[token_or_span.i : token_or_span.i + 1]
    if isinstance(token_or_span, Span):
        return token_or_span
    raise CorefError(
        f"{function} takes a Token or a Span, not {type(token_or_span).__name__}. "
        "Pass doc[i] or doc[start:end]."
    )


def _mention_holding(span: Span, index: Index) -> Mention | None:
    mention = index.mention_at(span.start)
    while mention is not None and mention.end < span.end:
        mention = mention.outer
    if mention is None and index.is_parsed:
        # The span may be the mention with a word more, as a noun chunk or an entity often is.
        root = span.root.i
        mention = index.mention_at(root)
        return mention if mention and mention.head == root and mention.kind != "verb" else None
    return mention
