"""Chooses an entity's best short name, and words it for the place where it is pasted."""

from collections import Counter
from dataclasses import dataclass

from spacy.tokens import Doc, Token

from ..lexicon.words import TITLES
from .grammar import is_possessive, plain, possessive
from .index import Chain, Index, Mention
from .phrases import core_tokens, spell
from .words import (
    AMOUNT_WORDS,
    FIRST_SINGULAR,
    FUNCTION_WORDS,
    INDEFINITE_ARTICLES,
    PARTICIPANTS,
    QUANTIFIERS,
    THIRD_PERSON,
)

_MOST_NAMES_COMPARED = 20
_LONGEST_NAME = 16
_DEEPEST_NESTING = 2
"""As in "Ann's brother's wife"."""


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    """As the document has it, but on one line and without markup."""
    source: Mention | None
    """None for a speaker's label that is not in the text."""
    positions: tuple[int, ...]
    is_proper: bool
    is_plural: bool


class Namer:
    def __init__(self, doc: Doc, index: Index) -> None:
        self.doc = doc
        self.index = index

    def names(self, chain: Chain) -> list[Name]:
        """One for each mention that names or describes the entity."""
        if "names" not in chain.memo:
            named = (self.name_of(m) for m in chain.mentions if m.kind in ("name", "noun"))
            chain.memo["names"] = [name for name in named if name.text]
        return chain.memo["names"]

    def best(self, chain: Chain) -> Name | None:
        """The name to paste, if the entity has one."""
        if "best" not in chain.memo:
            usable = [name for name in self.names(chain) if self._can_paste(name, chain)]
            proper = [name for name in usable if name.is_proper]
            best = _fullest(proper) if proper else self._label(chain)
            chain.memo["best"] = best or next(iter(usable), None)
        return chain.memo["best"]

    def display(self, chain: Chain) -> str:
        """The best name, or else the first mention."""
        name = self.best(chain)
        worded = name and self.worded(name, None, self.index.min_confidence)
        return worded or self.name_of(chain.mentions[0]).text

    def name_of(self, mention: Mention) -> Name:
        tokens, is_proper = core_tokens(self.doc, mention, self.index.is_parsed)
        positions = tuple(token.i for token in tokens)
        is_plural = mention.number == "plural" or self.doc[mention.head].tag_ == "NNS"
        # The tagger takes many a name for a noun, but only a name is a bare capitalised "she".
        if len(tokens) == 1 and tokens[0].is_title and mention.kind == "noun":
            is_proper = self._is_gendered(mention.chain) and tokens[0].lower_ not in QUANTIFIERS
        return Name(spell(tokens, self.index, is_proper), mention, positions, is_proper, is_plural)

    def worded(self, name: Name, at: int | None, threshold: float, depth: int = 0) -> str | None:
        """The name as it should read at a token: definite, and with its own pronouns resolved.

        None where it cannot be said there, as one speaker's "my sister" in another's mouth.
        """
        if name.source is None:
            return name.text
        tokens = [self.doc[position] for position in name.positions]
        swapped = _definite(tokens) if not name.is_proper else {}
        for token in tokens:
            word = plain(token)
            inner = self.index.mention_at(token.i)
            is_pronoun = token.tag_[:3] in ("PRP", "") and token.ent_type_ != "WORK_OF_ART"
            if not is_pronoun or token.i == name.source.head:
                continue
            is_foreign = (
                word in PARTICIPANTS and at is not None and not self._same_voice(token.i, at)
            )
            if word in THIRD_PERSON or is_foreign:
                resolved = inner and self._inner_name(inner, name, at, threshold, depth)
                if resolved:
                    swapped[token.i] = resolved
                elif is_foreign:
                    return None
        return spell(tokens, self.index, name.is_proper, swapped) if swapped else name.text

    def _inner_name(
        self, inner: Mention, outer: Name, at: int | None, threshold: float, depth: int
    ) -> str | None:
        if inner.kind != "pronoun" or inner.confidence < threshold or depth >= _DEEPEST_NESTING:
            return None
        name = self.best(inner.chain)
        # "Tom and his wife" says who "his" is.
        if name is None or (name.source and name.source.head in outer.positions):
            return None
        worded = self.worded(name, at, threshold, depth + 1)
        if worded and is_possessive(self.doc[inner.head]):
            return possessive(worded, name.is_plural, self.index.apostrophe)
        return worded

    def _is_gendered(self, chain: Chain) -> bool:
        if "gendered" not in chain.memo:
            chain.memo["gendered"] = any(
                mention.kind == "pronoun" and mention.gender in ("masculine", "feminine")
                for mention in chain.mentions
            )
        return chain.memo["gendered"]

    def _same_voice(self, position: int, other: int) -> bool:
        one, two = self.index.turn_at(position), self.index.turn_at(other)
        if one is None or two is None or one is two:
            return one is two
        if one.label or two.label:
            return one.label == two.label
        return one.named_at == two.named_at >= 0

    def _can_paste(self, name: Name, chain: Chain) -> bool:
        if len(name.positions) > _LONGEST_NAME:
            return False
        if not name.is_proper and self.doc[name.positions[0]].lower_ in QUANTIFIERS:
            return False
        if len(name.positions) == 1 and self.doc[name.positions[0]].tag_ in ("JJ", "DT", "RB"):
            return name.is_proper
        inner = (self.index.mention_at(position) for position in name.positions)
        return not any(m and m.chain is chain and m.kind == "pronoun" for m in inner)

    def _label(self, chain: Chain) -> Name | None:
        """The label of the turns in which the entity says "I"."""
        labels = Counter(
            turn.label
            for mention in chain.mentions
            if self.doc[mention.head].lower_ in FIRST_SINGULAR
            and (turn := self.index.turn_at(mention.head))
            and turn.label
        )
        if not labels:
            return None
        return Name(" ".join(labels.most_common(1)[0][0].split()), None, (), True, False)


def _fullest(names: list[Name]) -> Name:
    """The name that most others are short for: "Ann Lee" for "Ann" and "Ms Lee"."""
    counts = Counter(name.text for name in names)
    first = {name.text: name for name in reversed(names)}
    words = {
        text: frozenset(text.lower().split()) - TITLES - FUNCTION_WORDS
        for text, _ in counts.most_common(_MOST_NAMES_COMPARED)
    }

    def merit(text: str) -> tuple[int, bool, int, int]:
        support = sum(counts[other] for other in words if words[other] <= words[text])
        return support, not text.isupper(), counts[text], -first[text].positions[0]

    return first[max(words, key=merit)]


def _definite(tokens: list[Token]) -> dict[int, str]:
    """Once mentioned, "a dog" is "the dog", and "two dogs" are "the two dogs"."""
    swapped = {}
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if previous is not None and previous.lower_ not in ("and", ","):
            continue
        if token == tokens[-1] or token.nbor().lower_ in AMOUNT_WORDS:
            continue
        if token.lower_ in INDEFINITE_ARTICLES:
            swapped[token.i] = INDEFINITE_ARTICLES[token.lower_]
        elif token.dep_ == "nummod" and token.is_alpha:
            swapped[token.i] = f"the {token.lower_}"
    return swapped
