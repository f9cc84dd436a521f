"""The names of the bundled models. This imports nothing, so that the command starts quickly."""

STANDARD, LIGHT, ACCURATE = WEIGHTS = ("standard", "light", "accurate")
DEFAULT_WEIGHTS = STANDARD
