"""The recipe of a model, its scorers and its file."""
