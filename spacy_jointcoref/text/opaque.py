"""Inline code, addresses and markup: text that is not language."""

import re

# Every repeat is bounded or stops at the next opening mark, so that no input is quadratic.
_CODE = re.compile(r"(?<!`)(`{1,3})(?!`)((?:(?!\1)[^\n]|\n(?![^\S\n]*\n)){1,400})\1(?!`)")
_URL = re.compile(
    r"(?:https?://|ftp://|file://|mailto:|www\.)[^\s<>\"“”`|]*[^\s<>\"“”`|.,;:!?)\]'’*]"
)
_MAIL_DOMAIN = re.compile(r"@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_MAIL_USER = re.compile(r"[\w.+-]+")
_LINK_TARGET = re.compile(
    r"\](\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)|\[(?!\d)[^\[\]\n]{0,99}\])"
)
_HTML = re.compile(r"<[/!?]?[A-Za-z][\w:-]{0,40}(?:\s[^<>]{0,2000})?/?>")
_HTML_CODE_OPENS = re.compile(r"(?i)<!--|<(code|pre|script|style|kbd|svg)\b[^<>]{0,2000}>")
_LONGEST_MAIL_USER = 64


def inline_opaque(text: str) -> list[tuple[int, int]]:
    """Character ranges, in no order, that may overlap."""
    ranges: list[tuple[int, int]] = []
    if "`" in text:
        ranges += [match.span() for match in _CODE.finditer(text) if not _is_quotation(match)]
    if "://" in text or "www." in text or "mailto:" in text:
        ranges += [match.span() for match in _URL.finditer(text)]
    if "@" in text:
        ranges += _mail_addresses(text)
    if "]" in text:
        ranges += [match.span(1) for match in _LINK_TARGET.finditer(text)]
    if "<" in text:
        ranges += [match.span() for match in _HTML.finditer(text)]
        ranges += _html_code(text)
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


def _mail_addresses(text: str) -> list[tuple[int, int]]:
    ranges = []
    for domain in _MAIL_DOMAIN.finditer(text):
        before = text[max(domain.start() - _LONGEST_MAIL_USER, 0) : domain.start()]
        if user := _MAIL_USER.match(before[::-1]):
            ranges.append((domain.start() - user.end(), domain.end()))
    return ranges


def _html_code(text: str) -> list[tuple[int, int]]:
    ranges = []
    never_closed = set()
    position = 0
    while opening := _HTML_CODE_OPENS.search(text, position):
        closing = f"</{opening[1]}>" if opening[1] else "-->"
        position = opening.end()
        end = -1 if closing in never_closed else text.find(closing, position)
        if end < 0:
            never_closed.add(closing)
        else:
            position = end + len(closing)
            ranges.append((opening.start(), position))
    return ranges
