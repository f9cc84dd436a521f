"""Measures the figures of the model card, on dev sets alone."""
