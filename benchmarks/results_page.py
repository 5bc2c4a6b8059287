"""How long each view of the results takes to draw in Chromium.

A view is timed from the click until its tables and charts are on the page: once after a write, so
that the server must read everything again, and once with nothing written since the last view. The
memory is the server's peak over all of them.
"""

import statistics
import time

from playwright.sync_api import Page

from benchmarks.suite.sizes import TENFOLD
from benchmarks.support.watching import (
    DRAWN,
    peak_gigabytes,
    served_to_a_lead,
)
from benchmarks.support.workspaces import made_up_workspace, workspace_parser
from core.accounts.sign_ins import sign_in
from core.workspace import Workspace
from tests.support.team import PASSWORD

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
_DRAWN = f"table => document.querySelector(`.st-key-table-${{table}} button`) && ({DRAWN})()"


def measure(page: Page, workspace: Workspace, rounds: int) -> None:
    seconds: dict[str, list[float]] = {}

    def time_click(title: str, name: str, table: str, *, written: bool) -> None:
        if written:
            sign_in(workspace, "lead", PASSWORD)
        page.wait_for_timeout(500)
        place = page.get_by_test_id("stSidebar" if name == "Results" else "stMain")
        target = place.get_by_text(name, exact=True).first
        start = time.perf_counter()
        target.click()
        page.wait_for_function(_DRAWN, arg=table, polling=50)
        when = "after a write" if written else "with none"
        seconds.setdefault(f"{title}, {when}", []).append(time.perf_counter() - start)

    time_click("The first since the start", "Results", VIEWS["Models"], written=True)
    for _ in range(rounds):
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


def main() -> None:
    parser = workspace_parser(__doc__, TENFOLD)
    parser.add_argument("--times", type=int, default=5)
    options = parser.parse_args()
    with made_up_workspace(options) as workspace, served_to_a_lead(workspace.home) as (app, page):
        measure(page, workspace, options.times)
        print(f"{'Peak memory':42} {peak_gigabytes(app):.2f} GB after the views")
        time_report(page)
        print(f"{'Peak memory':42} {peak_gigabytes(app):.2f} GB after the report")


if __name__ == "__main__":
    main()
