"""The functions that the papers' configs name. Each imports what it needs only when called."""
