"""English coreference resolution for spaCy."""

__version__ = "0.1.0"
