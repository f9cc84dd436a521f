"""The quotations of a Doc, with who says each and to whom."""

from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span

from ..english.rewriting.choices import Namer
from ..text.clusters import read_info
from .entity import Entity
from .index import index_of
from .speakers import mention_naming, speaker_name


@dataclass(frozen=True, slots=True)
class Quotation:
    """One stretch of direct speech. A tag in the middle of a line makes two of them."""

    span: Span
    """The words with their quotation marks."""
    speaker: Entity | None
    addressee: Entity | None
    confidence: float
    """How sure the choice of speaker is, from 0 to 1. It is 0 where no speaker is known."""
    speaker_name: str | None
    """What `._.coref_speaker` gives for these words."""

    def to_dict(self) -> dict[str, Any]:
        """Plain data with character offsets. Someone mentioned only once has a name but no id."""
        return {
            "start": self.span.start_char,
            "end": self.span.end_char,
            "text": self.span.text,
            "speaker": self.speaker_name,
            "speaker_id": self.speaker.id if self.speaker else None,
            "addressee": self.addressee.name if self.addressee else None,
            "addressee_id": self.addressee.id if self.addressee else None,
            "confidence": round(self.confidence, 3),
        }


def find_quotations(doc: Doc) -> list[Quotation]:
    """In text order. A quotation inside another comes after it."""
    index = index_of(doc, thorough=True)
    namer = Namer(doc, index)

    def entity_at(position: int) -> Entity | None:
        mention = mention_naming(position, index)
        return Entity(namer, mention.cluster) if mention else None

    # Docs that were saved without these details have only the speaker's position.
    details = read_info(doc).get("quotations") or [
        (number, turn.named_at, -1, 0.5)
        for number, turn in enumerate(index.turns)
        if not turn.label
    ]
    quotations = []
    for number, speaker, addressee, confidence in details:
        turn = index.turns[number]
        name = speaker_name(turn, namer)
        span = doc[turn.start : turn.end]
        parties = entity_at(speaker), entity_at(addressee)
        quotations.append(Quotation(span, *parties, confidence * bool(name), name))
    return quotations
