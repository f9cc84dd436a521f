"""Chooses which of an entity's stored names stands for a mention, and words it for that place."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, replace

from spacy.tokens import Doc, Token

from ...text.entities import Cluster, Entities, Mention
from ..names.entity_names import share_a_word
from ..words.rewriting_words import FIRST_SINGULAR, PARTICIPANTS, SUBJECT_FORMS, THIRD_PERSON
from ..words.speech_words import CHAT_ROLES
from .grammar import is_possessive, plain, possessive

_SURELY_THE_SAME = 0.8
_DEEPEST_NESTING = 2
"""As in "Ann's brother's wife"."""


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    source: Mention | None = None
    """None for a speaker's label, and for the members of a plural."""
    positions: range = range(0)
    is_proper: bool = True
    is_plural: bool = False


class Namer:
    def __init__(self, doc: Doc, index: Entities) -> None:
        self.doc, self.index = doc, index

    def best(self, cluster: Cluster) -> Name | None:
        """The entity's name, if it has one that can be pasted."""
        if "best" not in cluster.memo:
            cluster.memo["best"] = None  # in case a user has made a plural its own member
            best = cluster.named_by and self.name_of(cluster.named_by)
            if cluster.known_name:
                named = (m for m in cluster.mentions if m.name)
                source = next(named, cluster.mentions[0])
                best = Name(cluster.known_name, source, is_plural=source.number == "plural")
            elif not (best and best.is_proper):
                best = self._label(cluster) or self._joined(cluster) or best
            cluster.memo["best"] = best
        return cluster.memo["best"]

    def display(self, cluster: Cluster) -> str:
        """The best name, or else the first mention that is no verb."""
        name = self.best(cluster)
        if worded := name and self.worded(name, None, self.index.min_confidence):
            return worded
        first = min(cluster.mentions, key=lambda m: (m.kind == "verb", m.name is None))
        word = self.doc[first.head]
        return first.name.text if first.name else SUBJECT_FORMS.get(plain(word), word.lower_)

    def choices(self, mention: Mention) -> list[Name]:
        """The names that could stand for a mention, the safest first."""
        # A transcript's label outranks whatever else its speaker's "I" was linked to.
        turn, cluster = self.index.turn_at(mention.head), mention.cluster
        if turn and turn.label and self.doc[mention.head].lower_ in FIRST_SINGULAR:
            label = self.index.mention_at(turn.named_at) if turn.named_at >= 0 else None
            if turn.named_at >= 0 and (label is None or label.cluster is not cluster):
                return [Name(" ".join(turn.label.split()))]
        best, usable = self.best(cluster), self.usable(cluster)
        place = bisect_right(usable, mention.head, key=lambda name: name.positions[0])
        if best is None or place == 0 or cluster.known_name or cluster.members:
            return [best] if best else []
        if turn and turn.label and self.doc[mention.head].lower_ in PARTICIPANTS:
            return [best]
        # Where a cluster may have merged two entities, the name last used is the safer one.
        last = usable[place - 1]
        if last.source and self.doc[last.source.head].dep_ in ("attr", "oprd"):
            return [best]  # It says what someone is, and not who.
        if last.is_proper:
            is_other = not share_a_word(last.text, best.text)
        else:
            is_other = self.sameness(last.source, best.source) < _SURELY_THE_SAME
        return [last, best] if is_other else [best, last]

    def usable(self, cluster: Cluster) -> list[Name]:
        if "usable" not in cluster.memo:
            fit = (m for m in cluster.mentions if m.name and m.name.is_fit)
            cluster.memo["usable"] = list(map(self.name_of, fit))
        return cluster.memo["usable"]

    def name_of(self, mention: Mention) -> Name | None:
        if not (name := mention.name):
            return None
        is_plural = mention.number == "plural" or self.doc[mention.head].tag_ == "NNS"
        return Name(name.text, mention, range(name.start, name.end), name.is_proper, is_plural)

    def sameness(self, one: Mention | None, other: Mention | None) -> float:
        """The confidence of the link that first put the two head words in one cluster."""
        if not (one and other):
            return 1.0
        first, second = self.first_use(one), self.first_use(other)
        return 1.0 if first is second else max(first, second, key=lambda m: m.start).confidence

    def first_use(self, mention: Mention) -> Mention:
        """Its entity's first mention with the same head word."""
        memo = mention.cluster.memo
        if "first_uses" not in memo:
            memo["first_uses"] = {self.doc[m.head].lower: m for m in mention.cluster.mentions[::-1]}
        return memo["first_uses"][self.doc[mention.head].lower]

    def worded(self, name: Name, at: int | None, threshold: float, depth: int = 0) -> str | None:
        """The name as it should read at a token, with its own pronouns resolved.

        None where it cannot be said there, as one speaker's "my sister" in another's mouth.
        """
        done, rest = "", name.text
        for token in (self.doc[i] for i in name.positions if len(name.positions) > 1):
            word = plain(token)
            if token.tag_[:3] not in ("PRP", "") or token.ent_type_ == "WORK_OF_ART":
                continue
            is_foreign = (
                at is not None and word in PARTICIPANTS and not self.same_voice(token.i, at)
            )
            found = (word in THIRD_PERSON or is_foreign) and re.search(rf"(?i)\b{word}\b", rest)
            if found:
                resolved = self._inner_name(token, name, at, threshold, depth)
                if not resolved and is_foreign:
                    return None
                done += rest[: found.start()] + (resolved or found[0])
                rest = rest[found.end() :]
        return done + rest

    def in_place_of(
        self, pronoun: Token, name: Name, at: int | None, threshold: float, depth: int = 0
    ) -> str | None:
        """The worded name, in the pronoun's case."""
        if not is_possessive(pronoun):
            return self.worded(name, at, threshold, depth)
        worded = self.worded(self._as_owner(name), at, threshold, depth)
        # The tagger takes "the Sharks" for one thing.
        is_plural = name.is_plural or pronoun.lower_ in ("their", "theirs")
        return worded and possessive(worded, is_plural, self.index.apostrophe)

    def same_voice(self, position: int, other: int) -> bool:
        one, two = self.index.turn_at(position), self.index.turn_at(other)
        if one is None or two is None or one is two:
            return one is two
        if one.label or two.label:
            return one.label == two.label
        return one.named_at == two.named_at >= 0

    def _as_owner(self, name: Name) -> Name:
        """Ends before a preposition, since "the clinic in Leeds's director" reads as Leeds's."""
        if name.source and not name.is_proper:
            for token in self.doc[name.source.head + 1 : name.positions.stop]:
                if token.lower_ == "and":
                    break
                if token.dep_ == "prep" and token.lower_ != "of" and token.head.tag_[:1] == "N":
                    return replace(name, text=name.text.partition(f" {token.text} ")[0])
        return name

    def _inner_name(
        self, pronoun: Token, outer: Name, at: int | None, threshold: float, depth: int
    ) -> str | None:
        inner = self.index.mention_at(pronoun.i)
        if not inner or inner.kind != "pronoun" or inner.confidence < threshold:
            return None
        name = next(iter(self.choices(inner)), None) if depth < _DEEPEST_NESTING else None
        # "Tom and his wife" says who "his" is.
        if name is None or (name.source and name.source.head in outer.positions):
            return None
        return self.in_place_of(pronoun, name, at, threshold, depth + 1)

    def _joined(self, cluster: Cluster) -> Name | None:
        """The names of a plural's members: "Ines and Paulo"."""
        at, threshold = cluster.mentions[0].head, self.index.min_confidence
        names = (self.best(member) for member in cluster.members)
        texts = [name and self.worded(name, at, threshold) for name in names]
        if len(texts) < 2 or not all(texts):
            return None
        return Name(f"{', '.join(map(str, texts[:-1]))} and {texts[-1]}", is_plural=True)

    def _label(self, cluster: Cluster) -> Name | None:
        """The label of the turns in which the entity says "I"."""
        labels = Counter(
            turn.label
            for mention in cluster.mentions
            if self.doc[mention.head].lower_ in FIRST_SINGULAR
            and (turn := self.index.turn_at(mention.head))
            and turn.label
            and turn.label.lower() not in CHAT_ROLES
        )
        return Name(" ".join(labels.most_common(1)[0][0].split())) if labels else None
