"""The names of the bundled models. This imports nothing, so that the command starts quickly."""

LIGHT, ACCURATE = WEIGHTS = ("light", "accurate")
DEFAULT_WEIGHTS = LIGHT
