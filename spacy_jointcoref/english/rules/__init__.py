"""Must-links and cannot-links: the built-in rules, known names and the user's own links."""
