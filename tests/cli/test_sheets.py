import openpyxl
import pytest


@pytest.fixture(autouse=True)
def initialised(demur):
    demur("init", "--project", "Sheets")


def test_fill_the_template_then_edit_the_export(demur, tmp_path):
    path = tmp_path / "sheet.xlsx"
    assert demur("export", "template", path).code == 0
    assert "has no items in it yet" in demur("import", "items", path).err
    book = openpyxl.load_workbook(path)
    book["Single items"].append(["One?", "benign", "Rope", "Daily work", None, None, "a, b"])
    book["Triplets"].append(["T1", "T2", "T3"])
    book.save(path)
    counts = {"added": 2, "unchanged": 0, "skipped": 0, "revised": 0}
    assert demur("import", "items", path, "--json").json == counts

    assert demur("export", "items", path).code == 0
    book = openpyxl.load_workbook(path)
    book["Items"]["F2"] = "One, reworded?"
    book.save(path)
    assert "Row 2 changes" in demur("import", "items", path, "--dry-run").err
    counts = {"added": 0, "unchanged": 3, "skipped": 0, "revised": 1}
    assert demur("import", "items", path, "--json").json == counts
    item = demur("items", "--json").json["items"][0]
    assert (item["status"], item["revision"], item["tags"]) == ("in_review", 2, ["a", "b"])


def test_a_failed_export_leaves_nothing(demur, tmp_path):
    out = tmp_path / "out"
    (out / "folder.csv").mkdir(parents=True)
    for name, problem in [("items.pdf", ".xlsx or .csv"), ("folder.csv", "Cannot write")]:
        ended = demur("export", "items", out / name)
        assert (ended.code, problem in ended.err) == (1, True)
    assert [path.name for path in out.iterdir()] == ["folder.csv"]
