"""A served workspace, a page in Chromium, and what the server spends."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tests.support.browsing import CHROMIUM_FLAGS
from tests.support.processes import AppServer
from tests.support.programs import find_chromium

_PATIENCE_MS = 300_000
# The last run of the script has ended, and every table and chart of it is there.
DRAWN = """() => document.querySelector("[data-test-script-state=notRunning]")
  && !document.querySelector("[data-testid=stSkeleton], [data-stale=true]")
  && [...document.querySelectorAll("[data-testid=stVegaLiteChart]")].every(
    chart => chart.querySelector(".marks"))"""


@contextmanager
def running_chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)


def blank_page(browser: Browser) -> Page:
    """Not the tests' tab, whose record of every message would take the server's processor time."""
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.set_default_timeout(_PATIENCE_MS)
    return page


def leads_page(browser: Browser, app: AppServer, path: str = "projects") -> Page:
    page = blank_page(browser)
    assert page.request.post(f"{app.url}/api/cookie", data={"token": app.token("lead")}).ok
    page.goto(f"{app.url}/{path}")
    page.get_by_role("heading", level=1).wait_for()
    page.wait_for_function(DRAWN, polling=50)
    return page


def cpu_seconds(app: AppServer) -> float:
    """So far. A busy machine changes it far less than the clock. PostgreSQL's is not in it."""
    fields = Path(f"/proc/{app.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def peak_gigabytes(app: AppServer) -> float:
    lines = Path(f"/proc/{app.process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) * 1024 / 1e9


@contextmanager
def served_to_a_lead(home: Path) -> Iterator[tuple[AppServer, Page]]:
    with AppServer(home) as app, running_chromium() as browser:
        yield app, leads_page(browser, app)
