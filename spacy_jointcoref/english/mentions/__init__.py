"""The mention finder, its filters, and the table of each mention's attributes."""
