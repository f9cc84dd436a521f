"""The text with names in the place of pronouns."""

from bisect import bisect_left
from dataclasses import asdict, dataclass
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..english.words.defining_words import NAMING_VERBS
from ..english.words.rewriting_words import (
    DEFINITE_ARTICLES,
    FIRST_PLURAL,
    FIRST_SINGULAR,
    PARTICIPANTS,
    SUBJECT_FORMS,
    TAKE_PLAIN_VERB,
    THIRD_PERSON,
)
from ..errors import CorefError
from . import grammar
from .index import Cluster, Index, Mention, index_of
from .names import Name, Namer

_INTRODUCTION_TOKENS = 7


@dataclass(frozen=True, slots=True)
class Edit:
    """`original[start:end]` became `text`, which is `resolved[resolved_start:resolved_end]`."""

    start: int
    end: int
    text: str
    resolved_start: int
    resolved_end: int
    entity_id: int | None
    """The cluster whose name was pasted. None for a verb that was made to agree with one."""
    source: tuple[int, int] | None
    """The characters in the Doc of the mention that the name came from, if one did."""
    confidence: float

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON."""
        return asdict(self) | {"source": self.source and list(self.source)}


@dataclass(frozen=True, slots=True)
class ResolvedText:
    text: str
    edits: tuple[Edit, ...]
    """In text order, and never overlapping."""

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON."""
        return {"text": self.text, "edits": [edit.to_dict() for edit in self.edits]}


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


def resolve_text(
    doc_or_span: Doc | Span,
    *,
    min_confidence: float | None = None,
    first_and_second_person: bool = False,
    descriptions: bool = False,
    once: bool = False,
) -> ResolvedText:
    """Replaces third-person pronouns with their entity's best short name.

    A Span takes its names from the whole Doc, and its edits count from the Span's first character.

    Args:
        min_confidence: Leave a mention whose link is less sure. By default, the model's threshold.
        first_and_second_person: Also replace "I", "you" and "we".
        descriptions: Also replace a description such as "the company" with a proper name.
        once: Replace a mention only where the text has not yet named its entity.
    """
    if not isinstance(doc_or_span, Doc | Span):
        raise CorefError(
            f"resolve_text takes a Doc or a Span, not {type(doc_or_span).__name__}. "
            "Pass nlp(text), from a pipeline that has joint_coref."
        )
    options = Options(min_confidence, first_and_second_person, descriptions, once)
    span = doc_or_span[:] if isinstance(doc_or_span, Doc) else doc_or_span
    index = index_of(span.doc, thorough=len(span) == len(span.doc))
    if len(span) == 0:
        return ResolvedText("", ())
    start, end = index.characters(span.start, span.end)
    end = len(index.text) if span.doc is doc_or_span else end
    return resolve_characters(span.doc, index, start, end, options)


def resolve_characters(
    doc: Doc, index: Index, start: int, end: int, options: Options
) -> ResolvedText:
    """The resolved text of `doc.text[start:end]`. A token that is cut through stays as it is."""
    span = doc[slice(*index.tokens_within(start, end))]
    rewriter = _Rewriter(span, index, options)
    first, last = bisect_left(index.starts, span.start), bisect_left(index.starts, span.end)
    for mention in index.mentions[first:last]:
        if mention.end <= span.end and not (options.once and rewriter.has_named(mention.cluster)):
            rewriter.visit(mention)
    return _apply(rewriter.changes, index, start, end)


@dataclass(frozen=True, slots=True)
class _Change:
    """Replaces a run of tokens."""

    start: int
    end: int
    text: str
    entity_id: int | None
    source: Mention | None
    confidence: float


class _Rewriter:
    def __init__(self, span: Span, index: Index, options: Options) -> None:
        self.span, self.doc, self.index = span, span.doc, index
        self.namer = Namer(span.doc, index)
        given = options.min_confidence
        self.threshold = index.min_confidence if given is None else given
        self.description_threshold = index.min_description_confidence if given is None else given
        participants = options.first_and_second_person
        self.pronouns = THIRD_PERSON | PARTICIPANTS if participants else THIRD_PERSON
        self.descriptions = options.descriptions
        self.changes: list[_Change] = []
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
        elif mention.kind != "verb" and mention.cluster.id is not None:
            name = self.namer.best(mention.cluster)
            if name is None:
                return
            is_name = mention.kind == "name" and self.namer.name_of(mention).is_proper
            if is_name or mention is name.source or not name.is_proper:
                self.named.add(mention.cluster)
            elif self.descriptions:
                self._replace_description(mention, name)

    def _is_alone(self, mention: Mention) -> bool:
        others = (
            token for token in self.doc[mention.start : mention.end] if token.i != mention.head
        )
        return all(not token.is_alpha or token.lower_ in ("all", "both") for token in others)

    def _replace_pronoun(self, mention: Mention, pronoun: Token) -> None:
        word = grammar.plain(pronoun)
        if (
            word not in self.pronouns
            or _is_inside_own_entity(mention)
            or grammar.must_stay(pronoun)
        ):
            return
        if word in PARTICIPANTS and grammar.binds_reflexive(pronoun):
            return
        for name in self.namer.choices(mention):
            fits = _can_stand_for(name, word)
            if fits and (text := self.namer.in_place_of(pronoun, name, pronoun.i, self.threshold)):
                if (confidence := self._confidence(mention, name)) >= self.threshold:
                    self._paste(mention, name, text, confidence)
                return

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
        if self._add(_Change(pronoun.i, end, text, mention.cluster.id, name.source, confidence)):
            self.named.add(mention.cluster)
            for agreeing in grammar.agreeing_verbs(pronoun) if turns_singular else ():
                form = grammar.third_singular(agreeing.text)
                if agreeing.is_alpha and form != agreeing.text:
                    self._add(_Change(agreeing.i, agreeing.i + 1, form, None, None, confidence))

    def _replace_description(self, mention: Mention, name: Name) -> None:
        first, head = self.doc[mention.start], self.doc[mention.head]
        if first.lower_ not in DEFINITE_ARTICLES or _says_something(first, head):
            return
        own = self.namer.name_of(mention)
        end = own.positions[-1] + 1
        rest = self.doc[end : mention.end]
        has_clitic = len(rest) == 1 and grammar.plain(rest[0]) in ("'s", "'")
        # What a comma sets off can stay: "the show, which began in May,".
        is_whole = own.positions == tuple(range(mention.start, end)) and (
            len(rest) == has_clitic or (rest[0].text == "," and not _holds_name(rest[1:3]))
        )
        if own.is_proper or not is_whole or _is_inside_own_entity(mention):
            return
        if self._introduces_name(mention, end):
            return
        if name.source and mention.start <= name.source.head < mention.end:
            return
        if first.i and self.doc[first.i - 1].is_quote and self.doc[end : end + 1].text in '"”':
            return
        if not _may_describe(self.doc[mention.start : end], head, name):
            return
        confidence = min(
            self._confidence(mention, name), self.namer.sameness(own, name, mention.cluster)
        )
        text = self.namer.worded(name, mention.head, self.threshold)
        if text and confidence >= self.description_threshold:
            if has_clitic:
                text = grammar.possessive(text, name.is_plural, self.index.apostrophe)
            text = grammar.capitalised_like(text, first)
            named = (text, mention.cluster.id, name.source, confidence)
            if self._add(_Change(mention.start, end + has_clitic, *named)):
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
        if name.source and name.source.start > mention.start:
            # The name reached this pronoun only through its own link.
            return min(mention.confidence, name.source.confidence)
        return mention.confidence

    def _add(self, change: _Change) -> bool:
        start, end = change.start, change.end
        first, last = self.index.characters(start, end)
        if start < self.span.start or end > self.span.end or self.index.opaque[first:last].any():
            return False
        if not self._changed.isdisjoint(range(start, end)):
            return False
        self._changed.update(range(start, end))
        self.changes.append(change)
        return True


def _can_stand_for(name: Name, pronoun: str) -> bool:
    is_one_person = not name.is_plural and (name.source is None or name.source.type == "person")
    if pronoun in FIRST_PLURAL and is_one_person:
        return False
    return not (
        SUBJECT_FORMS.get(pronoun) in ("he", "she") and name.is_plural and " and " in name.text
    )


def _says_something(first: Token, head: Token) -> bool:
    """Whether a name would lose what is said: "is the maker", "as the maker", "the best pub"."""
    is_ranked = any(token.tag_ in ("JJS", "RBS") for token in head.doc[first.i : head.i])
    return grammar.is_role(first, head) or is_ranked or head.dep_ in ("attr", "appos", "oprd")


def _may_describe(description: Span, head: Token, name: Name) -> bool:
    """Not so "the Green party" for "the Labour Party", nor "the bush" for "George Bush"."""
    words = name.text.lower().split()
    if description[1:].text.lower().split() == words[words[0] in DEFINITE_ARTICLES :]:
        return False
    if head.lower_ not in words:
        return True
    if name.source and name.source.type == "person" and head.lower_ == words[-1]:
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


def _apply(changes: list[_Change], index: Index, start: int, end: int) -> ResolvedText:
    pieces, edits = [], []
    position, growth = start, 0
    for change in sorted(changes, key=lambda change: change.start):
        first, last = index.characters(change.start, change.end)
        pieces += [index.text[position:first], change.text]
        moved = first - start + growth
        source = index.characters(named.start, named.end) if (named := change.source) else None
        placed = (change.text, moved, moved + len(change.text))
        edits.append(
            Edit(first - start, last - start, *placed, change.entity_id, source, change.confidence)
        )
        position, growth = last, growth + len(change.text) - (last - first)
    return ResolvedText("".join([*pieces, index.text[position:end]]), tuple(edits))
