"""The slots of templates and of anonymised text: {shop}, {{ user.name }}, [CLIENT_1]."""

import re

_PLACEHOLDER = re.compile(
    r"(?P<variable>\$?\{\{ ?[^\W\d][\w. -]{0,40}\}\}|\$?\{[^\W\d][\w. -]{0,40}\}"
    r"|%[A-Z][A-Z_]{2,30}%|<[A-Z][A-Z_]{2,30}_?\d{1,4}>"
    r"|\[[A-Z][A-Za-z_ -]{1,30}\d{1,4}\](?![(\[]))"
    r"|\[(?:[A-Z][A-Z_ ]{2,30}|(?:[A-Z][a-z']{1,15} ){1,3}[Nn]ame)\](?![(\[])"
    r"|<(?:[A-Z][A-Z_]{3,30}|[a-z]{2,20}_[a-z_]{2,20})>"
)


def find_placeholders(text: str) -> list[tuple[int, int, bool]]:
    """Each one's characters, and whether it is a variable, which has one value throughout."""
    if not any(mark in text for mark in "{[<%"):
        return []
    return [(*match.span(), bool(match["variable"])) for match in _PLACEHOLDER.finditer(text)]
