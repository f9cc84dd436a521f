"""Decides which mentions are replaced, and by what."""

from bisect import bisect_left
from dataclasses import dataclass, replace

from spacy.tokens import Span, Token

from ...errors import CorefError
from ...text.clusters import ShortName
from ...text.entities import Cluster, Entities, Mention
from ..words.defining_words import NAMING_VERBS
from ..words.lists import ORGANIZATION_NOUNS, WORK_NOUNS
from ..words.rewriting_words import (
    DEFINITE_ARTICLES,
    DONE_TO_THINGS,
    FIRST_PLURAL,
    FIRST_SINGULAR,
    PARTICIPANTS,
    SUBJECT_FORMS,
    TAKE_PLAIN_VERB,
    THIRD_PERSON,
)
from . import grammar
from .choices import Name, Namer

_INTRODUCTION_TOKENS = 7
_SURE_OF_LATER_NAME = 0.9
"""A name that the reader has not yet met needs this confidence, unless the user sets one."""


@dataclass(frozen=True, slots=True)
class Options:
    """The keyword arguments of `resolve_text`."""

    min_confidence: float | None
    first_and_second_person: bool
    descriptions: bool
    once: bool

    def __post_init__(self) -> None:
        least = self.min_confidence
        if least is not None and not (isinstance(least, int | float) and 0 <= least <= 1):
            raise CorefError(f"min_confidence is {least!r}. Give a number from 0 to 1.")


@dataclass(frozen=True, slots=True)
class Change:
    """Replaces a run of tokens."""

    start: int
    end: int
    text: str
    entity_id: int | None
    source: Mention | None
    confidence: float


def rewrite(span: Span, index: Entities, options: Options) -> list[Change]:
    rewriter = _Rewriter(span, index, options)
    first, last = bisect_left(index.starts, span.start), bisect_left(index.starts, span.end)
    for mention in index.mentions[first:last]:
        if mention.end <= span.end and not (options.once and rewriter.has_named(mention.cluster)):
            rewriter.visit(mention)
    return rewriter.changes


class _Rewriter:
    def __init__(self, span: Span, index: Entities, options: Options) -> None:
        self.span, self.doc, self.index = span, span.doc, index
        self.namer = Namer(span.doc, index)
        given = options.min_confidence
        self.threshold = index.min_confidence if given is None else given
        self.description_threshold = index.min_description_confidence if given is None else given
        self.later_threshold = _SURE_OF_LATER_NAME if given is None else given
        participants = options.first_and_second_person
        self.pronouns = THIRD_PERSON | PARTICIPANTS if participants else THIRD_PERSON
        self.descriptions = options.descriptions
        self.changes: list[Change] = []
        self.named: set[Cluster] = set()
        self._changed: set[int] = set()

    def has_named(self, cluster: Cluster) -> bool:
        return cluster in self.named or (
            bool(cluster.members) and self.named.issuperset(cluster.members)
        )

    def visit(self, mention: Mention) -> None:
        if mention.kind == "pronoun":
            if mention.end - mention.start == 1 or self._is_alone(mention):
                self._replace_pronoun(mention, self.doc[mention.head])
        elif mention.name and mention.cluster.id is not None:
            name = self.namer.best(mention.cluster)
            if name is None:
                return
            if mention.name.is_proper or mention is name.source or not name.is_proper:
                self.named.add(mention.cluster)
            elif self.descriptions:
                self._replace_description(mention, mention.name, name)

    def _is_alone(self, mention: Mention) -> bool:
        others = (
            token for token in self.doc[mention.start : mention.end] if token.i != mention.head
        )
        return all(not token.is_alpha or token.lower_ in ("all", "both") for token in others)

    def _replace_pronoun(self, mention: Mention, pronoun: Token) -> None:
        word = grammar.plain(pronoun)
        if word not in self.pronouns or _is_inside_own_entity(mention):
            return
        if grammar.must_stay(pronoun) or grammar.means_nothing(pronoun):
            return
        if word in PARTICIPANTS and grammar.binds_reflexive(pronoun):
            return
        for name in self.namer.choices(mention):
            if not self._can_stand_for(name, mention):
                continue
            short = self._shortened(name, mention.cluster)
            if text := self.namer.in_place_of(pronoun, short, pronoun.i, self.threshold):
                if (confidence := self._confidence(mention, name)) >= self.threshold:
                    self._paste(mention, name, text, confidence)
                return

    def _shortened(self, name: Name, cluster: Cluster) -> Name:
        if cluster.short_name and cluster in self.named and name is self.namer.best(cluster):
            return name if cluster.known_name else replace(name, text=cluster.short_name)
        return name

    def _can_stand_for(self, name: Name, pronoun: Mention) -> bool:
        word, source = grammar.plain(self.doc[pronoun.head]), name.source
        if word in FIRST_PLURAL:
            if source is None or source.type == "person":
                return name.is_plural
            # One speaker's "we" is not another's.
            other = self.index.turn_at(source.head)
            return not other or self.namer.same_voice(source.head, pronoun.head)
        if word in ("it", "its") and source and not name.is_proper and pronoun.confidence < 1:
            return source.number != "plural"
        if SUBJECT_FORMS.get(word) not in ("he", "she") or source is None:
            return True
        if name.is_plural and " and " in name.text:
            return False
        # A corpus and the user's own links are sure, and outrank any guess.
        return pronoun.confidence == 1 or not self._is_thing(name, source)

    def _is_thing(self, name: Name, source: Mention) -> bool:
        """Whether it is a firm or a work, which no "he" or "she" is."""
        head, cluster = self.doc[source.head], source.cluster
        if cluster.known_type != "unknown":
            return cluster.known_type != "person"
        if not name.is_proper:
            return head.lower_ in ORGANIZATION_NOUNS or head.lower_ in WORK_NOUNS
        if (key := f"is_thing {head.lower_}") not in cluster.memo:
            uses = [m for m in cluster.mentions if self.doc[m.head].lower == head.lower]
            verbs = (self.doc[m.head].head for m in uses if self.doc[m.head].dep_ == "nsubjpass")
            is_made = any(
                verb.lemma_ in DONE_TO_THINGS and "prt" not in {part.dep_ for part in verb.rights}
                for verb in verbs
            )
            is_other = all(use.type not in ("person", "unknown") for use in uses)
            cluster.memo[key] = is_made or is_other
        return cluster.memo[key]

    def _paste(self, mention: Mention, name: Name, text: str, confidence: float) -> None:
        """Puts a name in a pronoun's place, and makes its verbs agree."""
        pronoun = self.doc[mention.head]
        text = grammar.capitalised_like(text, pronoun)
        turns_singular = grammar.plain(pronoun) in TAKE_PLAIN_VERB and not name.is_plural
        end = pronoun.i + 1
        if contraction := grammar.spelled_out(pronoun):
            verb = contraction[1]
            if end < self.span.end:
                text += " " + (grammar.third_singular(verb) if turns_singular else verb)
                end += 1
        if self._add(Change(pronoun.i, end, text, mention.cluster.id, name.source, confidence)):
            self.named.add(mention.cluster)
            for agreeing in grammar.agreeing_verbs(pronoun) if turns_singular else ():
                form = grammar.third_singular(agreeing.text)
                if agreeing.is_alpha and form != agreeing.text:
                    self._add(Change(agreeing.i, agreeing.i + 1, form, None, None, confidence))

    def _replace_description(self, mention: Mention, own: ShortName, name: Name) -> None:
        first, head = self.doc[mention.start], self.doc[mention.head]
        if first.lower_ not in DEFINITE_ARTICLES or _says_something(first, head):
            return
        end = own.end
        rest = self.doc[end : mention.end]
        has_clitic = len(rest) == 1 and grammar.plain(rest[0]) in ("'s", "'")
        # What a comma sets off can stay: "the show, which began in May,".
        is_whole = (
            own.start == mention.start
            and end <= mention.end
            and (len(rest) == has_clitic or (rest[0].text == "," and not _holds_name(rest[1:3])))
        )
        if not (own.is_fit and is_whole) or _is_inside_own_entity(mention):
            return
        if self._introduces_name(mention, end):
            return
        if name.source and mention.start <= name.source.head < mention.end:
            return
        if first.i and self.doc[first.i - 1].is_quote and self.doc[end : end + 1].text in '"”':
            return
        if mention.number == "plural" and not (name.is_plural or name.text.endswith("s")):
            return
        if not _may_describe(self.doc[mention.start : end], mention, name):
            return
        sameness = 1.0 if mention.cluster.known_name else self.namer.sameness(mention, name.source)
        confidence = min(self._confidence(mention, name), sameness)
        text = self.namer.worded(self._shortened(name, mention.cluster), head.i, self.threshold)
        if text and confidence >= self.description_threshold:
            if has_clitic:
                text = grammar.possessive(text, name.is_plural, self.index.apostrophe)
            text = grammar.capitalised_like(text, first)
            named = (text, mention.cluster.id, name.source, confidence)
            if self._add(Change(mention.start, end + has_clitic, *named)):
                self.named.add(mention.cluster)

    def _introduces_name(self, mention: Mention, end: int) -> bool:
        """As in "the airline, Qantas" or "the man named Lee", which the parser often splits."""
        for token in self.doc[end : end + _INTRODUCTION_TOKENS]:
            named = self.index.mention_at(token.i)
            if named and named.cluster is mention.cluster and named.kind == "name":
                return True
            is_verb = token.pos_ in ("VERB", "AUX") and token.lower_ not in NAMING_VERBS
            if token.is_sent_start or (is_verb and token.tag_ != "VBG"):
                break
        return False

    def _confidence(self, mention: Mention, name: Name) -> float:
        turn = self.index.turn_at(mention.head)
        is_speaker = self.doc[mention.head].lower_ in FIRST_SINGULAR
        if is_speaker and turn and turn.label.lower() == name.text.lower():
            return 1.0
        if not name.source or name.source.start <= mention.start:
            return mention.confidence
        # The name reached this mention only through the link of its first use.
        uses = (
            use for use in self.namer.usable(mention.cluster) if use.is_proper == name.is_proper
        )
        first = next(uses, name).source or name.source
        if first.start <= mention.start:
            return min(mention.confidence, name.source.confidence)
        confidence = min(mention.confidence, first.confidence)
        is_near = not any(
            token.is_sent_start for token in self.doc[mention.head + 1 : first.start + 1][:60]
        )
        is_near &= first.start - mention.head < 60
        return confidence if is_near or first.confidence >= self.later_threshold else -1.0

    def _add(self, change: Change) -> bool:
        start, end = change.start, change.end
        first, last = self.index.characters(start, end)
        if start < self.span.start or end > self.span.end or self.index.opaque[first:last].any():
            return False
        if not self._changed.isdisjoint(range(start, end)):
            return False
        self._changed.update(range(start, end))
        self.changes.append(change)
        return True


def _says_something(first: Token, head: Token) -> bool:
    """Whether a name would lose what is said: "is the maker", "the best pub"."""
    is_ranked = any(token.tag_ in ("JJS", "RBS") for token in head.doc[first.i : head.i])
    return is_ranked or head.dep_ in ("attr", "appos", "oprd")


def _may_describe(description: Span, mention: Mention, name: Name) -> bool:
    """Not so "the Green party" for "the Labour Party", nor "the bush" for "George Bush"."""
    words, head = name.text.lower().split(), description.doc[mention.head]
    if description[1:].text.lower().split() == words[words[0] in DEFINITE_ARTICLES :]:
        return False
    if head.lower_ not in words:
        return True
    is_surname = name.source and name.source.type == "person" and head.lower_ == words[-1]
    if is_surname and mention.type in ("thing", "unknown"):
        return False
    return all(token.lower_ in words or token.is_lower for token in description[1:])


def _holds_name(words: Span) -> bool:
    return any(word.is_title for word in words)


def _is_inside_own_entity(mention: Mention) -> bool:
    """As the "his" of "a man proud of his work"."""
    outer = mention.outer
    for _ in range(8):
        if outer is None or outer.cluster is mention.cluster:
            return outer is not None
        outer = outer.outer
    return False
