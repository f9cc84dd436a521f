"""JSON records as documents: with words as research code lists them, or with a text alone."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, chain
from typing import Any

from ..errors import FormatError, counted
from ..files.limits import MAX_WORDS
from ..files.records import Record, given_name, is_pair, read_records, record_name
from ..files.source import Source
from .annotated_text import Range
from .annotations import has_entities, with_corrections, with_entities, with_offset_clusters
from .document import Document, split_key
from .offsets import cuts_word, place_spans, tokenize
from .spacing import align_spaces
from .turns import listed_turns, locate_turns, read_turn

_ONTONOTES_KEY = re.compile(r"(?:bc|bn|mz|nw|pt|tc|wb)/.*_[0-9]{4}_([0-9]{1,3})")
_OWN_FIELDS = ("doc_key", "sentences", "clusters", "speakers")


def read_jsonl(source: Source) -> Iterator[Document | FormatError]:
    for count, item in enumerate(read_records(source), 1):
        yield item if isinstance(item, FormatError) else to_document(source, *item, count)


def to_document(source: Source, line: int, record: Record, count: int) -> Document | FormatError:
    record, nulls = _in_usual_shape(record)
    if nulls:
        source.notify(f"{source.label}, line {line}: left out {counted(nulls, 'null mention')}.")
    try:
        document = _to_document(record, record_name(source, record, count))
    except FormatError as error:
        name = repr(given_name(record)[:80]) if given_name(record) else count
        return source.error(line, f"{error} This is record {name}.")
    if doubt := _doubt(document, record):
        source.notify(f"{source.label}, line {line}: {doubt}")
    return document


def _in_usual_shape(record: Record) -> tuple[Record, int]:
    """Undoes fastcoref's ways, and counts the mentions that it could not place in the text."""
    clusters = record.get("clusters")
    if not isinstance(clusters, list) or not all(isinstance(item, list) for item in clusters):
        return record, 0
    kept = [[pair for pair in item if pair not in (None, [None, None])] for item in clusters]
    record = record | {"clusters": kept}
    if isinstance(record.get("text"), list):
        # With words for a text, its ends are exclusive.
        if "tokens" not in record and "sentences" not in record:
            record["clusters"] = [list(map(_with_last_word, item)) for item in kept]
        record.setdefault("tokens", record.pop("text"))
    return record, sum(map(len, clusters)) - sum(map(len, kept))


def _with_last_word(pair: Any) -> Any:
    return [pair[0], pair[1] - 1] if is_pair(pair) else pair


def _doubt(document: Document, record: Record) -> str | None:
    if document.is_tokenized and has_entities(record) and "checked" not in record:
        listed = read_clusters(record.get("clusters") or [], MAX_WORDS)
        if _linked(listed) != _linked(document.clusters):
            return (
                "'entities' and 'clusters' disagree, and 'entities' was read. Remove it to have "
                "'clusters' read."
            )
    elif not document.is_tokenized and not has_entities(record):
        # Such a record does not quote its mentions, so nothing else shows that its text has moved.
        text = document.text
        for start, end in chain.from_iterable(document.char_clusters()):
            if cuts_word(text, (start, end)):
                return (
                    f"the mention {text[start:end][:60]!r} cuts a word in two. Check the offsets."
                )
    return None


def _linked(clusters: list[list[Range]]) -> list[list[Range]]:
    return sorted(cluster for cluster in clusters if len(cluster) > 1)


def read_clusters(clusters: Any, length: int) -> list[list[Range]]:
    """Checks a record's clusters, whose ends are inclusive."""
    if not isinstance(clusters, list) or not all(isinstance(item, list) for item in clusters):
        raise FormatError("'clusters' should be a list of lists of [first word, last word] pairs.")
    for mention in chain.from_iterable(clusters):
        if not is_pair(mention) or not 0 <= mention[0] <= mention[1] < length:
            raise FormatError(
                f"the mention {json.dumps(mention)[:40]} is not a [first word, last word] pair "
                f"within {length} words. Count from 0 through the whole document."
            )
    return [sorted({(int(a), int(b) + 1) for a, b in item}) for item in clusters if item]


def read_predictions(document: Document) -> Document:
    """Research code leaves the key in `clusters`, and adds its own answer beside it."""
    predicted = document.fields["predicted_clusters"]
    if document.is_tokenized:
        return document.with_clusters(read_clusters(predicted, len(document.words)))
    return with_offset_clusters(document.with_clusters([]), predicted)


def _to_document(record: Record, key: str) -> Document:
    if "subtoken_map" in record:
        raise FormatError("these are a transformer's word pieces. Use the file with whole words.")
    sentences = _find_sentences(record)
    document = _from_text(record, key) if sentences is None else _from_words(record, key, sentences)
    document.has_name = bool(given_name(record))
    if has_entities(record):
        if document.text != record["text"]:
            document = replace(_from_text(record, key), has_name=document.has_name)
        # `annotate` writes both, and a correction changes the entities.
        document = with_entities(document, record["entities"])
    elif sentences is None:
        clusters, strings = record["clusters"], record.get("clusters_strings")
        document = with_offset_clusters(document, clusters, strings)
    # Beside research records, fields of these names are the user's own.
    is_corrected = has_entities(record) or record.get("checked") is False
    return with_corrections(document, record) if is_corrected else document


def _find_sentences(record: Record) -> list[list[Any]] | None:
    """Beside a text, `sentences` and `tokens` may be the user's own fields, such as counts."""
    sentences, tokens = record.get("sentences"), record.get("tokens", [])
    has_text = isinstance(record.get("text"), str)
    is_nested = isinstance(sentences, list) and all(isinstance(item, list) for item in sentences)
    if is_nested and (sentences or not has_text):
        return sentences
    is_flat = isinstance(tokens, list) and tokens and all(isinstance(t, str) for t in tokens)
    if is_flat and "clusters" in record:
        return [tokens]
    if not has_text:
        raise FormatError(
            "a corpus record needs 'text' with 'entities' or 'clusters', or else 'sentences', a "
            "list of lists of words."
        )
    if not has_entities(record) and record.get("clusters") is None:
        raise FormatError(
            "it has a text but no clusters. Give it 'entities' as `jointcoref annotate` writes "
            "them, or 'clusters' of [start, end] offsets."
        )
    return None


def _from_text(record: Record, key: str) -> Document:
    document = tokenize(key, record["text"])
    document.fields = {n: v for n, v in record.items() if n not in ("doc_key", "clusters", "text")}
    listed = filter(None, map(read_turn, listed_turns(record) or []))
    if turns := locate_turns(record["text"], (t for t in listed if t[0] and t[1].strip())):
        document, words = place_spans(document, (turn[:2] for turn in turns))
        document.speakers = [""] * len(document.words)
        for start, end, speaker in turns:
            first, last = words[start, end]
            document.speakers[first:last] = [speaker] * (last - first)
    return document


def _from_words(record: Record, key: str, sentences: list[list[Any]]) -> Document:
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
    if isinstance(given, list) and len(sentences) == 1 and all(isinstance(g, list) for g in given):
        # fastcoref flattens the words, and not their speakers.
        given = list(chain.from_iterable(given))
    elif isinstance(given, list) and len(given) == len(sentences):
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
