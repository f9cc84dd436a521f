"""The spaCy components. Only `factories` and `extensions` load with spaCy, and they are cheap."""
