"""The many ways to end a line, read as one."""

import re

# A carriage return before a line feed is only white space, and so is a form feed beside a line end:
# it marks a new page, which may begin in mid-sentence.
_OTHER_LINE_END = re.compile(
    r"[\r\v\f\x1c-\x1e\x85\u2028\u2029](?<!\r(?=\r?\n))(?<![\r\n]\f)(?<!\f(?=[\r\n]))"
)


def with_line_feeds(text: str) -> str:
    """The text with one line feed for each line end. No character moves, so offsets still hold."""
    return _OTHER_LINE_END.sub("\n", text)
