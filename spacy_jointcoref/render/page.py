"""The frame of every page: one file, with its styles, scripts and data, that needs no network."""

import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from typing import Any


class Page(str):
    """HTML that Jupyter shows inline, in a frame that keeps its styles and script to itself."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        style = "width:100%;height:32em;border:1px solid #ccc;resize:vertical;overflow:auto"
        sandbox = "allow-scripts allow-downloads allow-modals"
        attributes = f'title="Coreference" sandbox="{sandbox}" style="{style}"'
        return f'<iframe {attributes} srcdoc="{escape(self)}"></iframe>'


def build_page(title: str, data: Any, *, style: str, scripts: Sequence[str]) -> Page:
    """The scripts draw the data, which they find as DATA.

    A user's text travels only as JSON, since an HTML parser would change its line ends and drop
    its NULs, and every offset after them would be wrong.
    """
    # A block, so that no name reaches the window that shows the page.
    script = f'"use strict";\n{{\n{_read("page.js", "text.js", *scripts)}}}\n'
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    # With "<" escaped, no text can end the script element or open a comment in it.
    payload = compact_json(data).replace("<", "\\u003c")
    return Page(
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{_read('page.css', style)}</style>\n</head>\n"
        "<body>\n<noscript>Turn on JavaScript to see this page.</noscript>\n"
        f'<script id="data" type="application/json">{payload}</script>\n'
        f"<script>{script}</script>\n</body>\n</html>\n"
    )


def compact_json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _read(*names: str) -> str:
    return "\n".join(files(__package__).joinpath(name).read_text("utf-8") for name in names)
