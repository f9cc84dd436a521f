"""Reads .spacy files."""

import zlib
from collections.abc import Iterator

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import CorefError, FormatError
from ..files.limits import MAX_UNPACKED_BYTES
from ..files.source import Source, rest_unread
from .document import Document


def read_spacy(source: Source) -> Iterator[Document | FormatError]:
    for count, doc in enumerate(_read_docs(source), 1):
        try:
            document = Document.from_doc(doc, f"{source.name}_{count}")
        except CorefError as error:
            yield source.error(None, f"document {count}: {error}")
            continue
        document.original["spacy"] = doc
        yield document


def _read_docs(source: Source) -> Iterator[Doc]:
    with source.binary() as raw:
        packed = raw.read()
    try:
        if not _unpacks_within_limit(packed):
            cause = f"it unpacks to over {MAX_UNPACKED_BYTES:,} bytes, the limit. Split it."
            raise source.error(None, cause)
        yield from DocBin(store_user_data=True).from_bytes(packed).get_docs(Vocab())
    except FormatError:
        raise
    except Exception as error:
        # A damaged file fails in zlib, msgpack, NumPy or spaCy, each with its own exceptions.
        cause = f"this is not a whole DocBin ({type(error).__name__}). Write the file again."
        raise rest_unread(source.error(None, cause)) from None


def _unpacks_within_limit(packed: bytes) -> bool:
    unpacker, size, step = zlib.decompressobj(), 0, 1 << 16
    for start in range(0, len(packed), step):
        size += len(unpacker.decompress(packed[start : start + step]))
        if size > MAX_UNPACKED_BYTES:
            return False
    return True
