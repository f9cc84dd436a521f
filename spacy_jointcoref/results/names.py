"""Chooses an entity's best short name, and words it for the place where it is pasted."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, replace

from spacy.tokens import Doc, Token

from ..english.words.defining_words import PARTY_ROLES
from ..english.words.lists import FEMININE_NOUNS, KIN_NOUNS, MASCULINE_NOUNS, word_set
from ..english.words.rewriting_words import (
    AMOUNT_WORDS,
    FIRST_SINGULAR,
    FUNCTION_WORDS,
    INDEFINITE_ARTICLES,
    PARTICIPANTS,
    QUANTIFIERS,
    SUBJECT_FORMS,
    THIRD_PERSON,
)
from .grammar import is_possessive, is_role, plain, possessive
from .index import Cluster, Index, Mention
from .phrases import core_tokens, is_well_formed, owner_tokens, spell
from .usual_name import share_a_word, usual_name

_LONGEST_NAME = 16
_SURELY_THE_SAME = 0.8
_FORMS_OF_ADDRESS = {
    *(KIN_NOUNS | MASCULINE_NOUNS | FEMININE_NOUNS) - word_set("dad daddy mom mum mamma mama papa"),
    *("dear", "folks", "guys", "my dear", "my dear fellow", "my love", "one", "you guys"),
}
"""These call someone, or have lost their article, and cannot stand for a pronoun."""
_PLAIN_PEOPLE = (MASCULINE_NOUNS | FEMININE_NOUNS) - KIN_NOUNS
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

    def names(self, cluster: Cluster) -> list[Name]:
        """One for each mention that names or describes the entity."""
        if "names" not in cluster.memo:
            named = (self.name_of(m) for m in cluster.mentions if m.kind in ("name", "noun"))
            cluster.memo["names"] = [name for name in named if name.text]
        return cluster.memo["names"]

    def best(self, cluster: Cluster) -> Name | None:
        """The name to paste, if the entity has one."""
        if "best" not in cluster.memo:
            cluster.memo["best"] = None  # in case a user has made a plural its own member
            usable = self._usable(cluster)
            cluster.memo["best"] = (
                self._known(cluster)
                or _usual([name for name in usable if name.is_proper])
                or self._label(cluster)
                or self._joined(cluster)
                or self._description(usable)
            )
        return cluster.memo["best"]

    def choices(self, mention: Mention) -> list[Name]:
        """The names that could stand for a mention, the safest first."""
        # A transcript's label outranks whatever else its speaker's "I" was linked to.
        turn, cluster = self.index.turn_at(mention.head), mention.cluster
        if turn and turn.label and self.doc[mention.head].lower_ in FIRST_SINGULAR:
            label = self.index.mention_at(turn.named_at) if turn.named_at >= 0 else None
            if turn.named_at >= 0 and (label is None or label.cluster is not cluster):
                return [_label_name(turn.label)]
        best, usable = self.best(cluster), self._usable(cluster)
        place = bisect_right(usable, mention.head, key=lambda name: name.positions[0])
        if best is None or place == 0 or cluster.known_name or cluster.members:
            return [best] if best else []
        # Where a cluster may have merged two entities, the name last used is the safer one.
        last = usable[place - 1]
        first = self.doc[last.positions[0]]
        if not last.is_proper and last.source and is_role(first, self.doc[last.source.head]):
            return [best]
        if last.is_proper:
            is_other = not share_a_word(last.text, best.text)
        else:
            is_other = self.sameness(last, best, cluster) < _SURELY_THE_SAME
        return [last, best] if is_other else [best, last]

    def for_mention(self, mention: Mention) -> Name | None:
        return next(iter(self.choices(mention)), None)

    def sameness(self, one: Name, other: Name, cluster: Cluster) -> float:
        """The confidence of the link that first put the two names' head words in one cluster."""
        if not (one.source and one.positions and other.source and other.positions):
            return 1.0
        if "first_uses" not in cluster.memo:
            sources = (name.source for name in reversed(self.names(cluster)) if name.source)
            cluster.memo["first_uses"] = {
                self.doc[source.head].lower_: source for source in sources
            }
        first, second = (
            cluster.memo["first_uses"][self.doc[s.head].lower_] for s in (one.source, other.source)
        )
        return 1.0 if first is second else max(first, second, key=lambda m: m.start).confidence

    def display(self, cluster: Cluster, at: Mention | None = None) -> str:
        """The best name, overall or at one mention, or else the first mention."""
        name = self.for_mention(at) if at else self.best(cluster)
        worded = name and self.worded(name, None, self.index.min_confidence)
        first = self.name_of(cluster.mentions[0]).text if not worded else ""
        return worded or SUBJECT_FORMS.get(first.lower().replace("’", "'"), first)

    def name_of(self, mention: Mention) -> Name:
        tokens, is_proper = core_tokens(self.doc, mention, self.index)
        positions = tuple(token.i for token in tokens)
        is_plural = mention.number == "plural" or self.doc[mention.head].tag_ == "NNS"
        # The tagger takes many a name for a noun, but only a name is a bare capitalised "she".
        if len(tokens) == 1 and tokens[0].is_title and mention.kind == "noun" and not is_proper:
            is_proper = self._is_gendered(mention.cluster) and tokens[0].lower_ not in QUANTIFIERS
        if len(tokens) == 1 and self._is_clipped_noun(tokens[0]):
            return Name(tokens[0].lower_, mention, positions, False, is_plural)
        text = spell(tokens, self.index, is_proper)
        if positions[0] in self.index.placeholders and positions[-1] in self.index.placeholders:
            is_proper = True
        elif is_proper and not self.index.personal_name_at(positions[-1]):
            is_proper = not self._is_description(tokens, mention.cluster)
        return Name(text, mention, positions, is_proper, is_plural)

    def worded(self, name: Name, at: int | None, threshold: float, depth: int = 0) -> str | None:
        """The name as it should read at a token: definite, and with its own pronouns resolved.

        None where it cannot be said there, as one speaker's "my sister" in another's mouth.
        """
        if name.source is None:
            return name.text
        tokens = [self.doc[position] for position in name.positions]
        swapped = _definite(tokens) if not name.is_proper else {}
        if not swapped and self._lacks_article(name):
            swapped[tokens[0].i] = f"the {name.text[: len(tokens[0])]}"
        for token in tokens:
            word = plain(token)
            inner = self.index.mention_at(token.i)
            is_pronoun = token.tag_[:3] in ("PRP", "") and token.ent_type_ != "WORK_OF_ART"
            if not is_pronoun or len(tokens) == 1:
                continue
            is_foreign = (
                word in PARTICIPANTS and at is not None and not self._same_voice(token.i, at)
            )
            if word in THIRD_PERSON or is_foreign:
                resolved = inner and self._inner_name(inner, name, at, threshold, depth)
                if resolved:
                    swapped[token.i] = resolved
                elif is_foreign or (token.i == name.source.head and word in THIRD_PERSON):
                    return None
        return spell(tokens, self.index, name.is_proper, swapped) if swapped else name.text

    def in_place_of(
        self, pronoun: Token, name: Name, at: int | None, threshold: float, depth: int = 0
    ) -> str | None:
        """The worded name, in the pronoun's case."""
        if not is_possessive(pronoun):
            return self.worded(name, at, threshold, depth)
        if name.source and not name.is_proper:
            tokens, head = [self.doc[i] for i in name.positions], self.doc[name.source.head]
            tokens = owner_tokens(tokens, head, self.index)
            text = spell(tokens, self.index, is_name=False)
            name = replace(name, text=text, positions=tuple(token.i for token in tokens))
        worded = self.worded(name, at, threshold, depth)
        # The tagger takes "the Sharks" for one thing.
        is_plural = name.is_plural or pronoun.lower_ in ("their", "theirs")
        return worded and possessive(worded, is_plural, self.index.apostrophe)

    def _inner_name(
        self, inner: Mention, outer: Name, at: int | None, threshold: float, depth: int
    ) -> str | None:
        if inner.kind != "pronoun" or inner.confidence < threshold or depth >= _DEEPEST_NESTING:
            return None
        name = self.for_mention(inner)
        # "Tom and his wife" says who "his" is.
        if name is None or (name.source and name.source.head in outer.positions):
            return None
        return self.in_place_of(self.doc[inner.head], name, at, threshold, depth + 1)

    def _lacks_article(self, name: Name) -> bool:
        """A headline leaves it out before "driver", and the text then says "he"."""
        if name.is_proper or name.is_plural or not name.source:
            return False
        head = self.doc[name.source.head]
        if head.idx >= self.index.headline_end:
            return False
        before = self.doc[name.positions[0] : head.i]
        is_bare = not any(token.tag_ in ("DT", "PRP$", "POS", "CD") for token in before)
        return is_bare and self._is_gendered(name.source.cluster)

    def _is_clipped_noun(self, token: Token) -> bool:
        """As in the headline "Man held": only its place gives the word a capital."""
        text = self.index.text
        if token.i or not self.index.headline_end or text.count(token.text) > 1:
            return False
        return token.is_title and (token.lower_ in _PLAIN_PEOPLE or f" {token.lower_} " in text)

    def _is_gendered(self, cluster: Cluster) -> bool:
        if "gendered" not in cluster.memo:
            cluster.memo["gendered"] = any(
                mention.kind == "pronoun" and mention.gender in ("masculine", "feminine")
                for mention in cluster.mentions
            )
        return cluster.memo["gendered"]

    def _same_voice(self, position: int, other: int) -> bool:
        one, two = self.index.turn_at(position), self.index.turn_at(other)
        if one is None or two is None or one is two:
            return one is two
        if one.label or two.label:
            return one.label == two.label
        return one.named_at == two.named_at >= 0

    def _usable(self, cluster: Cluster) -> list[Name]:
        if "usable" not in cluster.memo:
            cluster.memo["usable"] = [n for n in self.names(cluster) if self._can_paste(n, cluster)]
        return cluster.memo["usable"]

    def _can_paste(self, name: Name, cluster: Cluster) -> bool:
        if len(name.positions) > _LONGEST_NAME or not is_well_formed(name.text):
            return False
        if not name.is_proper and self.doc[name.positions[0]].lower_ in QUANTIFIERS:
            return False
        if len(name.positions) == 1 and self.doc[name.positions[0]].tag_ in ("JJ", "DT", "RB"):
            return name.is_proper
        if not name.is_proper and name.text.lower() in _FORMS_OF_ADDRESS:
            return self._lacks_article(name)
        inner = (self.index.mention_at(position) for position in name.positions)
        return not any(m and m.cluster is cluster and m.kind == "pronoun" for m in inner)

    def _description(self, names: list[Name]) -> Name | None:
        """The first with the noun that the text uses most."""
        names = [name for name in names if not self._lacks_article(name)] or names
        heads = [self.doc[name.source.head].lower_ for name in names if name.source]
        return names[heads.index(Counter(heads).most_common(1)[0][0])] if heads else None

    def _known(self, cluster: Cluster) -> Name | None:
        if not cluster.known_name:
            return None
        source = next((m for m in cluster.mentions if m.kind != "pronoun"), cluster.mentions[0])
        return Name(cluster.known_name, source, (), True, source.number == "plural")

    def _joined(self, cluster: Cluster) -> Name | None:
        """The names of a plural's members: "Ines and Paulo"."""
        at, threshold = cluster.mentions[0].head, self.index.min_confidence
        names = (self.best(member) for member in cluster.members)
        texts = [name and self.worded(name, at, threshold) for name in names]
        if len(texts) < 2 or not all(texts):
            return None
        text = " and ".join((", ".join(map(str, texts[:-1])), str(texts[-1])))
        return Name(text, None, (), is_proper=True, is_plural=True)

    def _is_description(self, tokens: list[Token], cluster: Cluster) -> bool:
        """Whether what was tagged as a name is "the Supplier", "navy", or a headline's "Door"."""
        words = [token for token in tokens if token.lower_ not in FUNCTION_WORDS] or tokens
        if len(words) == 1 and words[0].lower_ in PARTY_ROLES:
            return len(tokens) > 1 or self._has_other_name(cluster)
        if not any(token.text != token.lower_ for token in words):
            return len(words) < len(tokens) or (self.index.is_cased and not words[0].ent_type_)
        return len(words) == 1 and words[0].lower_ in self._common_nouns(cluster)

    def _has_other_name(self, cluster: Cluster) -> bool:
        if "has_name" not in cluster.memo:
            heads = (self.doc[m.head].lower_ for m in cluster.mentions if m.kind == "name")
            cluster.memo["has_name"] = not PARTY_ROLES.issuperset(heads)
        return cluster.memo["has_name"]

    def _common_nouns(self, cluster: Cluster) -> set[str]:
        if "nouns" not in cluster.memo:
            heads = (self.doc[m.head] for m in cluster.mentions if m.kind == "noun")
            cluster.memo["nouns"] = {head.text for head in heads if head.is_lower}
        return cluster.memo["nouns"]

    def _label(self, cluster: Cluster) -> Name | None:
        """The label of the turns in which the entity says "I"."""
        labels = Counter(
            turn.label
            for mention in cluster.mentions
            if self.doc[mention.head].lower_ in FIRST_SINGULAR
            and (turn := self.index.turn_at(mention.head))
            and turn.label
        )
        return _label_name(labels.most_common(1)[0][0]) if labels else None


def _label_name(label: str) -> Name:
    return Name(" ".join(label.split()), None, (), is_proper=True, is_plural=False)


def _usual(names: list[Name]) -> Name | None:
    if not names:
        return None
    people = sum(name.source is not None and name.source.type == "person" for name in names)
    text = usual_name([name.text for name in names], is_person=people * 2 >= len(names))
    return next(name for name in names if name.text == text)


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
