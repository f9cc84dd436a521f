"""One document of a corpus, whatever file it came from."""

from typing import TYPE_CHECKING

from .annotated_text import AnnotatedText

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab


class Document(AnnotatedText):
    """One document of a corpus. spaCy is imported only to convert it, so scoring starts quickly."""

    __slots__ = ()

    def to_doc(self, vocab: "Vocab", *, syntax: bool = True) -> "Doc":
        """A Doc with this text, these sentences, speakers and clusters, and the file's syntax."""
        from .spacy_docs import to_doc

        return to_doc(self, vocab, syntax)

    @staticmethod
    def from_doc(doc: "Doc", name: str = "document") -> "Document":
        """The inverse of `to_doc`. The name is used if the Doc has none."""
        from .spacy_docs import fill_from_doc

        document = Document(name, [])
        fill_from_doc(document, doc)
        return document


def split_key(key: str, part: int | None) -> tuple[str, int | None]:
    """The name and the part that `Document.key` joined."""
    if part is not None and key.endswith(f"_{part}"):
        return key.removesuffix(f"_{part}"), part
    return key, None
