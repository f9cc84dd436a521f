"""The names of the bundled models. This imports nothing, so that the command starts quickly."""

LIGHT, STANDARD, ACCURATE = "light", "standard", "accurate"
WEIGHTS = (LIGHT, ACCURATE)
DEFAULT_WEIGHTS = LIGHT
