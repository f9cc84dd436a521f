"""Bytes, tables and documents on disk. Nothing here knows of coreference."""
