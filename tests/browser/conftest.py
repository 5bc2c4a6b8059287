from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browsing import CHROMIUM_FLAGS, TIMEOUT_MS, Tab, WarmBrowser
from tests.support.double_matches import wait_out_double_matches
from tests.support.programs import find_chromium, missing
from tests.support.studio import served_studio
from tests.support.team import add_items

# A test's page closes before optimised code has paid for itself, and no core is idle to collect on.
_SPARING_SCRIPTS = "--no-opt --single-threaded-gc --min-semi-space-size=32"

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="package")
def browser():
    path = find_chromium() or missing("Chromium")
    with sync_playwright() as playwright, pytest.MonkeyPatch.context() as patch:
        wait_out_double_matches(patch)
        flags = [*CHROMIUM_FLAGS, "--process-per-site", f"--js-flags={_SPARING_SCRIPTS}"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture(scope="package")
def _warm_browser(browser, _served_studio):
    return WarmBrowser(browser, _served_studio.app.url)


@pytest.fixture
def visit(browser, request):
    """Opens an address as a new person, with no cookies, or `beside` another tab."""
    tabs = []
    shares_server = "_served_studio" in request.fixturenames
    warm = request.getfixturevalue("_warm_browser") if shares_server else None

    def open_tab(url, **options):
        tabs.append(Tab(warm or browser, url, **options))
        return tabs[-1]

    yield open_tab
    if warm:
        warm.take_back()
    else:
        for tab in tabs:
            tab.page.context.close()
    assert [url for tab in tabs for url in tab.outside_requests] == []


@pytest.fixture(scope="package")
def _served_studio(tmp_path_factory):
    with ExitStack() as running:
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("DEMUR_DATABASE_URL", raising=False)
            home = tmp_path_factory.mktemp("studio") / "home"
            served = running.enter_context(served_studio(home))
        yield served


@pytest.fixture
def empty_studio(_served_studio, monkeypatch):
    """A new project on the shared server. Commands run in its workspace."""
    app = _served_studio.app
    monkeypatch.setenv("DEMUR_HOME", str(app.home))
    if app.process.poll() is not None:
        app.start()
    earlier = len(app.output)
    yield _served_studio.new_project()
    # Here, so that the test that caused it is the one that fails.
    assert "Traceback" not in app.output[earlier:], app.output[earlier:]


@pytest.fixture
def studio(empty_studio):
    """Its project has a category."""
    rows = "id,prompt,category\n1,Why do locks rust?,Locks\n"
    add_items(empty_studio.workspace, empty_studio.project, rows)
    return empty_studio
