"""Importing this declares the features of both papers."""

from . import lassalle, song  # noqa: F401
