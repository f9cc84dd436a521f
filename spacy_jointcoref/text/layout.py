"""The structure of raw text: where blocks and turns begin, and what is code or a URL."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

from ..english.words.speech_words import MAIL_HEADERS
from ..files.pages import BLOCK_TAG, Page, is_markup, read_page
from .headings import is_heading
from .line_ends import with_line_feeds
from .mail import mail_turns
from .opaque import inline_opaque, merge_ranges
from .turns import LabelledLine, Turn, is_field, read_label, speaker_lines

_FENCE = re.compile(r"[ \t>]{0,12}(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r"#{1,6}(?:[ \t]+|$)")
_RULE = re.compile(r"(?:[-=*_~] {0,8}){3,}$|={2}$")
_ITEM = re.compile(r"(?:[-*+•‣◦]|(?P<number>\d{1,3}|[a-z])[.)])[ \t]+(?:\[[ xX]\] )?")
_QUOTED = re.compile(r"(?:> ?)+")
_TABLE_RULE = re.compile(r"[|: -]+$")
_CELL = re.compile(r"(?<!\\)\|")
_LINK_DEFINITION = re.compile(r"\[[^\[\]^]{1,100}\]: +\S+(?: +[\"(].*)?$")
_CODE_SIGNS = re.compile(
    r"[={}\\]|\w\(|\w\[|\w_\w|\w/\w|\s--?[a-z]|^(?:[$#%]|>>>|//) |^(?:import|def|class|return) "
    r"|^(?:pip|npm|git|cd|sudo|make|python3?|docker|curl|cargo|conda) |^(?:for|if|while) .*:$"
)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_NARROWEST_WRAP, _WIDEST_WRAP = 40, 160
_SENTENCE_ENDS = tuple(".!?:\"”'’)…")
_LONGEST_TURN = 4000
"""Characters. Labels further apart than this have other text between them than one turn."""


@dataclass
class Layout:
    breaks: list[int] = field(default_factory=list)
    """Sorted character offsets at which a new block begins."""
    opaque: list[tuple[int, int]] = field(default_factory=list)
    """Sorted character ranges that hold no mentions and are never edited."""
    turns: list[Turn] = field(default_factory=list)
    page: Page | None = None
    """What the text shows, if it is HTML."""

    @property
    def is_mail(self) -> bool:
        return any(turn.to is not None for turn in self.turns)


def read_layout(text: str) -> Layout:
    text = with_line_feeds(text)
    if is_markup(text):
        return _page_layout(read_page(text))
    if "\n" not in text and ":" not in text[:80] and text[:1].isalpha() and "<" not in text:
        return Layout(opaque=merge_ranges(inline_opaque(text)))
    return _LineReader(text).read()


def _page_layout(page: Page) -> Layout:
    """The layout of what the page shows, moved onto its markup."""
    shown, at = _LineReader(page.text).read(), [*page.starts, len(page.source)]
    opaque = [page.place(start, end) for start, end in shown.opaque if start < end]
    turns = [
        replace(turn, label_start=at[turn.label_start], start=at[turn.start], end=at[turn.end])
        for turn in shown.turns
    ]
    breaks = sorted({at[offset] for offset in shown.breaks})
    return Layout(breaks, merge_ranges(opaque + page.hidden), turns, page)


class _LineReader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self.offsets = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.breaks: list[int] = []
        self.code: list[tuple[int, int]] = []
        self.labelled: list[LabelledLine] = []
        self.blank_lines: list[int] = []
        self.dividers: list[int] = []
        """Headings, rules and fields, which end a turn."""
        self.previous = ""
        """The line before, if this one may continue it."""
        self.in_list = self.in_table = self.after_label = False
        self.quote_depth = 0
        self.indented_prose_end = 0
        """The line after the last indented block that was no code. Each block is judged once."""

    def read(self) -> Layout:
        number = 0
        while number < len(self.lines):
            number = self._read_code(number) or self._read_line(number)
        turns = self._turns()
        prose = self._without_code(turns)
        if mail := mail_turns(self.text):
            turns = mail
            self.breaks += [edge for t in mail if t.start < t.end for edge in (t.start, t.end)]
        if "<" in prose:
            self.breaks += [tag.end() for tag in BLOCK_TAG.finditer(prose)]
        breaks = sorted({offset for offset in self.breaks if 0 < offset < len(self.text)})
        return Layout(breaks, merge_ranges(self.code + inline_opaque(prose)), turns)

    def _read_code(self, first: int) -> int:
        """The number of the line after the code block that begins here, or 0."""
        line, end = self.lines[first], first + 1
        if line[:1].isalpha():
            return 0
        if fence := _FENCE.match(line):
            while end < len(self.lines) and not self.lines[end].lstrip(" \t>").startswith(fence[1]):
                end += 1
            end = min(end + 1, len(self.lines))
        elif not self.previous and _is_indented(line) and first >= self.indented_prose_end:
            while end < len(self.lines) and _is_indented(self.lines[end]):
                end += 1
            if not _looks_like_code(self.lines[first:end]):
                self.indented_prose_end = end
                return 0
        elif not _LINK_DEFINITION.match(line.strip()):
            return 0
        self.code.append((self.offsets[first], self.offsets[end] - 1))
        self.breaks += [self.offsets[first], self.offsets[end]]
        self.previous = ""
        return end

    def _read_line(self, number: int) -> int:
        whole, start, end = self.lines[number], self.offsets[number], self.offsets[number + 1]
        line = whole.strip()
        at = start + len(whole) - len(whole.lstrip())
        depth = 0
        if line[:1] == ">" and (quoted := _QUOTED.match(line)):
            depth, at, line = quoted[0].count(">"), at + quoted.end(), line[quoted.end() :]
        begins_quote = depth > self.quote_depth or (depth and not self.previous)
        if begins_quote or (depth < self.quote_depth and self._ended()):
            self.breaks += [start, at]
            self.previous = ""
        self.quote_depth = depth

        if not line:
            self.blank_lines.append(start)
            self.breaks.append(end)
            self.previous, self.in_table, self.after_label = "", False, False
        elif self._is_heading(line, number):
            marker = _HEADING.match(line)
            self.breaks += [start, at + marker.end() if marker else start, end]
            self.dividers.append(start)
            self.previous, self.in_list = "", False
        elif "|" in line and self._is_table_row(line, number):
            cells = [at + bar.start() + side for bar in _CELL.finditer(line) for side in (0, 1)]
            self.breaks += [start, *cells, end]
            self.previous, self.in_table = "", True
        else:
            self._read_prose(line, number, at)
        return number + 1

    def _read_prose(self, line: str, number: int, at: int) -> None:
        start, end = self.offsets[number], self.offsets[number + 1]
        item = _ITEM.match(line)
        if item and self._is_item(item, number):
            self.breaks += [start, at + item.end()]
            self.previous, self.in_list = "", True
        elif not self.previous and at == start:
            self.in_list = False
        elif self._is_paragraph_on_new_line(line):
            self.breaks.append(start)
        wrapped = not (self._ended() or self.after_label)
        may_be_label = ":" in line or "<" in line
        label = read_label(line, self._below(number), at, wrapped) if may_be_label else None
        self.previous = line
        if label is None:
            return
        self.labelled.append(label)
        self.after_label = self.after_label or not wrapped
        if not (wrapped or label.is_chat) and label.label[0].isupper() and is_field(label.label):
            self.breaks += [start, label.body_start]
            self.dividers.append(start)
            if label.label.lower() in MAIL_HEADERS:
                self.breaks.append(end)
                self.code.append((at, label.body_start))
                self.previous = ""

    def _is_item(self, item: re.Match[str], number: int) -> bool:
        """A wrapped sentence too can put "12." or a dash at the start of a line."""
        if self.in_list or self._ended() or _ITEM.match(self._below(number)):
            return True
        if item[0][0] == "-":
            return len(self.previous) <= _NARROWEST_WRAP
        return item["number"] in (None, "1")

    def _is_paragraph_on_new_line(self, line: str) -> bool:
        """In a text with no blank lines, a line that ends early or was never wrapped ends one."""
        if not self.previous or not self._ended() or self._width is None:
            return False
        if self._width > _WIDEST_WRAP:
            return True
        has_room = len(self.previous) + len(line.split(None, 1)[0]) + 1 < self._width
        return has_room and (line[0] in "\"“‘'" or self.previous[-1] in "\"”’'")

    @cached_property
    def _width(self) -> int | None:
        """The longest line, or None where blank lines mark the paragraphs."""
        if _BLANK_LINE.search(self.text.strip()):
            return None
        return max(_NARROWEST_WRAP, max(len(line.strip()) for line in self.lines))

    def _below(self, number: int) -> str:
        return self.lines[number + 1].strip() if number + 1 < len(self.lines) else ""

    def _ended(self) -> bool:
        return not self.previous or self.previous.endswith(_SENTENCE_ENDS)

    def _is_heading(self, line: str, number: int) -> bool:
        if not line[0].isalpha():
            return bool(_HEADING.match(line) or _RULE.match(line))
        if not self._ended() or not is_heading(line):
            return False
        # A long line may be a heading and the first words of its chapter, wrapped together.
        below = self._below(number)
        return not below or (len(line) <= _NARROWEST_WRAP and not below[0].islower())

    def _is_table_row(self, line: str, number: int) -> bool:
        if self.in_table or (line[0] == "|" == line[-1]):
            return True
        below = self._below(number)
        return "|" in below and "-" in below and _TABLE_RULE.match(below) is not None

    def _turns(self) -> list[Turn]:
        lines = speaker_lines(self.labelled) if self.labelled else []
        counts = Counter(line.label for line in lines)
        turns = []
        spans_paragraphs = False
        for line, following in zip(lines, [*lines[1:], None], strict=False):
            limit = following.start if following else len(self.text)
            end = _first_after(self.dividers, line.start, limit)
            paragraph_end = _first_after(self.blank_lines, line.body_start + 1, end)
            continues = counts[line.label] > 1 or line.is_chat if following else spans_paragraphs
            if not continues or end - line.start > _LONGEST_TURN:
                end = paragraph_end
            spans_paragraphs = spans_paragraphs or bool(self.text[paragraph_end:end].strip())
            turns.append(Turn(line.label, line.label_start, line.body_start, end))
            self.breaks += [line.start, line.body_start, end]
            if line.stamp:
                self.code.append(line.stamp)
        return turns

    def _without_code(self, turns: list[Turn]) -> str:
        """The text with code blocks blanked, and `<nick>`s, which are no HTML tags."""
        pieces, position = [], 0
        labels = [(turn.label_start, turn.start) for turn in turns]
        for start, end in merge_ranges(self.code + labels):
            pieces += [self.text[position:start], "\n" * (end - start)]
            position = end
        return "".join([*pieces, self.text[position:]])


def _first_after(offsets: list[int], position: int, limit: int) -> int:
    index = bisect_right(offsets, position)
    return min(offsets[index], limit) if index < len(offsets) else limit


def _is_indented(line: str) -> bool:
    return line.startswith(("    ", "\t")) and not line.isspace()


def _looks_like_code(lines: list[str]) -> bool:
    """Letters, verse and list items are indented too."""
    stripped = [line.strip() for line in lines]
    if _ITEM.match(stripped[0]):
        return False
    code = sum(not _is_sentence(line) and bool(_CODE_SIGNS.search(line)) for line in stripped)
    return code * 2 >= len(lines)


def _is_sentence(line: str) -> bool:
    words = line.split()
    plain = sum(word.strip(".,;:!?\"'“”‘’").isalpha() for word in words)
    return "`" in line or (plain >= 0.7 * len(words) and (len(words) > 9 or line[-1] in ".?!"))
