"""Bundles weights, saves fixtures and builds packages."""
