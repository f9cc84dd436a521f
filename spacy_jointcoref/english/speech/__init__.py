"""Who speaks: turns, quotations and their speakers."""
