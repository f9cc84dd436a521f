"""Learners, gold labels, training batches and the corpus reader."""
