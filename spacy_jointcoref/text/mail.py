"""Who writes each part of a mail, and to whom, from its headers and its quoted replies."""

import re
from dataclasses import replace

from .turns import Turn

_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.MULTILINE)
_FIELD = r"[A-Z][\w-]{1,30}:.*\n(?:[ \t]+\S.*\n)*"
_OPENING = re.compile(
    rf"^ *(?:(?P<headers>(?:{_FIELD} *){{2,60}})"
    r"|(?P<date>On (?:[^<\n]{1,80}\d(?:\W?[AaPp]\.?[Mm]\.?)?(?: \(?[A-Z]{3,4}\)?)?,?|\w+,)\s+)?"
    r"(?P<quoted>(?(date)(?=[^a-z]|\S*@)|(?=.*@))\S.{0,150}?(?:\s*<\s*\S{1,100})?)\s+wrote:\s*\n)",
    re.MULTILINE,
)
_HEADER = re.compile(r"^ *(From|To):[ \t]*(.*(?:\n[ \t]+[^\s:][^\n:]*$)*)", re.MULTILINE)
_ADDRESS = re.compile(r"\s*(?:<\s*[^<>]{1,100}>|\[mailto:[^\]]{1,100}\])")
_ONE_NAME = re.compile(
    r"[\"']?(?:\w+, (?=\w+(?!\w*\.)))?(?P<name>\w[^,\"(\n]{0,60}?)\s*(?:[,\"(]|'?$)"
)
_SEVERAL = re.compile(r"[;<>:]|@.*@| and | & ")
_HEAD_CHARACTERS = 200


def mail_turns(text: str) -> list[Turn]:
    """A turn for each run of lines by one writer, and an empty one for each sole recipient."""
    if "From:" not in text and "wrote:" not in text:
        return []
    bare = _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), text)
    openings = {found.start(): found for found in _OPENING.finditer(bare)}
    turns: list[Turn] = []
    writers: dict[int, Turn | None] = {}
    """By the depth of quotation."""
    body, last = 0, None
    for line in re.finditer(r"(?m)^.*[^\s>].*$", text):
        start, depth = line.start(), _depth(text, line.start())
        if opening := openings.get(start):
            if opening["quoted"] and (inner := _depth(text, opening.end())) >= max(depth, 1):
                outer, writer = writers.get(inner - 1), _person(bare, *opening.span("quoted"))
                writers[inner] = writer and replace(writer, to=outer.label if outer else "")
                body, last = opening.end(), None
            # In a book or a report, a mail's headers say nothing of all that follows it.
            elif opening["headers"] and (start < _HEAD_CHARACTERS or writers):
                fields = _HEADER.finditer(bare, *opening.span())
                people = {field[1]: _person(bare, *field.span(2)) for field in fields}
                writer, reader = people.get("From"), people.get("To")
                if "From" in people and ("To" in people or "Subject:" in opening[0]):
                    writers[depth] = writer and replace(writer, to=reader.label if reader else "")
                    turns += [reader] if reader else []
                    body, last = opening.end(), None
        if start >= body:
            if (writer := writers.get(depth)) and writer is last:
                turns[-1] = replace(turns[-1], end=line.end())
            elif writer:
                turns.append(replace(writer, start=start, end=line.end()))
            last = writer
    return turns


def _depth(text: str, line_start: int) -> int:
    marks = _QUOTE_MARKS.match(text, line_start)
    return marks[0].count(">") if marks else 0


def _person(text: str, start: int, end: int) -> Turn | None:
    """The one who is named there, or else their address. Of "Reed, Tom" the name is "Tom"."""
    address = _ADDRESS.search(text, start, end)
    if address and text[address.end() : end].strip(" \r,;"):
        return None
    if address and address.start() == start:
        start, end = start + 1, address.end() - 1
    elif address:
        end = address.start()
    written = text[start:end].rstrip()
    name = _ONE_NAME.match(written)
    if not name or _SEVERAL.search(written) or ("," in written and (not address or "@" in written)):
        return None
    return Turn(name["name"], start + name.start("name"), start, start)
