"""Importing this declares the features of both papers."""

from .lassalle import LASSALLE_FEATURES
from .song import song_features

__all__ = ["LASSALLE_FEATURES", "song_features"]
