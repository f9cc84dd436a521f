"""Reads a Doc once, into arrays: its tokens, its layout and who speaks."""
