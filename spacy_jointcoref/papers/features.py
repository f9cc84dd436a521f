"""Importing this declares the features of both papers."""

from .lassalle import lassalle_features
from .song import song_features

__all__ = ["lassalle_features", "song_features"]
