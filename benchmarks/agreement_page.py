"""How long each section of the Agreement page takes to draw in Chromium."""

import statistics
import time

from playwright.sync_api import Page

from benchmarks.suite.sizes import USUAL
from benchmarks.support.watching import DRAWN, served_to_a_lead
from benchmarks.support.workspaces import made_up_workspace, workspace_parser

# Each section, with words that only it shows.
SECTIONS = {
    "Coefficients": "Among people",
    "By group": "Refusals: the share by",
    "All raters": "Under each kappa",
    "Two judges": "A paired bootstrap",
    "More labels": "Ties and skips tend",
    "Confusion": "Precision: how often",
}


def measure(page: Page, rounds: int) -> None:
    seconds: dict[str, list[float]] = {}

    def click(name: str, shows: str) -> float:
        start = time.perf_counter()
        page.get_by_text(name, exact=True).first.click()
        # Assertions look again only after ever longer pauses, and this looks at every frame.
        page.wait_for_function("words => document.body.innerText.includes(words)", arg=shows)
        taken = time.perf_counter() - start
        page.wait_for_function(DRAWN, polling=50)
        return taken

    for _ in range(rounds):
        click("Projects", "New project")
        seconds.setdefault("Opening the page", []).append(click("Agreement", SECTIONS["Confusion"]))
        for section, words in SECTIONS.items():
            seconds.setdefault(section, []).append(click(section, words))
    for title, times in seconds.items():
        print(f"{title:18} median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


def main() -> None:
    parser = workspace_parser(__doc__, USUAL)
    parser.add_argument("--times", type=int, default=5)
    options = parser.parse_args()
    with made_up_workspace(options) as workspace, served_to_a_lead(workspace.home) as (_, page):
        measure(page, options.times)


if __name__ == "__main__":
    main()
