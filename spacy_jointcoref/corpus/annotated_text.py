"""What a corpus file can say of one text."""

from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, TypeVar

from .spacing import guess_spaces, unescape

Range = tuple[int, int]
"""A start and an exclusive end, in words or in characters."""
Link = tuple[Range, Range, bool]
"""An antecedent, a later mention, and whether it is right that they corefer."""
Bridge = tuple[int, int, int, str]
"""The places of two related clusters, the word where the second is named, and the relation."""
Self = TypeVar("Self", bound="AnnotatedText")


@dataclass(slots=True)
class AnnotatedText:
    """Words and their coreference. Unlike a prediction, it keeps singletons and shared spans.

    Whitespace is never a word, so positions mean the same in every format.
    """

    name: str
    words: list[str]
    sentence_starts: list[int] = field(default_factory=list)
    clusters: list[list[Range]] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    """One a word, "" where unknown; or none at all."""
    spaces: list[str] | None = None
    """The whitespace after each word, if the file says."""
    indent: str = ""
    """The whitespace before the first word."""
    part: int | None = None
    types: dict[Range, str] = field(default_factory=dict)
    columns: dict[str, list[str]] = field(default_factory=dict)
    """Any of lemma, pos, tag, morph and dep, one value a word, "" where unknown."""
    heads: list[int] = field(default_factory=list)
    """Each word's syntactic head, a root being its own; or none at all."""
    mention_heads: dict[Range, int] = field(default_factory=dict, compare=False)
    """The head words that the file declares for mentions, whatever its trees say."""
    members: dict[int, list[int]] = field(default_factory=dict)
    """For a plural of entities named apart, their clusters. All are places in `clusters`."""
    bridges: list[Bridge] = field(default_factory=list)
    checked: bool = True
    """False where the clusters are only a guess, and nothing but `links` is known."""
    links: list[Link] = field(default_factory=list)
    is_tokenized: bool = field(default=True, compare=False)
    """False where the file has only a text, so that the words and sentences are made by rule."""
    fields: dict[str, Any] = field(default_factory=dict)
    """The other fields of a JSON record."""
    has_name: bool = field(default=True, compare=False)
    """False where the name was made up from the file's."""
    original: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """What was read, under its format's name, so that writing that format again loses nothing."""

    @property
    def key(self) -> str:
        """The name and the part in one, as research code writes them."""
        return self.name if self.part is None else f"{self.name}_{self.part}"

    @property
    def text(self) -> str:
        forms, spaces = self.surface()
        return self.indent + "".join(map(str.__add__, forms, spaces))

    def surface(self) -> tuple[list[str], list[str]]:
        """Each word as it stands in the text, and the whitespace after it."""
        if self.spaces is not None:
            return self.words, self.spaces
        return list(map(unescape, self.words)), guess_spaces(self.words, self.sentence_starts)

    def offsets(self) -> list[Range]:
        """Where each word is in the text."""
        offsets, position = [], len(self.indent)
        for form, space in zip(*self.surface(), strict=True):
            offsets.append((position, position + len(form)))
            position += len(form) + len(space)
        return offsets

    def set_words(self, text: str, offsets: list[Range]) -> None:
        """The inverse of `text` and `offsets`."""
        edges = [0, *(edge for word in offsets for edge in word), len(text)]
        gaps = zip(edges[::2], edges[1::2], strict=True)
        self.words = [text[start:end] for start, end in offsets]
        self.indent, *self.spaces = (text[start:end] for start, end in gaps)

    def sentences(self) -> list[Range]:
        starts = sorted({0, *self.sentence_starts}) if self.words else []
        return list(zip(starts, [*starts[1:], len(self.words)], strict=False))

    def turns(self) -> list[tuple[int, int, str]]:
        """The runs of words that have one known speaker."""
        turns, start = [], 0
        for speaker, run in groupby(self.speakers):
            end = start + sum(1 for _ in run)
            if speaker:
                turns.append((start, end, speaker))
            start = end
        return turns

    def head_of(self, mention: Range) -> int:
        """The first word that depends on nothing in the mention, punctuation as a last resort."""
        words = range(*mention)
        tops = [word for word in words if self.heads[word] == word or self.heads[word] not in words]
        worded = (word for word in tops if any(map(str.isalnum, self.words[word])))
        return next(worded, tops[0] if tops else mention[0])

    def char_clusters(self) -> list[list[Range]]:
        at = self.offsets()
        return [[(at[a][0], at[b - 1][1]) for a, b in cluster] for cluster in self.clusters]

    def char_links(self) -> list[Link]:
        at = self.offsets()
        return [
            ((at[a][0], at[b - 1][1]), (at[c][0], at[d - 1][1]), right)
            for (a, b), (c, d), right in self.links
        ]

    def char_turns(self) -> list[tuple[int, int, str]]:
        at = self.offsets()
        return [(at[a][0], at[b - 1][1], speaker) for a, b, speaker in self.turns()]

    def mention_types(self) -> dict[Range, str]:
        """Each mention's entity type, by character offsets."""
        at = self.offsets()
        return {(at[a][0], at[b - 1][1]): kind for (a, b), kind in self.types.items()}

    def with_clusters(
        self: Self, clusters: list[list[Range]], members: dict[int, list[int]] | None = None
    ) -> Self:
        """A copy with other clusters, and without all that described the old ones."""
        is_marked = isinstance(self.fields.get("checked"), bool) or bool(self.links)
        return replace(
            self,
            clusters=clusters,
            members=members or {},
            types={},
            mention_heads={},
            bridges=[],
            checked=True,
            links=[],
            fields={
                name: value
                for name, value in self.fields.items()
                if name != "predicted_clusters" and not (name in ("checked", "links") and is_marked)
            },
        )
