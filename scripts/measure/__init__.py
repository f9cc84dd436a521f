"""Measures accuracy, speed and the papers' systems."""
