"""Where a text says what it will call a thing, and where it then calls it so.

Contracts and brackets are what the parser gets most wrong, so these read words more than trees.
"""
