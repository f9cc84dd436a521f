"""Fetches, converts and parses the corpora and lexicons."""
