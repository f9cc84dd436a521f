"""The field's file formats. Importing this does not import spaCy."""

from .document import Document
from .reading import read_documents

__all__ = ["Document", "read_documents"]
