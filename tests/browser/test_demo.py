from itertools import pairwise

from playwright.sync_api import expect

from tests.support.processes import AppServer


def skipped_heading_levels(tab):
    """A screen reader takes a skipped level for a section that it has missed."""
    levels = tab.page.get_by_role("heading").evaluate_all("all => all.map(h => +h.tagName[1])")
    return [(above, level) for above, level in pairwise(levels) if level > above + 1]


def test_the_demo_opens_filled_and_its_kappa_moves(home, visit):
    with AppServer(home, "demo") as app:
        tab = visit(app.url)
        tab.sees("Open the demo")
        tab.shoot("demo-door")
        tab.press("Open the demo")
        tab.sees("A five-minute tour")
        for title in tab.navigation():
            tab.go(title)
            tab.sees("its sample labels are model-labelled")
            tab.shoot(f"demo-{title.lower()}")
            assert skipped_heading_levels(tab) == [], title

        tab.go("Agreement")
        kappa = tab.page.get_by_test_id("stMetricValue")
        before = kappa.inner_text()
        expect(tab.page.get_by_role("table", name="Confusion matrix")).to_be_visible()
        tab.go("Label")
        for nth in (1, 2, 3):
            tab.label("2", nth)
        tab.go("Agreement")
        tab.sees("since you first looked")
        assert float(kappa.inner_text()) < float(before)
