import pytest

from forecastlab.server.process import allow_many_connections
from tests.browser.harness import CHROMIUM, LAPTOP, Server, Tab, chromium, require

allow_many_connections()  # the tests hold a whole class's


@pytest.fixture(scope="session")
def installed():
    require(CHROMIUM, "Chromium on PATH or in the CHROMIUM variable")


# Playwright holds this thread's event loop while it runs, so it must not outlive the browser tests.
@pytest.fixture(scope="package")
def browser(installed):
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(installed):
    with Server() as running:
        yield running


@pytest.fixture(scope="package")
def spare_tabs(browser):
    return []


@pytest.fixture
def visit(request, browser, spare_tabs):
    """`visit(url)` opens it as a new visitor."""
    server = request.getfixturevalue("server") if "server" in request.fixturenames else None
    lent, own = [], []

    def open_tab(url, viewport=LAPTOP, **context):
        is_plain = server and not context and f"{url}/".startswith(f"{server.url}/")
        tab = spare_tabs.pop() if is_plain and spare_tabs else Tab(browser, viewport, **context)
        (lent if is_plain else own).append(tab)
        tab.page.set_viewport_size(viewport)
        return tab.open(url)

    yield open_tab
    for tab in own:
        tab.close()
    for tab in lent:
        if not tab.page.is_closed():
            tab.forget(server)
            spare_tabs.append(tab)
