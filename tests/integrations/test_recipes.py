"""The recipes of docs/integrations.md, each against its real library: `make test-integrations`."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from types import SimpleNamespace

import pytest

from tests.test_docs import EXAMPLE

LIBRARIES = {
    "pandas": "pandas",
    "Hugging Face datasets": "datasets",
    "LangChain": "langchain_core",
    "LlamaIndex": "llama_index",
    "Haystack": "haystack",
    "An HTTP service with FastAPI": "fastapi",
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


@pytest.fixture
def recipe(sections, capsys, tmp_path, monkeypatch):
    """Runs a recipe, checks that it prints what the page shows, and gives its names."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.setenv("HAYSTACK_TELEMETRY_ENABLED", "False")

    def run(heading):
        if not find_spec(LIBRARIES[heading]) and not os.environ.get("REQUIRE_INTEGRATIONS"):
            pytest.skip(f"needs {heading}: run `make test-integrations`")
        namespace = {"__name__": "__main__"}
        for code, shown in sections[""] + sections[heading]:
            exec(compile(code, heading, "exec"), namespace)
            assert capsys.readouterr().out.strip() == shown.strip()
        return SimpleNamespace(**namespace)

    return run


def test_pandas_with_no_entity_in_any_row(recipe, sections):
    names = vars(recipe("pandas")) | {"text": "Hello."}
    exec(sections["pandas"][0][0], names)
    assert names["mentions"].shape == (0, 4)


def test_datasets_with_a_null_cell(recipe):
    assert recipe("Hugging Face datasets").dataset[1]["resolved"] == ""


def test_langchain_gets_no_blank_chunk(recipe):
    r = recipe("LangChain")
    chunks = r.ResolvedChunks().transform_documents([r.Document("Hi." + "\n" * 200 + "Bye.")])
    assert [chunk.page_content.strip() for chunk in chunks] == ["Hi.", "Bye."]


def test_llama_index_keeps_places_and_metadata(recipe):
    r = recipe("LlamaIndex")
    node = r.pipeline.run(documents=[r.Document(text=r.text, metadata={"year": 1911})])[1]
    assert r.text[node.start_char_idx : node.end_char_idx] == "She won the Nobel Prize twice."
    assert node.metadata == {"year": 1911}


def test_haystack_with_two_documents_that_start_alike(recipe):
    r = recipe("Haystack")
    documents = [r.Document(content=r.text.replace("twice", "too")), r.Document()]
    r.indexing.run({"chunks": {"documents": documents}})
    assert r.store.count_documents() == 4


def test_the_service(recipe):
    r = recipe("An HTTP service with FastAPI")
    from fastapi.testclient import TestClient

    client, wanted = TestClient(r.app), "Marie Curie won the Nobel Prize twice."
    answer = client.post("/resolve", json={"text": r.text}).json()
    assert answer["text"].endswith(wanted)
    assert answer["edits"][0]["start"] == 37
    messages = [{"role": "user", "content": said} for said in r.text.split("\n\n")]
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda _: client.post("/turn", json={"messages": messages}), range(8))
        assert {answer.json()["text"] for answer in answers} == {wanted}
    assert client.post("/turn", json={"messages": [{}]}).status_code == 422
    assert client.post("/resolve", json={"text": "a" * 100_001}).status_code == 422
