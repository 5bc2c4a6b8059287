"""How long saving, reviewing and each authoring page take, in Chromium, on a large project.

    python -m benchmarks.studio [ITEMS [VISITS]]

It uses PostgreSQL if DEMUR_DATABASE_URL names an empty database.
"""

import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from benchmarks.made_up.studio_project import build
from core.accounts.actor import OPERATOR
from core.drafts.stored import new_key
from core.items.content import contents_as_json
from core.items.listing import list_items
from core.workspace import open_workspace
from tests.support.browsing import CHROMIUM_FLAGS, TIMEOUT_MS, Tab
from tests.support.processes import AppServer
from tests.support.programs import find_chromium

SAVES, REVIEWS = 50, 30
# What is on a page only once all of it has been drawn.
PAGES = {
    "My work": "h2#submitted",
    "Write": "textarea",
    "Review": ".step .passage",
    "Items": "a.prompt",
    "Coverage": ".coverage tbody button",
    "Tiers": "h2#what-they-mean",
    "Sheets": "[data-testid=stFileUploader]",
    "Guide": ".demur-prose",
    "Home": "text=accepted items",
}

# The editor's own requests, one after the other.
SAVE_AND_CHECK = """async ([who, draft]) => {
  const call = async (name, body) => {
    const reply = await fetch(`/api/drafts/${name}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...who, ...body }),
    });
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json();
  };
  const start = performance.now();
  const { stamp } = await call("save", { draft, tab: "benchmark", version: 1 });
  const { notes } = await call("advice", { contents: draft.contents, items: [] });
  const checked = performance.now();
  await call("submit", { key: draft.key, stamp, attested: true });
  const found = notes.some((note) => note.check === "duplicate");
  return [checked - start, performance.now() - checked, found];
}"""


def report(title: str, times: list[float]) -> None:
    first, *rest = times
    figures = f"first {first:5.0f}  then median {statistics.median(rest):4.0f}"
    print(f"{title:44} {figures}  slowest {max(rest):4.0f} ms", flush=True)


def timed(tab: Tab, act, drawn: str, state: str = "attached") -> float:
    start = time.perf_counter()
    act()
    # Playwright's own waits poll up to 500 ms apart.
    while bool(tab.page.locator(drawn).count()) != (state == "attached"):
        assert time.perf_counter() - start < 60, f"{drawn} never came"
        tab.page.wait_for_timeout(20)
    return 1000 * (time.perf_counter() - start)


def measure_saves(tab: Tab, who: dict, items: list) -> None:
    """Each is a stored item with a word added, so the check has something to find."""
    singles = [[item.content] for item in items if not item.triplet]
    grouped = [item.content for item in items if item.triplet]
    triplets = [grouped[at : at + 3] for at in range(0, len(grouped), 3)]
    for kind, submissions in {"an item": singles, "a triplet": triplets}.items():
        results = []
        for contents in submissions[:: max(1, len(submissions) // SAVES)][:SAVES]:
            texts = [c | {"prompt": f"{c['prompt']} Thanks."} for c in contents_as_json(contents)]
            draft = {"key": new_key(), "contents": texts, "base": [], "stamp": ""}
            results.append(tab.page.evaluate(SAVE_AND_CHECK, [who, draft]))
        saves, submits, found = zip(*results, strict=True)
        report(f"save and check {kind} (found {sum(found)} of {len(found)})", list(saves))
        report(f"submit {kind}", list(submits))


def measure_pages(tab: Tab, pages: dict[str, str], visits: int) -> None:
    times = {title: [] for title in [*pages, "Items: a search", "Items: open one"]}
    for visit in range(visits):
        for title, drawn in pages.items():
            link = tab.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title)
            times[title].append(timed(tab, lambda link=link: link.dispatch_event("click"), drawn))
            tab.settle()
            if title == "Items":
                # In turn few match and many, so that the count shows when a search is done.
                _search_and_open(tab, times, f"how tag {visit if visit % 2 else 10 + visit}")
    for title, taken in times.items():
        report(title, taken)


def _search_and_open(tab: Tab, times: dict, words: str) -> None:
    count = tab.page.locator(".count").inner_text()
    search = tab.page.get_by_test_id("stTextInput").locator("input").first
    search.fill(words)
    changed = f".count:text-is('{count}')"
    times["Items: a search"].append(timed(tab, lambda: search.press("Enter"), changed, "gone"))
    tab.settle()
    row = tab.page.locator("a.prompt").first
    times["Items: open one"].append(timed(tab, lambda: row.dispatch_event("click"), "#history"))
    tab.settle()


def measure_review(tab: Tab) -> None:
    tab.go("Review")
    times = []
    for _ in range(REVIEWS):
        tab.page.wait_for_timeout(400)
        tab.page.locator(".step > *").first.evaluate("shown => shown.classList.add('old')")
        is_tier = tab.page.locator(".alone").count()
        tab.page.keyboard.type("" if is_tier else "444")
        key = "2" if is_tier else "a"
        times.append(timed(tab, lambda key=key: tab.page.keyboard.press(key), ".old", "gone"))
    report("Review: key to the next step", times)


def main(size: int = 30_000, visits: int = 7) -> None:
    expect.set_options(timeout=TIMEOUT_MS)
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        with closing(open_workspace(home, create=True)) as workspace:
            project_id, experts = build(workspace, size)
            items = list(list_items(workspace, OPERATOR, project_id))
        print(f"{len(items):,} items")
        start = time.monotonic()
        with AppServer(home) as app, sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=find_chromium(), args=CHROMIUM_FLAGS
            )
            tab = Tab(browser, app.url).enter(experts[0].name)
            # The server reads the prompts as it starts, and this waits for that.
            who = {"project": project_id, "person": experts[0].person_id}
            blank = who | {"contents": [{}], "items": []}
            assert tab.page.request.post(f"{app.url}/api/drafts/advice", data=blank).ok
            print(f"from starting the server to the first check: {time.monotonic() - start:.1f} s")
            print("As an author and reviewer:")
            measure_pages(tab, PAGES, visits)
            measure_saves(tab, who, items)
            measure_review(tab)
            tab.page.close()
            print("As a lead:")
            own = {title: PAGES[title] for title in ("Review", "Items", "Coverage")}
            measure_pages(
                Tab(browser, app.url).enter("lead"),
                own | {"Setup": "[data-testid=data-grid-canvas]"},
                visits,
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
