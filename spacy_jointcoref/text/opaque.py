"""Inline code, addresses and markup: text that is not language."""

import re

# Every repeat is bounded or stops at the next opening mark, so that no input is quadratic.
_CODE = re.compile(r"(?<!`)(`{1,3})(?!`)((?:(?!\1)[^\n]|\n(?![^\S\n]*\n)){1,400})\1(?!`)")
_URL = re.compile(
    r"(?:https?://|ftp://|file://|mailto:|www\.)[^\s<>\"“”`|]*[^\s<>\"“”`|.,;:!?)\]'’*]"
)
_MAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_LINK_TARGET = re.compile(
    r"\](\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)|\[(?!\d)[^\[\]\n]{0,99}\])"
)
_HTML = re.compile(r"<[/!?]?[A-Za-z][\w:-]{0,40}(?:\s[^<>]{0,2000})?/?>")
_HTML_CODE = re.compile(
    r"(?is)<!--.*?(?:-->|\Z)"
    r"|<(code|pre|script|style|kbd|svg)\b[^<>]{0,2000}>(?:(?!<\1\b).)*?</\1\s*>"
)


def inline_opaque(text: str) -> list[tuple[int, int]]:
    """Character ranges, in no order, that may overlap."""
    ranges: list[tuple[int, int]] = []
    if "`" in text:
        ranges += [match.span() for match in _CODE.finditer(text) if not _is_quotation(match)]
    if "://" in text or "www." in text or "mailto:" in text:
        ranges += [match.span() for match in _URL.finditer(text)]
    if "@" in text:
        ranges += [match.span() for match in _MAIL.finditer(text)]
    if "]" in text:
        ranges += [match.span(1) for match in _LINK_TARGET.finditer(text)]
    if "<" in text:
        ranges += [match.span() for match in _HTML.finditer(text)]
        ranges += [match.span() for match in _HTML_CODE.finditer(text) if match[0][-1] == ">"]
    return ranges


def merge_ranges(ranges: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(ranges):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _is_quotation(match: re.Match[str]) -> bool:
    """Old plain text opens quotations with backticks: ``so'' and `so'."""
    return re.search(r"[\w.,;!?] ?''|[.,;!?] ?'(?:\s|$)", match[2]) is not None
