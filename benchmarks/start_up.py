"""How soon `demur --help` answers, and how soon after `demur serve` the first page is painted.

Chromium is running already, with nothing in its cache, and asks for the page as soon as the port is
open. A signed-in lead's first page is Home. The processor time is that of Demur's process.
"""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.suite.sizes import USUAL
from benchmarks.support.watching import blank_page, cpu_seconds, running_chromium
from benchmarks.support.workspaces import made_up_workspace, workspace_parser
from tests.support.processes import DEMUR, AppServer, spawn

HELP_SECONDS, PAGE_SECONDS = 0.3, 3.0
# A timer that is set in an animation frame runs once that frame has been drawn.
_PAINTED = "new Promise(painted => requestAnimationFrame(() => setTimeout(painted)))"
_SIGN_IN = """() => document.querySelector("input[type=password]")
  && document.querySelector("[data-testid=stFormSubmitButton] button")"""
_HOME = """() => document.querySelector("[data-testid=stMetricValue]")
  && document.body.textContent.includes("accepted item")"""


class StartingServer(AppServer):
    """Counts as started once its port is open."""

    def _answers(self) -> bool:
        assert self.process.poll() is None, self.output
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def time_help(command: tuple[str, ...]) -> tuple[float, float]:
    began, spent = time.perf_counter(), sum(os.times()[2:4])
    assert spawn("--help", command=command, stdout=subprocess.DEVNULL).wait() == 0
    return time.perf_counter() - began, sum(os.times()[2:4]) - spent


def time_page(browser: Browser, app: AppServer, cookies: list[dict]) -> tuple[float, float]:
    with blank_page(browser) as page:
        page.context.add_cookies(cookies)
        began = time.perf_counter()
        with app:
            page.goto(app.url, wait_until="commit")
            page.wait_for_function(_HOME if cookies else _SIGN_IN, polling=25)
            page.evaluate(_PAINTED)
            return time.perf_counter() - began, cpu_seconds(app)


def leads_cookies(browser: Browser, app: AppServer) -> list[dict]:
    with app, browser.new_context() as context:
        assert context.request.post(f"{app.url}/api/cookie", data={"token": app.token("lead")}).ok
        return context.cookies()


def report(title: str, target: float, times: int, once: Callable[[], tuple[float, float]]) -> None:
    seconds, cpu = zip(*(once() for _ in range(times)), strict=True)
    print(
        f"{title:30} median {median(seconds):.2f} s, slowest {max(seconds):.2f} s, "
        f"CPU {median(cpu):.2f} s. Under {target:g} s: "
        f"{'met' if median(seconds) < target else 'MISSED'}.",
        flush=True,
    )


def main() -> None:
    parser = workspace_parser(__doc__, USUAL)
    parser.add_argument("--times", type=int, default=3)
    parser.add_argument("--demur", metavar="PROGRAM", help="an installed one, such as a wheel's")
    options = parser.parse_args()
    command, times = (options.demur,) if options.demur else DEMUR, options.times
    report("demur --help", HELP_SECONDS, 3 * times, lambda: time_help(command))
    with running_chromium() as browser, tempfile.TemporaryDirectory() as folder:

        def first_page(home: Path, cookies: list[dict]) -> tuple[float, float]:
            return time_page(browser, StartingServer(home, command=command), cookies)

        with made_up_workspace(options) as workspace:
            home = workspace.home
            cookies = leads_cookies(browser, AppServer(home, command=command))
            report("The sign-in page", PAGE_SECONDS, times, lambda: first_page(home, []))
            report("Home, signed in", PAGE_SECONDS, times, lambda: first_page(home, cookies))
        os.environ.pop("DEMUR_DATABASE_URL", None)
        new = (Path(folder, str(number)) for number in range(times))
        report("A new workspace, on SQLite", PAGE_SECONDS, times, lambda: first_page(next(new), []))


if __name__ == "__main__":
    main()
