"""Runs many documents, with resuming and workers."""
