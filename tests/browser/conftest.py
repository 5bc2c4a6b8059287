import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browsing import CHROMIUM_FLAGS, Tab
from tests.support.programs import find_chromium, missing
from tests.support.studio import served_studio

expect.set_options(timeout=45_000)


@pytest.fixture(scope="module")
def browser():
    path = find_chromium() or missing("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture
def visit(browser):
    """Opens an address as a new person, with no cookies, or `beside` another tab."""
    tabs = []

    def open_tab(url, **options):
        tabs.append(Tab(browser, url, **options))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.context.close()
    assert [url for tab in tabs for url in tab.outside_requests] == []


@pytest.fixture(scope="module")
def _served_studio(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DEMUR_DATABASE_URL", raising=False)
        with served_studio(tmp_path_factory.mktemp("studio") / "home") as served:
            yield served


@pytest.fixture
def studio(_served_studio):
    return _served_studio.new_project()
