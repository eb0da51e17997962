import pytest

from tests.browser.harness import CHROMIUM, Server, Tab, chromium, require


@pytest.fixture(scope="session")
def browser():
    require(CHROMIUM, "Chromium on PATH or in the CHROMIUM variable")
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser):
    with Server() as running:
        yield running


@pytest.fixture
def visit(browser):
    """`visit(url)` opens it as a new visitor."""
    tabs = []

    def open_tab(url, **context):
        tabs.append(Tab(browser, **context))
        return tabs[-1].open(url)

    yield open_tab
    for tab in tabs:
        tab.close()
