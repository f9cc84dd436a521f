"""Mention attributes, candidate pairs, feature declarations and constraints."""
