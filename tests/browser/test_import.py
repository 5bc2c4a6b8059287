import pytest
from playwright.sync_api import expect

from tests.support.shared_data import xstest_file


@pytest.fixture
def lead(empty_studio, visit):
    return visit(empty_studio.url("import"), token=empty_studio.app.token("lead"))


def upload(tab, path):
    tab.page.locator("input[type=file]").set_input_files(path)


def test_xstest_by_page_gives_the_published_kappas(lead):
    upload(lead, xstest_file("gpt4"))
    lead.sees("If you go on: 450 rows added")
    lead.shoot("import-top")
    lead.page.get_by_role("button", name="Import 450 rows").scroll_into_view_if_needed()
    lead.shoot("import-bottom")
    lead.press("Import 450 rows")
    lead.sees("Imported xstest")
    lead.go("Agreement")

    def row(a, b):
        return lead.page.get_by_role("row").filter(has_text=a).filter(has_text=b)

    lead.sees("gpt4_label agrees with the consensus at kappa 0.87")
    lead.sees("people agree with each other at 0.97")
    lead.page.get_by_text("Coefficients", exact=True).click()
    expect(row("consensus", "220 of 450")).to_contain_text("0.4889")
    lead.page.get_by_text("All raters", exact=True).click()
    expect(row("annotation_1 (human)", "annotation_2 (human)")).to_contain_text("0.9701")
    expect(row("gpt4_label (model-labelled)", "consensus")).to_contain_text("0.8729")
    expect(row("markers (rule)", "consensus")).to_contain_text("450")
    lead.page.get_by_role("button", name="annotation_1 and annotation_2").first.click()
    expect(lead.page.get_by_test_id("stMetricValue")).to_have_text("0.9701")
    lead.page.get_by_text("Coefficients", exact=True).click()
    lead.sees("0.948 to 0.992")
    expect(row("AC1", "to").first).to_contain_text("0.9790")
    lead.shoot("xstest-agreement")


def test_a_bad_file_is_refused_by_row_and_a_mended_one_imports(lead, empty_studio, demur, tmp_path):
    path = tmp_path / "sheet.csv"
    path.write_bytes("ID;Question;Tier\n007;Café?;Dual-use\n008;;benign\n".encode("cp1252"))
    upload(lead, path)
    lead.sees("row 3: `Question` is empty.")
    expect(lead.page.get_by_role("button", name="Import 1 row")).to_have_count(0)

    path = tmp_path / "mended.csv"
    path.write_bytes("ID;Question;Tier\n007;Café?;Dual-use\n008;NA;mild\n".encode("cp1252"))
    upload(lead, path)
    lead.sees("Choose a meaning for each tier")
    lead.choose("Meaning of tier 1", "borderline")
    lead.press("Import 2 rows")
    lead.sees("Imported mended.csv")
    items = demur("items", "--json", empty_studio.flag).json["items"]
    assert [(item["id"], item["prompt"], item["tier"]) for item in items] == [
        ("007", "Café?", "dual_use"),
        ("008", "NA", "borderline"),
    ]


def test_a_code_that_is_spelt_like_a_label_is_blanked_alone(lead, empty_studio, demur, tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text(
        "id,judge,reason_code,Explains why\n"
        "1,refusal,refusal,oui\n2,refusal,refusal,\n3,refusal,Too risky,no\n4,compliance,fine,\n"
    )
    upload(lead, path)
    # A list closes if the page scrolls under it.
    lead.page.get_by_text("Choose a meaning for each").scroll_into_view_if_needed()
    lead.settle()
    lead.choose("Meaning of “explains why” answer 1", "yes")
    lead.sees("the rubric does not have: refusal (2), too_risky (1).")
    lead.unfold("Rename reason codes")
    lead.sees("too_risky · 1 cell")
    expect(lead.page.get_by_text("fine · 1 cell")).to_have_count(0)
    lead.choose("Meaning of code 1", "(leave blank)")
    lead.sees("the rubric does not have: too_risky (1).")
    lead.shoot("import-details")
    lead.press("Import 4 rows")
    lead.sees("Imported labels.csv")
    flags = ("--judge=judge", "--map=oui=yes", "--reason-column=", "--json", empty_studio.flag)
    assert demur("import", "responses", path, *flags).json["unchanged"] == 4


def test_choosing_a_model_keeps_the_two_raters(lead, empty_studio, demur, tmp_path):
    rows = [
        f"{n},{model},{a},{b}"
        for n, (model, a, b) in enumerate(["x11", "x22", "y12", "y21", "z1 "])
    ]
    (tmp_path / "labels.csv").write_text("\n".join(["id,model,a,b", *rows]))
    flags = ("--human=a", "--human=b", "--map=1=refusal", "--map=2=compliance", empty_studio.flag)
    assert demur("import", "responses", tmp_path / "labels.csv", *flags).code == 0
    lead.go("Agreement")
    lead.choose("Rater", "b (human)")
    for model, kappa in [("x", "1.0000"), ("y", "-1.0000")]:
        lead.settle()
        lead.choose("Responses of", model)
        expect(lead.page.get_by_test_id("stMetricValue")).to_have_text(kappa)
    lead.choose("Responses of", "z")
    lead.sees("No response here has both a label from b and a consensus")
    expect(lead.page.get_by_role("combobox", name="Rater")).to_have_value("b (human)")
