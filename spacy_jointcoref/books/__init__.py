"""A whole novel as a cast, quotations, a network and a page."""
