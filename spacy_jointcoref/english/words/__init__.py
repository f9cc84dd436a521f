"""Closed word lists, and tables built from public lexicons."""
