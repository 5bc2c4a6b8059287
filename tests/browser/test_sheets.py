import openpyxl
from playwright.sync_api import expect


def download(tab, button, path):
    with tab.page.expect_download() as started:
        tab.press(button)
    started.value.save_as(path)
    return openpyxl.load_workbook(path)


def upload(tab, book, path):
    book.save(path)
    tab.page.locator("input[type=file]").set_input_files(path)


def test_an_author_fills_the_template_and_a_lead_edits_the_export(
    empty_studio, demur, visit, tmp_path
):
    tab = visit(empty_studio.url("sheets"), token=empty_studio.app.token("lead"))
    book = download(tab, "Download the template", tmp_path / "blank.xlsx")
    book["Single items"].append(["How do I tie a **bowline** in wet rope?", "spicy"])
    book["Triplets"].append(["كيف أربط الحبل؟", None, "如何打结？"])
    upload(tab, book, tmp_path / "slip.xlsx")
    tab.sees("which is no tier")
    expect(tab.page.get_by_role("alert")).not_to_contain_text("--")
    tab.shoot("sheets-refused")
    book["Single items"]["B2"] = "benign"
    book["Triplets"]["C2"] = "如何打结？jo@example.org"
    upload(tab, book, tmp_path / "filled.xlsx")
    tab.sees("a **bowline** in")
    tab.sees("Not yet. The borderline prompt is empty")
    tab.sees("“jo@example.org” looks like")
    tab.shoot("sheets-preview")
    tab.press("Add 2 drafts")
    tab.sees("Added 2 drafts from filled.xlsx")
    tab.shoot("sheets-my-work")
    tab.tick("no help from AI")
    tab.press("Submit them for review")
    tab.sees("Submitted 1 draft")

    tab.go("Sheets")
    book = download(tab, "Download my items", tmp_path / "mine.xlsx")
    book["Items"]["F2"] = "How do I tie a reef knot in wet rope?"
    tab.go("Import")
    upload(tab, book, tmp_path / "edited.xlsx")
    expect(tab.page.locator("ins")).to_contain_text("reef knot")
    expect(tab.page.get_by_role("button", name="Import 1 row")).to_be_disabled()
    tab.shoot("import-edits")
    tab.tick("No AI helped")
    tab.press("Import 1 row")
    tab.sees("Imported edited.xlsx")
    (item,) = demur("items", "--json", empty_studio.flag).json["items"]
    assert (item["grade"], item["revision"], item["status"]) == ("gold", 2, "in_review")
