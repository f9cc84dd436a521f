"""JSON Lines, and the `sentences`, `clusters` and `speakers` records of research code."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import Any

from ..errors import FormatError
from .document import Document, Range, split_key
from .limits import MAX_WORDS
from .records import Record, given_name, read_records, record_name
from .source import Source
from .spacing import align_spaces

_ONTONOTES_KEY = re.compile(r"(?:bc|bn|mz|nw|pt|tc|wb)/.*_[0-9]{4}_([0-9]{1,3})")
_OWN_FIELDS = ("doc_key", "sentences", "clusters", "speakers")


def read_jsonl(source: Source) -> Iterator[Document | FormatError]:
    for count, item in enumerate(read_records(source), 1):
        try:
            yield item if isinstance(item, FormatError) else to_document(source, *item, count)
        except FormatError as error:
            yield error


def to_document(source: Source, line: int, record: Record, count: int) -> Document:
    try:
        return _to_document(record, record_name(source, record, count))
    except FormatError as error:
        raise source.error(line, str(error)) from None


def read_clusters(clusters: Any, length: int) -> list[list[Range]]:
    """Checks a record's clusters, whose ends are inclusive."""
    if not isinstance(clusters, list) or not all(isinstance(item, list) for item in clusters):
        raise FormatError("'clusters' should be a list of lists of [first word, last word] pairs.")
    for mention in chain.from_iterable(clusters):
        is_pair = isinstance(mention, list) and list(map(_is_whole, mention)) == [True, True]
        if not is_pair or not 0 <= mention[0] <= mention[1] < length:
            raise FormatError(
                f"the mention {json.dumps(mention)[:40]} is not a [first word, last word] pair "
                f"within {length} words. Count from 0 through the whole document."
            )
    return [sorted({(int(a), int(b) + 1) for a, b in item}) for item in clusters if item]


def _is_whole(number: Any) -> bool:
    """Data frames write 3 as 3.0."""
    return type(number) is int or (type(number) is float and number.is_integer())


def _to_document(record: Record, key: str) -> Document:
    sentences = record.get("sentences")
    if "subtoken_map" in record:
        raise FormatError("these are a transformer's word pieces. Use the file with whole words.")
    if not isinstance(sentences, list) or not all(isinstance(item, list) for item in sentences):
        raise FormatError(
            "a corpus record needs 'sentences', a list of lists of words. To get words from plain "
            "text, annotate it with an output that ends in .conllu."
        )
    words = list(chain.from_iterable(sentences))
    if len(words) > MAX_WORDS:
        raise FormatError(f"the document passes the limit of {MAX_WORDS:,} words. Split it.")
    for position, word in enumerate(words):
        if not isinstance(word, str) or not word:
            raise FormatError(f"word {position} is {json.dumps(word)[:40]}. Make it a word.")
    ontonotes = _ONTONOTES_KEY.fullmatch(key)
    part = record.get("part", int(ontonotes[1]) if ontonotes else None)
    name, part = split_key(key, part if type(part) is int and part >= 0 else None)
    lengths = [len(sentence) for sentence in sentences if sentence]
    document = Document(name, words, list(accumulate(lengths, initial=0))[:-1], part=part)
    document.has_name = bool(given_name(record))
    document.clusters = read_clusters(record.get("clusters") or [], len(words))
    document.speakers = _read_speakers(record.get("speakers") or [], sentences)
    document.fields = {field: value for field, value in record.items() if field not in _OWN_FIELDS}
    if part is not None:
        document.fields.pop("part", None)
    if isinstance(record.get("text"), str) and (aligned := align_spaces(record["text"], words)):
        document.indent, document.spaces = aligned
        del document.fields["text"]
    return document


def _read_speakers(given: Any, sentences: list[list[str]]) -> list[str]:
    """Takes one speaker a word, by sentence or in one list, or one speaker a sentence."""
    lengths = [len(sentence) for sentence in sentences]
    if isinstance(given, list) and len(given) == len(sentences):
        nested = [
            item if isinstance(item, list) else [item] * length
            for item, length in zip(given, lengths, strict=True)
        ]
        given = list(chain.from_iterable(nested)) if list(map(len, nested)) == lengths else None
    if (
        not isinstance(given, list)
        or len(given) not in (0, sum(lengths))
        or any(isinstance(speaker, list | dict) for speaker in given)
    ):
        raise FormatError("'speakers' should have the shape of 'sentences', one name a word.")
    speakers = ["" if speaker in (None, "-", "_") else str(speaker) for speaker in given]
    return speakers if any(speakers) else []
