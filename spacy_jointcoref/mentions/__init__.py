"""The rule-based mention finder and its named filters."""
