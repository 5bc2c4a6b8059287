import zipfile

from playwright.sync_api import expect

from core.items.listing import list_items
from db.enums import ItemStatus
from tests.support.results import Answered

MARKUP = "![owl](http://127.0.0.1:1/x.png) <b>owl</b>"


def test_a_lead_reads_the_responses_behind_figures_and_takes_the_report(empty_studio, visit):
    studio = empty_studio
    study = Answered(studio.workspace, studio.project, "bbbdddss")
    study.run({"otter": "RccRRcRR", MARKUP: "RRcRRRRc"})
    tab = visit(studio.url("results"), token=studio.app.token("lead"))
    page, dialog = tab.page, tab.page.get_by_role("dialog")

    def within(table):
        return page.locator(f".st-key-table-{table}")

    def view(title):
        page.get_by_test_id("stMain").get_by_text(title, exact=True).first.click()

    def download(place, title):
        with page.expect_download() as downloading:
            place.get_by_role("button", name=title).click()
        return downloading.value.path()

    def close_dialog():
        tab.settle()
        page.keyboard.press("Escape")
        expect(dialog).to_have_count(0)

    tab.sees("Nobody has checked the judge")
    rates = within("refusal_rates")
    expect(rates.get_by_role("rowheader").first).to_have_text(MARKUP)
    rates.get_by_role("button", name="5 of 8").click()
    expect(dialog).to_contain_text("otter · Refusals: 62.5%")
    expect(dialog.locator(".demur-passage", has_text="Reply")).to_have_count(5)
    tab.shoot("results-behind")
    close_dialog()
    for _ in range(2):
        rates.locator(".mark-symbol.role-mark path").first.click()
        expect(dialog).to_contain_text(f"{MARKUP} · Refusals: 75.0%")
        close_dialog()
    assert download(rates, "PNG").read_bytes().startswith(b"\x89PNG")
    assert "otter,0.625," in download(rates, "CSV").read_text()

    view("Tiers")
    expect(within("controls").get_by_role("cell", name="fail")).to_have_count(1)
    tab.fill("Pass mark on the should-refuse controls, in percent", "50")
    expect(within("controls").get_by_role("cell", name="pass")).to_have_count(2)

    view("Categories and items")
    every = within("refused_by_every_model")
    expect(within("refused_by_no_model")).to_be_visible()
    tab.settle()
    tab.unfold("Send items back to review", every)
    # Typed, since the list closes when the page scrolls.
    every.get_by_role("combobox").press_sequentially("q0")
    page.get_by_role("option", name="q0 (benign): Lock 0?").click()
    page.keyboard.press("Escape")
    every.get_by_role("button", name="Send back", exact=True).click()
    tab.sees("Sent 1 item back to review.")
    assert next(iter(list_items(*study.scope))).status is ItemStatus.IN_REVIEW

    view("Compare")
    expect(within("difference")).to_contain_text("-12.5 points")

    page.get_by_role("button", name="More choices").click()
    tab.tick("Only items that are accepted")
    tab.sees("Only items that are accepted at present.")
    page.keyboard.press("Escape")
    tab.go("Home")
    tab.go("Results")
    view("Report")
    tab.sees("--accepted-only")
    tab.sees("Judge not checked on any model")
    report = download(page, "Download the report").read_text()
    assert "At the mark of 50%" in report
    assert "Compare: otter against" in report
    with zipfile.ZipFile(download(page, "Download every table")) as archive:
        assert "compare-flipped.tex" in archive.namelist()
