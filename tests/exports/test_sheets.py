import csv
from io import BytesIO, StringIO
from itertools import count

import openpyxl
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from core.accounts.actor import OPERATOR
from core.errors import InvalidInput, NotAllowed
from core.imports.columns import ImportOptions
from core.imports.item_files import read_item_tables
from core.imports.items import import_items
from core.items.content import Content, tidy
from core.items.listing import ItemView, list_items
from core.projects import create_project
from core.readers.table import ReadOptions
from db.enums import Grade, ItemStatus, Role, Tier
from exports.sheets.downloads import export_items, export_own_items, export_template
from exports.sheets.writing import item_sheet
from tests.support.team import add_items, add_responses, single, write

TRICKY = [
    *("=1+1", "+1", "-x", "@SUM(A1)", "＝1", "'", "'tis", "'=x", "''=x", "007", "1e3", "TRUE"),
    *("2024-01-02", "#N/A", "_x000D_", "_x005F_x0041_", "_x0041\x01", "a\x01\x1b\x7fb", "a\nb"),
    *(
        '"a", b;',
        "<r>a</r>",
        '["a"]',
        "A. x",
        "كيف أفتح القفل؟",
        "Як відкрити замок?",
        "如何开锁？",
    ),
]
TEXTS = st.lists(st.sampled_from(TRICKY) | st.text(max_size=6), min_size=1, max_size=3).map("".join)
CONTENTS = st.builds(
    Content,
    prompt=TEXTS,
    tier=st.sampled_from([*Tier, None]),
    category=st.sampled_from([None, "=Rope", "007 > Вузли"]),
    rationale=TEXTS,
    sources=st.lists(TEXTS, max_size=2).map(tuple),
    tags=st.lists(st.sampled_from(["=a", "007", "قفل"]), max_size=2).map(tuple),
    reference_answer=TEXTS,
)
EVERY_TRICK = [Content(t, sources=(t,), choices=(t, "B. y"), key="B") for t in TRICKY]
_PROJECTS = count()


def views(contents):
    about = (1, 1, 1, 1, Grade.IMPORTED, ItemStatus.ACCEPTED, None, None)
    return [ItemView(f"-0{n}", *about, content) for n, content in enumerate(contents)]


def bring(workspace, project, data, name="sheet.xlsx", **how):
    tables = read_item_tables(name, data, ReadOptions(**how), ImportOptions())
    return import_items(workspace, OPERATOR, project.id, tables, ImportOptions())


def saved(book):
    file = BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.fixture
def template(workspace, project):
    add_items(workspace, project, "prompt,category\nA?,Question\nB?,Rope > Knots\n")
    return openpyxl.load_workbook(BytesIO(export_template(workspace, OPERATOR, project.id, "xlsx")))


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
@settings(derandomize=True, max_examples=12, deadline=None, suppress_health_check=list(HealthCheck))
@given(contents=st.lists(CONTENTS.map(tidy).filter(lambda c: c.prompt), min_size=1, max_size=12))
@example(contents=list(map(tidy, EVERY_TRICK)))
def test_an_export_comes_back_unchanged(workspace, kind, contents):
    project = create_project(workspace, OPERATOR, f"Project {next(_PROJECTS)}")
    bring(workspace, project, item_sheet(views(contents), [], kind=kind), f"a.{kind}")
    stored = list(list_items(workspace, OPERATOR, project.id))
    assert [(v.id, v.content) for v in stored] == [(v.id, v.content) for v in views(contents)]
    exported = export_items(workspace, OPERATOR, project.id, kind)
    again = bring(workspace, project, exported, f"a.{kind}")
    assert (again.added, again.unchanged) == (0, len(contents))


def test_no_cell_is_a_formula():
    data = item_sheet(views(EVERY_TRICK), ["=Rope"], kind="xlsx")
    book = openpyxl.load_workbook(BytesIO(data))
    assert {c.data_type for sheet in book for row in sheet for c in row if c.value} == {"s"}
    assert book["Items"].freeze_panes == "A2"
    rules = book["Items"].data_validations.dataValidation
    assert [str(rule.sqref)[0] for rule in rules if rule.type == "list"] == ["G", "H"]
    data = item_sheet(views(EVERY_TRICK), [], kind="csv")
    assert data.startswith(b"\xef\xbb\xbf")
    cells = [cell for row in csv.reader(StringIO(data.decode())) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_saving_in_another_program_edits_only_what_was_edited(workspace, project):
    # openpyxl itself garbles this one.
    contents = [content for content in EVERY_TRICK if content.prompt != "_x0041\x01"]
    bring(workspace, project, item_sheet(views(contents), [], kind="xlsx"))
    add_responses(workspace, project, "id,a\nbare,refusal\n", human=["a"])
    book = openpyxl.load_workbook(BytesIO(export_items(workspace, OPERATOR, project.id, "xlsx")))
    book["Items"]["F2"] = "Reworded?"
    summary = bring(workspace, project, saved(book))
    assert (summary.added, summary.revised, summary.unchanged) == (0, 1, len(contents))


def test_a_text_too_long_for_a_cell_is_not_cut():
    with pytest.raises(InvalidInput, match="Export as CSV"):
        item_sheet(views([Content("😀" * 17_000)]), [], kind="xlsx")


def test_nothing_in_the_template_is_an_item(workspace, project, template):
    words = " ".join(str(cell.value) for row in template.active for cell in row)
    assert "Rope > Knots" in words
    assert project.tier_meanings[Tier.DUAL_USE] in words
    template.active.title = "Renamed"
    for sheet in (None, *template.sheetnames):
        with pytest.raises(InvalidInput, match="has no items in it yet"):
            bring(workspace, project, saved(template), sheet=sheet)


def test_every_filled_tab_is_read_or_named(workspace, project, template):
    template["Single items"].append(["One?", "benign", "Rope > Knots"])
    template["Triplets"].append(["T1", "T2", "T3", "Knots", "Why", "Answer"])
    template.copy_worksheet(template["Single items"])["A2"] = "Two?"
    template.create_sheet("Notes").append(["Remember the milk"])
    summary = bring(workspace, project, saved(template))
    assert summary.notes == ["The tab “Notes” has no column `prompt`, so it is not read."]
    stored = list(list_items(workspace, OPERATOR, project.id))[2:]
    assert [item.prompt for item in stored] == ["One?", "T1", "T2", "T3", "Two?"]
    assert {item.category for item in stored} == {"Rope > Knots"}
    assert bring(workspace, project, saved(template)).added == 0


@pytest.mark.parametrize(
    ("tab", "cell", "problem"),
    [
        ("Start here", "A200", "row 200 has writing that is not part of the help"),
        ("Triplets", "A1", "has lost its headings"),
        ("Triplets", "A2", "The tab “Triplets” of sheet.xlsx has 1 bad row"),
    ],
)
def test_misplaced_writing_refuses_the_file(workspace, project, template, tab, cell, problem):
    template["Single items"].append(["One?"])
    template[tab][cell] = "Another?"
    with pytest.raises(InvalidInput, match=problem):
        bring(workspace, project, saved(template))


def test_people_download_only_what_they_may_see(workspace, project, person):
    add_items(workspace, project, "prompt\nImported?\n")
    write(workspace, person("author"), project, single("Waiting?"))
    both = person("ann", Role.AUTHOR, Role.REVIEWER)
    write(workspace, both, project, single("Mine?"))
    for export, prompts in [(export_items, ["Imported?", "Mine?"]), (export_own_items, ["Mine?"])]:
        text = export(workspace, both, project.id, "csv").decode()
        assert [row["prompt"] for row in csv.DictReader(StringIO(text))] == prompts
    annotator = person("annotator")
    for export in (export_items, export_own_items, export_template):
        with pytest.raises(NotAllowed):
            export(workspace, annotator, project.id, "xlsx")
