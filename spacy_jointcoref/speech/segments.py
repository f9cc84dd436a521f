"""A stretch of speech, while its speaker is being worked out."""

from dataclasses import dataclass, field

GIVEN, TRANSCRIPT, TAGGED, INFERRED, UNKNOWN = range(5)
"""How a segment's speaker is known, from the surest down."""


@dataclass(slots=True)
class Segment:
    start: int
    end: int
    source: int = UNKNOWN
    speaker: int = 0
    speaker_row: int = -1
    addressee: int = 0
    addressee_row: int = -1
    label: str = ""
    is_closed: bool = True
    inner: list["Segment"] = field(default_factory=list)
    """The quotations directly inside it."""


class SpeakerIds:
    """Numbers speakers from 1, never the same in two Docs."""

    def __init__(self) -> None:
        self._count = 0
        self._named: dict[tuple[str, ...], int] = {}

    def begin_doc(self) -> None:
        self._named.clear()

    def new(self) -> int:
        self._count += 1
        return self._count

    def named(self, name: tuple[str, ...]) -> int:
        if name not in self._named:
            self._named[name] = self.new()
        return self._named[name]
