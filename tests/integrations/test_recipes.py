"""The recipes of docs/integrations.md, each against its real library: `make test-integrations`."""

import os
import re
from importlib.util import find_spec

import pytest

from tests.test_docs import EXAMPLE

LIBRARIES = {
    "pandas": "pandas",
    "Hugging Face datasets": "datasets",
    "LangChain": "langchain_core",
    "LlamaIndex": "llama_index",
    "Haystack": "haystack",
}


@pytest.fixture(scope="module")
def sections(root):
    """The examples under each heading. Those before the first are under ""."""
    page = (root / "docs/integrations.md").read_text(encoding="utf-8")
    parts = ["", *re.split(r"^## (.*)\n", page, flags=re.MULTILINE)]
    found = zip(parts[::2], map(EXAMPLE.findall, parts[1::2]), strict=True)
    return {heading: examples for heading, examples in found if examples}


def test_every_recipe_is_tested(sections):
    assert list(sections) == ["", *LIBRARIES]


@pytest.mark.parametrize("heading", LIBRARIES)
def test_a_recipe_prints_what_the_page_shows(sections, heading, capsys, tmp_path, monkeypatch):
    if not find_spec(LIBRARIES[heading]) and not os.environ.get("REQUIRE_INTEGRATIONS"):
        pytest.skip(f"needs {heading}: run `make test-integrations`")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.setenv("HAYSTACK_TELEMETRY_ENABLED", "False")
    namespace = {"__name__": "__main__"}
    for code, shown in sections[""] + sections[heading]:
        exec(compile(code, heading, "exec"), namespace)
        assert capsys.readouterr().out.strip() == shown.strip()
