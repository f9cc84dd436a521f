"""What the user asks to be written of each document."""

from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from ..errors import UsageError
from ..files.outputs import output_format
from ..files.tables import TABLE_SUFFIXES

TABLE_FORMATS = tuple(TABLE_SUFFIXES.values())
COLLECTION = "collection"
"""The target of `jointcoref entities`: a line for each document, with its named entities."""


@dataclass(frozen=True, slots=True)
class Request:
    target: str
    """The output's format."""
    output_name: str
    rewriting: dict[str, bool] = field(default_factory=dict)
    """The options of `resolve_text`."""
    chunk_size: int | None = None
    singletons: bool = False
    """Whether to write the named entities that are mentioned once."""

    @property
    def holds_resolved_text(self) -> bool:
        return self.target in ("jsonl", *TABLE_FORMATS)

    @property
    def is_appended(self) -> bool:
        """Whether the output is just its batches one after another, with no last step."""
        return self.target in ("jsonl", "conll", "conllu")


def make_request(
    output: Path, chunk_size: int | None, singletons: bool, **rewriting: bool
) -> Request:
    target = output_format(output, TABLE_SUFFIXES | {".html": "html", ".htm": "html"})
    request = Request(target, output.name, rewriting, chunk_size, singletons)
    if (chunk_size or any(rewriting.values())) and not request.holds_resolved_text:
        raise UsageError(
            f"{output.name} cannot hold resolved text or chunks, so their options would do "
            "nothing. Write .jsonl, .csv, .tsv or .parquet."
        )
    if singletons and target in ("spacy", "html"):
        raise UsageError(
            f"--singletons would not change {output.name}. Write JSON Lines, a table or CoNLL. A "
            "saved Doc always has them, for find_entities(doc, singletons=True)."
        )
    if target == "parquet":
        # A missing extra is named before the work, and not after it.
        import_module("..files.parquet", __package__)
    return request
