"""Exact transitive clustering (Song et al., formulas 3 to 5)."""

from .decoder import Ilp

__all__ = ["Ilp"]
