"""The people whom a text names, grouped before any pronoun is linked."""
