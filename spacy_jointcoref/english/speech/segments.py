"""A stretch of speech: a turn or a quotation."""

from dataclasses import dataclass, field

GIVEN, TRANSCRIPT, TAGGED, INFERRED, UNKNOWN = range(5)
"""How a segment's speaker is known, from the surest down."""
SURE_OF_TAG = 0.7
"""From this probability the conversation says whom a tag's "she" means, and below it the links."""


@dataclass(slots=True, eq=False)
class Segment:
    start: int
    end: int
    source: int = UNKNOWN
    label: str = ""
    """Who speaks a turn, and any quotation that is that turn's own words."""
    label_row: int = -1
    speaker: int = 0
    """A turn's speaker, numbered from 1 across the batch."""
    addressed: "Segment | None" = None
    """For a turn, a turn of the person to whom it is said."""
    is_quotation: bool = False
    is_closed: bool = True
    inner: list["Segment"] = field(default_factory=list)
    """The quotations directly inside it."""
