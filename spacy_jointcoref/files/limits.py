"""How much a reader accepts. Each is far above what a real corpus holds."""

MAX_CHARACTERS = 50_000_000
"""In one line, or in one text file."""
MAX_ROW_PIECES = 1_000_000
"""Cells and lines in one row of a table."""
MAX_WORDS = 5_000_000
"""In one document."""
MAX_OPEN_MENTIONS = 1_000
"""Mentions nested in each other, in a bracket format."""
MAX_JSON_DEPTH = 100
MAX_UNPACKED_BYTES = 2**31
"""Of one .spacy file, which is read whole."""
MAX_DOCUMENT_BYTES = 100_000_000
"""Of a mail, a Word file or a PDF, both as it is and unpacked."""
