"""What a user reads off a resolved Doc: entities and resolved text."""
