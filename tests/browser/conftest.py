import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browsing import CHROMIUM_FLAGS, Tab
from tests.support.programs import find_chromium, missing

expect.set_options(timeout=45_000)


@pytest.fixture(scope="module")
def browser():
    path = find_chromium() or missing("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture
def visit(browser):
    """Opens an address as a new person, with no cookies."""
    tabs = []

    def open_tab(url):
        tabs.append(Tab(browser, url))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.context.close()
    assert [url for tab in tabs for url in tab.outside_requests] == []
