"""Decoders turn a scored graph into clusters. Import each from its own module."""
