"""What the user asks to be written of each document."""

from dataclasses import dataclass

from ..files.tables import TABLE_SUFFIXES

TABLE_FORMATS = tuple(TABLE_SUFFIXES.values())


@dataclass(frozen=True, slots=True)
class Rewriting:
    """The options of `resolve_text`."""

    descriptions: bool = False
    once: bool = False
    first_and_second_person: bool = False


@dataclass(frozen=True, slots=True)
class Request:
    target: str
    """The output's format."""
    output_name: str
    rewriting: Rewriting = Rewriting()
    chunk_size: int | None = None

    @property
    def holds_resolved_text(self) -> bool:
        return self.target in ("jsonl", *TABLE_FORMATS)

    @property
    def is_appended(self) -> bool:
        """Whether the output is just its batches one after another, with no last step."""
        return self.target in ("jsonl", "conll", "conllu")
