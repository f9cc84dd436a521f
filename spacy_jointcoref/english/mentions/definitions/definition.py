"""A term, an abbreviation or an alias, with what it stands for."""

from dataclasses import dataclass, field

from ...names.ranges import Range

TERM, ABBREVIATION, ALIAS = "term", "abbreviation", "alias"


@dataclass
class Definition:
    kind: str
    named: Range | None
    """The words for the thing itself. None if it is several things, or was not found."""
    terms: list[Range]
    end: int
    uses: list[Range] = field(default_factory=list)
    """Every other place at which a term stands, without its article."""
