"""English word knowledge: closed word lists, and tables built from public lexicons."""
