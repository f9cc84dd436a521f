"""A page's Python blocks run in order, and a text block after one is what it prints."""

import re
from pathlib import Path

import pytest

import spacy_jointcoref

ROOT = Path(__file__).resolve().parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
# The recipes for other libraries run in tests/integrations.
RUN_HERE = [page for page in PAGES if page.name != "integrations.md"]
EXAMPLE = re.compile(
    r"^```python\n(.*?)^```\n(?:\s*^```text\n(.*?)^```$)?", re.DOTALL | re.MULTILINE
)


@pytest.mark.parametrize(
    "page",
    [p for p in RUN_HERE if "```python" in p.read_text(encoding="utf-8")],
    ids=lambda p: p.name,
)
def test_examples(page, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    examples = EXAMPLE.findall(page.read_text(encoding="utf-8"))
    assert examples
    for code, shown in examples:
        exec(compile(code, str(page), "exec"), namespace)
        printed = capsys.readouterr().out
        assert not shown or printed.strip() == shown.strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_reference_lists_every_public_name():
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    listed = re.findall(r"^::: spacy_jointcoref\.(\w+)$", reference, re.MULTILINE)
    assert set(listed) == {*spacy_jointcoref.__all__, "corpus", "metrics"}


def test_the_docs_name_everything_that_is_registered():
    entry_point = r'^"?(?:spacy_jointcoref\.)?([\w.]+)"? = "spacy_jointcoref\.'
    names = re.findall(entry_point, (ROOT / "pyproject.toml").read_text("utf-8"), re.MULTILINE)
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert "Recipe.v1" in names
    assert [name for name in names if not re.search(rf"\b{re.escape(name)}\b", manual)] == []
