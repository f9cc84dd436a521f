"""Benchmarks of time and memory: `spacy project run benchmark`."""
