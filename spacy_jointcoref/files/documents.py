"""Reads the text of web pages, mail, Word files and PDFs."""

import codecs
import email.policy
import io
import re
import zipfile
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from ..errors import FormatError
from .encoding import choose_encoding
from .finding import suffix_of
from .limits import MAX_DOCUMENT_BYTES
from .pages import Page, is_markup, read_page
from .source import Source

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
DOCUMENT_SUFFIXES = (*_PAGE_SUFFIXES, ".eml", ".mbox", ".docx", ".pdf")
_TOO_LARGE = f"it unpacks to more than the limit of {MAX_DOCUMENT_BYTES // 10**6} MB. Split it."
_SHOWN_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_MIME_HEADERS = re.compile(rb"(?i)(?:(?:[\w-]+:|[ \t]).*\n)*?content-(?:type|transfer-encoding):")
# Word stores each text box twice, and keeps moved text in its old place too.
_PARAGRAPHS = ".//w:p[not(ancestor::w:moveFrom | ancestor::*[local-name() = 'Fallback'])]"


def document_suffix(source: Source) -> str:
    """A mail is also known by its headers, since mail programs store it under any name."""
    suffix = "" if source.format else suffix_of(source.path)
    if source.format or suffix in DOCUMENT_SUFFIXES:
        return suffix
    with source.binary() as stream:
        first, _, rest = (head := stream.read(1 << 16)).partition(b"\n")
    if _divides(first) and re.match(rb"[\w-]+: ", rest):
        return ".mbox"
    return ".eml" if _MIME_HEADERS.match(head) and re.search(rb"(?m)^From:", head) else suffix


def read_document(source: Source) -> str | Page:
    """A file as one text."""
    suffix = document_suffix(source)
    if suffix == ".mbox":
        raise source.error(None, "a mailbox holds many documents. Use `jointcoref annotate`.")
    if reader := {".eml": _mail_text, ".docx": _word_text, ".pdf": _pdf_text}.get(suffix):
        with source.binary() as stream:
            return _checked(source.label, reader, stream.read(MAX_DOCUMENT_BYTES + 1))
    text = source.text()
    is_page = suffix in _PAGE_SUFFIXES or (not source.format and is_markup(text))
    return read_page(text) if is_page else text


def read_mailbox(source: Source) -> Iterator[tuple[str, str | FormatError]]:
    """The place and the text of each message."""
    with source.binary() as stream:
        lines = iter(lambda: stream.readline(MAX_DOCUMENT_BYTES), b"")
        runs = (run for divides, run in groupby(lines, _divides) if not divides)
        for number, run in enumerate(runs, 1):
            where, data = f"{source.label}, message {number}", bytearray()
            for line in run:
                if len(data) <= MAX_DOCUMENT_BYTES:
                    data += line[1:] if line.startswith(b">From ") else line
            try:
                yield where, _checked(where, _mail_text, bytes(data))
            except FormatError as error:
                yield where, error


def _divides(line: bytes) -> bool:
    return re.match(rb"From \S.* \d\d?:\d\d", line) is not None


def _checked(where: str, reader: Any, data: bytes) -> str:
    try:
        if len(data) > MAX_DOCUMENT_BYTES:
            raise FormatError(_TOO_LARGE)
        return reader(data)
    except FormatError as error:
        raise FormatError(f"{where}: {error}") from None
    except ImportError as error:
        cure = "Install it with: pip install 'spacy-jointcoref[documents]'"
        raise FormatError(f"{where} needs the extra `documents` ({error}). {cure}") from None
    except Exception as error:
        # The libraries have no one error for a bad file.
        raise FormatError(f"{where}: the file is damaged ({error}). Save it again.") from None


def _mail_text(data: bytes) -> str:
    data = data.removeprefix(codecs.BOM_UTF8)
    text = _part_text(mail := email.message_from_bytes(data, policy=email.policy.default))
    if not (headers := _headers(mail)):
        raise FormatError("this is no mail, for it has no headers. Name a plain text .txt.")
    return f"{headers}\n{text}".replace("\r\n", "\n")


def _headers(mail: Any) -> str:
    return "".join(f"{name}: {mail[name]}\n" for name in _SHOWN_HEADERS if mail[name])


def _part_text(part: Any) -> str:
    """All that a mail program shows. A picture within a mail divides its text into parts."""
    kind = part.get_content_type()
    if kind.endswith(("/encrypted", "pkcs7-mime")):
        raise FormatError("it is encrypted or sealed. Save a plain copy from your mail program.")
    if not part.is_multipart():
        return _decoded(part) if kind in ("text/plain", "text/html") else ""
    parts = [p for p in part.get_payload() if not (p.is_attachment() or p.get_filename())]
    if kind == "message/rfc822":
        return "".join(f"{_headers(mail)}\n{_part_text(mail)}" for mail in parts)
    # Of alternatives, the plainest comes first.
    texts = list(filter(str.strip, map(_part_text, parts)))
    return "\n".join(texts[:1] if kind == "multipart/alternative" else texts)


def _decoded(part: Any) -> str:
    data, named = part.get_payload(decode=True), part.get_content_charset("ascii")
    try:
        # Mail programs say one of these of whatever they are given.
        is_vague = codecs.lookup(named).name in ("ascii", "iso8859-1")
    except LookupError:
        is_vague = True
    text = data.decode(choose_encoding(io.BytesIO(data), None if is_vague else named), "replace")
    return read_page(text).text if part.get_content_subtype() == "html" else text


def _word_text(data: bytes) -> str:
    import docx

    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise FormatError("it has a password, or is an old .doc. Save it as .docx, unlocked.")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_DOCUMENT_BYTES:
            raise FormatError(_TOO_LARGE)
    body = docx.Document(io.BytesIO(data)).element.body
    runs = "(./w:r | ./*[not(self::w:r | self::w:moveFrom | self::w:del)]//w:r)"
    texts = ("".join(run.text for run in each.xpath(runs)) for each in body.xpath(_PARAGRAPHS))
    return "\n\n".join(filter(None, map(str.strip, texts)))


def _pdf_text(data: bytes) -> str:
    from . import pdf

    if pdf.unpacks_past(data, MAX_DOCUMENT_BYTES):
        raise FormatError(_TOO_LARGE)
    return pdf.read_pdf(data)
