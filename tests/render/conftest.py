from tests.browser import browser, show, tab

__all__ = ["browser", "show", "tab"]
