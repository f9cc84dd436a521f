"""Learners: each turns a scored graph and its gold clusters into a change of the weights."""
