"""Reproduces the tables of Song et al. (2012) and of Lassalle and Denis (2015)."""
