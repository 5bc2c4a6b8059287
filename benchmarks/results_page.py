"""How long each view of the results takes to draw in Chromium, with 1,000,000 labelled responses.

A view is timed from the click until its tables and charts are on the page: once after a write, so
that the server must read everything again, and once with nothing written since the last view. The
memory is the server's peak over all of them.

python -m benchmarks.results_page [DIR]    (with DEMUR_DATABASE_URL set, in that PostgreSQL)

DIR keeps the project, which takes minutes to make, for the next time.
"""

import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.results_project import fill
from playwright.sync_api import Page, sync_playwright

from core.accounts.actor import OPERATOR
from core.accounts.sign_ins import sign_in
from core.projects import list_projects
from core.workspace import Workspace, open_workspace
from tests.support.browsing import CHROMIUM_FLAGS
from tests.support.processes import AppServer
from tests.support.programs import find_chromium
from tests.support.team import PASSWORD

TIMES = 5
# Each view's title, and its last table.
VIEWS = {
    "Tiers": "controls",
    "Categories and items": "stability",
    "Compare": "first_token",
    "Factors": "model_groups",
    "Explanations": "cites_correctly",
    "Bronze and gold": "rates_by_set",
    "Models": "stop_reasons",
}
_DRAWN = """table =>
  document.querySelector(`.st-key-table-${table} button`)
  && document.querySelector("[data-test-script-state=notRunning]")
  && !document.querySelector("[data-testid=stSkeleton]")
  && [...document.querySelectorAll("[data-testid=stVegaLiteChart]")].every(
    chart => chart.querySelector(".marks"))"""


def measure(page: Page, workspace: Workspace) -> None:
    seconds: dict[str, list[float]] = {}

    def time_click(title: str, name: str, table: str, *, written: bool) -> None:
        if written:
            sign_in(workspace, "lead", PASSWORD)
        page.wait_for_timeout(1000)
        place = page.get_by_test_id("stSidebar" if name == "Results" else "stMain")
        target = place.get_by_text(name, exact=True).first
        start = time.perf_counter()
        target.click()
        page.wait_for_function(_DRAWN, arg=table, polling=50)
        when = "after a write" if written else "with none"
        seconds.setdefault(f"{title}, {when}", []).append(time.perf_counter() - start)

    time_click("The first since the start", "Results", VIEWS["Models"], written=True)
    for _ in range(TIMES):
        for written in (True, False):
            for title, table in VIEWS.items():
                time_click(title, title, table, written=written)
    for title, times in seconds.items():
        print(f"{title:42} median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


def time_report(page: Page) -> None:
    start = time.perf_counter()
    page.get_by_text("Report", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    size = download.value.path().stat().st_size / 1e6
    print(f"{'The report':42} {time.perf_counter() - start:.1f} s, {size:.1f} MB")


def print_peak(app: AppServer, when: str) -> None:
    lines = Path(f"/proc/{app.process.pid}/status").read_text().splitlines()
    kilobytes = next(int(line.split()[1]) for line in lines if line.startswith("VmHWM"))
    print(f"{'Peak memory':42} {kilobytes * 1024 / 1e9:.2f} GB {when}")


def run(workspace: Workspace) -> None:
    if not list_projects(workspace, OPERATOR):
        fill(workspace)
    with AppServer(workspace.home) as app, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        # Not the tests' tab, whose record of every message would take the server's processor time.
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(120_000)
        page.request.post(f"{app.url}/api/cookie", data={"token": app.token("lead")})
        page.goto(f"{app.url}/projects")
        page.get_by_role("heading", name="Projects").wait_for()
        measure(page, workspace)
        print_peak(app, "after the views")
        time_report(page)
        print_peak(app, "after the report")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        home = Path(sys.argv[1]) if sys.argv[1:] else Path(folder) / "home"
        with closing(open_workspace(home, create=True)) as opened:
            run(opened)
