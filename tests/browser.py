"""Opens pages in a real browser."""

import shutil

import pytest

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_context(offline=True).new_page()


@pytest.fixture
def show(tab, tmp_path):
    """Opens HTML from a file, as a user does. A script's error or a request fails the test."""
    path = tmp_path / "page.html"
    problems = []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        # Without a standing listener, a chooser can open before the browser is told to report it.
        "filechooser": lambda chooser: None,
        "request": lambda request: request.url == path.as_uri() or problems.append(request),
        "dialog": lambda dialog: (load.dialogs.append(dialog.type), dialog.accept()),
    }

    def load(html):
        path.write_bytes(html.encode())
        tab.goto(path.as_uri())
        return tab

    load.dialogs = []
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield load
    tab.goto("about:blank")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []
