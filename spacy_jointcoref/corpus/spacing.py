"""Natural text from formats that list words and say nothing of the spaces between them."""

import re
from collections.abc import Sequence

_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "-LAB-": "<",
    "-RAB-": ">",
    "-AMP-": "&",
    "``": '"',
    "''": '"',
    "`": "'",
    # OntoNotes marks the punctuation of transcribed speech with a slash.
    "/.": ".",
    "/?": "?",
    "/-": "--",
}
_CLOSING = re.compile(r"[.,;:!?%)\]}”’»…]+|n['’]t|['’](s|m|d|re|ve|ll)", re.IGNORECASE)
_OPENING = frozenset("([{“‘«$£€")
_SPLIT_WORDS = {("can", "not"), ("gon", "na"), ("wan", "na"), ("got", "ta"), ("lem", "me")}


def unescape(word: str) -> str:
    """Undoes the Penn Treebank's escapes."""
    return _ESCAPES.get(word) or word.replace("\\/", "/").replace("\\*", "*")


def guess_spaces(words: Sequence[str], sentence_starts: Sequence[int]) -> list[str]:
    """The space after each word, as a typist would set it."""
    forms = [unescape(word) for word in words]
    starts = set(sentence_starts)
    spaces = [" "] * len(forms)
    quoting = {'"': False, "'": False}
    for index, form in enumerate(forms):
        before = forms[index - 1] if index and index not in starts else ""
        after = forms[index + 1] if index + 1 < len(forms) and index + 1 not in starts else ""
        if form in quoting:
            opens = _opens_quote(words[index], before, after, quoting[form])
            quoting[form] = joins_next = opens
            joins_last = not opens
        elif form == "-":
            joins_last = joins_next = before[-1:].isalnum() and after[:1].isalnum()
        else:
            joins_next = form in _OPENING
            joins_last = bool(_CLOSING.fullmatch(form)) or (
                (before.lower(), form.lower()) in _SPLIT_WORDS
            )
        if joins_last and before:
            spaces[index - 1] = ""
        if joins_next and after:
            spaces[index] = ""
    return [*spaces[:-1], ""] if spaces else []


def align_spaces(text: str, words: Sequence[str]) -> tuple[str, list[str]] | None:
    """The whitespace before the words and after each, or None if they do not spell the text."""
    gaps, position = [], 0
    for word in words:
        start = text.find(word, position)
        if start < 0 or text[position:start].strip():
            return None
        gaps.append(text[position:start])
        position = start + len(word)
    gaps.append(text[position:])
    return None if gaps[-1].strip() else (gaps[0], gaps[1:])


def _opens_quote(word: str, before: str, after: str, is_open: bool) -> bool:
    if word.startswith("`"):
        return True
    if word == "''" or not after or _CLOSING.fullmatch(after):
        return False
    if not before:
        return True
    is_possessive = word == "'" and before.endswith("s")
    return not is_open and not is_possessive
