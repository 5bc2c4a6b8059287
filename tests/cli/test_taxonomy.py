import pytest
from openpyxl import Workbook

from core.templates.template import TEMPLATES


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--project", " "], "name is empty"),
        (["--project", "x" * 201], "Shorten it"),
        (["--project", "Ops", "--template", "navy"], "military-operations"),
    ],
)
def test_a_bad_init_leaves_no_workspace(demur, home, arguments, message):
    ended = demur("init", *arguments)
    assert (ended.code, home.exists()) == (1, False)
    assert message in ended.err


def test_the_help_names_every_template(demur):
    words = "".join(demur("init", "--help").out.split())
    assert all(name in words for name in TEMPLATES)


def test_a_listed_taxonomy_imports_into_another_project(demur, tmp_path):
    demur("init", "--project", "Law", "--template", "law-of-armed-conflict")
    demur("init", "--project", "Copy")
    assert "Conduct of hostilities > Precautions" in demur("taxonomy", "--project", "Law").out
    listed = demur("taxonomy", "--project", "Law", "--json")
    (tmp_path / "law.json").write_text(listed.out)
    assert demur("import", "taxonomy", tmp_path / "law.json", "--project", "Copy").code == 0
    assert demur("taxonomy", "--project", "Copy", "--json").json == listed.json


def test_a_workbook_with_merged_cells_and_its_own_column_names(demur, tmp_path):
    book, path = Workbook(), tmp_path / "plan.xlsx"
    for row in [["Розділ", "Тема", "Target"], ["Зв'язок", "Рації", 9], [None, "Антени", 6.0]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(path)
    demur("init", "--project", "Ops")
    assert "Pass --category-column" in demur("import", "taxonomy", path).err
    command = ("import", "taxonomy", path, "--category-column=Розділ", "--subcategory-column=Тема")
    demur(*command, "--dry-run")
    assert "No categories yet" in demur("taxonomy").out
    assert demur(*command, "--json").json == {"added": 3, "updated": 0, "unchanged": 0}
    assert demur("taxonomy", "--json").json["categories"][2] == {
        "path": "Зв'язок > Антени",
        "name": "Антени",
        "parent": "Зв'язок",
        "target": 6,
        "description": "",
        "items": 0,
        "former_paths": [],
    }
