"""How long every page takes to draw for a lead, in Chromium, with something on each.

A page is timed from the change of address until it is drawn: the first time since the server
started, and then after a write, so that nothing that the server has kept can be used.
"""

import time
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Browser, Page
from sqlmodel import col, select

from benchmarks.suite.sizes import TENFOLD
from benchmarks.support.watching import (
    DRAWN,
    cpu_seconds,
    leads_page,
    peak_gigabytes,
    running_chromium,
)
from benchmarks.support.workspaces import made_up_workspace, workspace_parser
from core.workspace import Workspace
from db.tables import Candidate
from pages.screens import SCREENS
from tests.support.processes import AppServer

# These ask for their content once Streamlit has drawn them.
CONTENT = {
    "write": "textarea",
    "review": ".step .passage, .step .alone",
    "triage": ".card .facts",
    "label": ".response:not(:empty)",
    "adjudicate": ".opinions li",
}
_GO = """address => {
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}"""
_TITLE = "document.querySelector('[data-testid=stMain] h1')?.textContent"
_CRASH = "[data-testid=stException]"
_FAULTS = f"{_CRASH}, .demur-error"


class View(NamedTuple):
    seconds: float
    cpu: float


def addresses(workspace: Workspace) -> dict[str, str]:
    """By path. A page about one thing is given one."""
    with workspace.read() as db:
        candidate = db.exec(select(Candidate.public_id).order_by(col(Candidate.id).desc())).first()
    asked = {"item": "?id=q0", "candidate": f"?id={candidate}", "judge": "?name=judge"}
    return {screen.path: f"/{screen.path}{asked.get(screen.path, '')}" for screen in SCREENS}


def view(page: Page, app: AppServer, path: str, address: str) -> View:
    """Comes from a page that costs nothing, whose title shows when it has gone."""
    between = "Guide" if path == "projects" else "Projects"
    page.evaluate(_GO, f"/{between.lower()}")
    page.wait_for_function(f"() => {_TITLE} === '{between}' && ({DRAWN})()", polling=50)
    began, spent = time.perf_counter(), cpu_seconds(app)
    page.evaluate(_GO, "/" if path == "home" else address)
    page.wait_for_function(f"() => {_TITLE} !== '{between}' && ({DRAWN})()", polling=50)
    # Playwright's own waits poll up to 500 ms apart.
    while path in CONTENT and not page.locator(f"{CONTENT[path]}, {_FAULTS}").count():
        assert time.perf_counter() - began < 300, f"{path} never showed its content"
        page.wait_for_timeout(30)
    taken = View(time.perf_counter() - began, cpu_seconds(app) - spent)
    # No Argilla is set up, and its page rightly says so.
    if faults := page.locator(_CRASH if path == "argilla" else _FAULTS).all_inner_texts():
        raise SystemExit(f"The page {path} failed: {' '.join(faults)}")
    return taken


def wait_until_idle(page: Page, app: AppServer) -> None:
    """So that a page's processor time is its own, and none of it the warming up."""
    spent = -1.0
    while spent < (spent := cpu_seconds(app)) - 0.2:
        page.wait_for_timeout(3500)


def measure(browser: Browser, workspace: Workspace, pages: dict[str, str], times: int) -> float:
    """Gives the server's peak memory."""
    with AppServer(workspace.home) as app, leads_page(browser, app) as page:
        wait_until_idle(page, app)
        for path, address in pages.items():
            first, later = view(page, app, path, address), []
            for _ in range(times):
                app.token("lead")  # A sign-in is a write.
                later.append(view(page, app, path, address))
            figures = (*first, *map(median, zip(*later, strict=True)))
            print(f"| {path} | {' | '.join(f'{each:.2f}' for each in figures)} |", flush=True)
        return peak_gigabytes(app)


def main() -> None:
    parser = workspace_parser(__doc__, TENFOLD)
    parser.add_argument("--page", action="append", choices=[screen.path for screen in SCREENS])
    parser.add_argument("--times", type=int, default=3, help="views after a write, for a median")
    parser.add_argument("--restart", action="store_true", help="a new server for each page")
    options = parser.parse_args()
    with made_up_workspace(options) as workspace, running_chromium() as browser:
        every = addresses(workspace)
        pages = {path: every[path] for path in options.page or every}
        print("| Page | First view, s | Server's CPU | After a write, s | Server's CPU |")
        print("|---" * 5 + "|")
        servers = [dict([each]) for each in pages.items()] if options.restart else [pages]
        peak = max(measure(browser, workspace, own, options.times) for own in servers)
        print(f"The server's memory peaked at {peak:.2f} GB.")


if __name__ == "__main__":
    main()
